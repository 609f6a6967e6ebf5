import { existsSync, lstatSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import { leavesProject } from "../protocol/globs.ts";

/** The hooks in which team has a part. */
export const HOOK_NAMES = ["pre-commit", "commit-msg", "post-commit", "pre-push"] as const;
export type HookName = (typeof HOOK_NAMES)[number];

/** hooks/shim knows this name too. */
const FORWARDING_FOLDER = "forwarded-hooks";

/**
 * How team's hooks join the project's.
 * - `shims`: they stand in the repository's own hook folder.
 * - `husky`: a line in each of husky's scripts.
 * - `forwarding`: the project's folder is tracked or shared, so git is sent to one of team's, which calls it.
 * - `off`: `core.hooksPath` turns all hooks off.
 */
export type HookMethod = "shims" | "husky" | "forwarding" | "off";

export interface HookFolders {
  method: HookMethod;
  /** Where git would look for hooks without team. */
  project: string;
  /** Where git looks now. */
  active: string;
}

export function forwardingFolder({ repo }: Team): string {
  return localPath(repo, FORWARDING_FOLDER);
}

/** The project's own among all values of `core.hooksPath`. */
export function projectHooksPath(values: readonly string[]): string | undefined {
  return values.findLast((value) => !value.endsWith(`/team/${FORWARDING_FOLDER}`));
}

export function hookFolders({ repo, checkout }: Team, values: readonly string[]): HookFolders {
  const folderOf = (value: string | undefined): string =>
    resolve(checkout, value?.replace(/^~(?=\/)/, repo.env.HOME ?? "~") ?? join(repo.commonDir, "hooks"));
  const configured = projectHooksPath(values);
  const project = folderOf(configured);
  return { method: methodFor(checkout, configured, project), project, active: folderOf(values.at(-1)) };
}

function methodFor(checkout: string, configured: string | undefined, folder: string): HookMethod {
  if (configured === undefined)
    return lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink() ? "forwarding" : "shims";
  if (configured === "" || configured === "/dev/null") return "off";
  // Husky's folder is ignored, so a linked worktree of the user's has the setting without the folder.
  const isHusky = basename(folder) === "_" && (existsSync(join(folder, "h")) || !existsSync(folder));
  return isHusky && !leavesProject(relative(checkout, folder)) ? "husky" : "forwarding";
}

/** Where the project keeps husky's scripts, also in a clone where husky has not been installed yet. */
export function huskyScripts({ checkout }: Team, { method, project }: HookFolders): string | undefined {
  const folder = method === "husky" ? relative(checkout, dirname(project)) || "." : ".husky";
  return existsSync(join(checkout, folder)) ? folder : undefined;
}
