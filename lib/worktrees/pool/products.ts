// Sorts what an install has left in a worktree into dependencies and all else.
import { constants, copyFileSync, existsSync, renameSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { gitFields } from "../../git/process.ts";
import { indexOptions, type Worktree } from "../../git/worktree-index.ts";
import type { Part } from "../../project/environment/detect.ts";
import { isWithin } from "../../protocol/globs.ts";
import { dependencyFolders } from "../borrow.ts";
import { unwantedLockFiles } from "../ignored-output.ts";
import { isLink } from "../links.ts";
import { readNotes } from "../notes.ts";
import { findPaths, markMoment, touchedSince } from "./tools.ts";

const DEPENDENCIES =
  /(^|\/)(node_modules|\.?venv|vendor|deps|\.bundle|\.dart_tool|[^/]+\.egg-info|\.pnp\.[\w.]+|\.yarn(\/.+)?)$/;
/** Tools make these again whenever they need them. */
const CACHES = /(^|\/)(__pycache__|\.gradle|\.kotlin)$/;
const JVM_OUTPUT = /(^|\/)(target|build)$/;

/** The untracked files and folders, ignored or not, and the tracked files that have been changed. */
async function strayPaths(worktree: Worktree): Promise<{ untracked: string[]; changed: string[] }> {
  const list = ["ls-files", "-z", "-t", "--others", "--directory", "--modified"];
  const fields = await gitFields(worktree, [...indexOptions(worktree), ...list]);
  const tagged = (isUntracked: boolean): string[] =>
    fields.filter((field) => field.startsWith("? ") === isUntracked).map((field) => field.slice(2).replace(/\/$/, ""));
  return { untracked: tagged(true), changed: tagged(false) };
}

export interface Products {
  /** The dependencies. */
  roots: string[];
  /** What else it wrote, which may have been built from the sources. */
  others: string[];
}

/** To be called before an install. What it returns is to be called after. */
export async function watchProducts(worktree: Worktree, parts: readonly Part[]): Promise<() => Promise<Products>> {
  const [before, since] = [await strayPaths(worktree), await markMoment(worktree.cwd)];
  return () => productsSince({ ...before, since }, worktree, parts);
}

async function productsSince(
  before: { untracked: string[]; changed: string[]; since: number },
  worktree: Worktree,
  parts: readonly Part[],
): Promise<Products> {
  const { cwd, gitDir } = worktree;
  const after = await strayPaths(worktree);
  const old = new Set([...before.untracked, ...before.changed, ...parts.flatMap(unwantedLockFiles)]);
  const hasPython = parts.some(({ ecosystem }) => ecosystem.language === "python");
  const virtualEnv = hasPython ? readNotes(worktree)?.virtualEnv : undefined;
  const known = [...parts.flatMap(dependencyFolders), ...(virtualEnv ? [virtualEnv] : [])];
  const isUntracked = (folder: string): boolean => after.untracked.some((path) => isWithin(folder, path));
  const found = after.untracked.filter((path) => !old.has(path) && DEPENDENCIES.test(path));
  const roots = [
    ...found,
    ...new Set(known.filter((folder) => isUntracked(folder) && !found.some((path) => isWithin(folder, path)))),
  ].filter((path) => existsSync(join(cwd, path)) && !isLink(join(cwd, path)));
  // Git's lists do not show a change to what was in them already.
  const earlier = [...before.untracked, ...before.changed].filter(
    (path) => !roots.includes(path) && existsSync(join(cwd, path)),
  );
  const touched = (await touchedSince(before.since, cwd, earlier, gitDir, roots)) ?? earlier;
  const rewritten = touched.filter((path) => !roots.some((root) => isWithin(root, path)));
  // Maven and Gradle build again for every check.
  const hasJvm = parts.some(({ ecosystem }) => ecosystem.language === "jvm");
  const isNeedless = (path: string): boolean => CACHES.test(path) || (hasJvm && JVM_OUTPUT.test(path));
  const others = [...after.untracked, ...after.changed].filter(
    (path) => !old.has(path) && !roots.includes(path) && !isNeedless(path),
  );
  // A folder that the project commits in part cannot be moved as a whole.
  const mixed = known.filter((folder) => after.untracked.some((path) => path !== folder && isWithin(path, folder)));
  return { roots, others: [...others, ...rewritten, ...mixed] };
}

/**
 * pnpm, uv and bun install hard links to their store. An edit to such a file would reach the store, and through it
 * every other worktree and the user's own checkout. Each becomes a file of its own.
 */
export async function breakHardLinks(worktree: string, roots: readonly string[]): Promise<void> {
  for (const path of (await findPaths(worktree, roots, ["-type", "f", "-links", "+1"])) ?? []) {
    const file = join(worktree, path);
    const copy = `${file}.team-copy`;
    const { atime, mtime } = statSync(file);
    copyFileSync(file, copy, constants.COPYFILE_FICLONE);
    utimesSync(copy, atime, mtime);
    renameSync(copy, file);
  }
}
