import { matches } from "../protocol/globs.ts";
import { ECOSYSTEMS } from "./environment/ecosystems.ts";

const INSTALL_NAMES = [
  ...new Set(
    ECOSYSTEMS.flatMap(({ manifests, settings = [], lockFiles = [] }) => [...manifests, ...settings, ...lockFiles]),
  ),
];

function hasName(names: readonly string[], path: string): boolean {
  return names.some((name) => (name.includes("*") ? matches(`**/${name}`, path) : `/${path}`.endsWith(`/${name}`)));
}

/** Whether a file of this name declares a project and its dependencies. */
export function isManifest(path: string): boolean {
  return ECOSYSTEMS.some(({ manifests }) => hasName(manifests, path));
}

/** Whether changing a file of this name may call for an install. */
export function affectsInstall(path: string): boolean {
  return hasName(INSTALL_NAMES, path);
}
