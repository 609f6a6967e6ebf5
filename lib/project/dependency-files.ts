import { ECOSYSTEMS } from "./environment/ecosystems.ts";

/** Whether a path ends in one of these names, in which a star stands for any part of a name. */
export function namedLike(names: readonly string[]): (path: string) => boolean {
  const pattern = new RegExp(`(^|/)(${names.join("|").replaceAll(".", "\\.").replaceAll("*", "[^/]*")})$`);
  return (path) => pattern.test(path);
}

/** Whether a file of this name declares a project and its dependencies. */
export const isManifest = namedLike(ECOSYSTEMS.flatMap(({ manifests }) => manifests));

/** Whether changing a file of this name may call for an install. */
export const affectsInstall = namedLike(
  ECOSYSTEMS.flatMap(({ manifests, settings = [], lockFiles = [] }) => [...manifests, ...settings, ...lockFiles]),
);
