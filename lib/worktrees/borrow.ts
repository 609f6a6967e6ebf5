// The dependencies that the user has installed, for a worktree that cannot get its own or has no lock file to go by.

import { copyFileSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { shellWord } from "../messages/catalogue.ts";
import type { Part } from "../project/environment/detect.ts";
import { filesOf } from "../project/environment/detect.ts";
import { isWithin } from "../protocol/globs.ts";
import { ifPresent, removeFolder } from "../system/files.ts";
import { realOrGiven } from "../system/places.ts";
import { failureOf, type Site } from "./commands.ts";
import { unwantedLockFiles } from "./ignored-output.ts";
import { isLink, relink } from "./links.ts";
import { replacePaths } from "./variables.ts";

/** What tools keep there was built from the checkout's sources. */
const BUILD_CACHES = [".cache", ".vite"];

export function dependencyFolders({ ecosystem: { dependencies }, packages }: Part): string[] {
  return dependencies ? packages.map((folder) => join(folder, dependencies)) : [];
}

/** Whether the worktree asks for just the dependencies that the checkout does. */
export function hasCheckoutsManifests({ team, worktree }: Site, part: Part): boolean {
  const bytes = (root: string, path: string): string | undefined =>
    ifPresent(() => readFileSync(join(root, path), "latin1"));
  return filesOf(part).every((path) => bytes(team.checkout, path) === bytes(worktree.cwd, path));
}

/** Copies the checkout's dependencies in place of the worktree's. Returns whether there were any. */
export async function borrowDependencies(site: Site, part: Part): Promise<boolean> {
  const folders = dependencyFolders(part).filter((path) => existsSync(join(site.team.checkout, path)));
  for (const path of folders) if (!(await copyFolder(site, path))) return false;
  return folders.length > 0;
}

/** A lock file that the user has and does not commit names the versions that this machine has fetched. */
export function borrowLockFiles({ team, worktree }: Site, part: Part): void {
  if (part.ecosystem.dependencies) return;
  for (const path of unwantedLockFiles(part)) {
    const [from, to] = [join(team.checkout, path), join(worktree.cwd, path)];
    if (existsSync(from) && !existsSync(to)) copyFileSync(from, to);
  }
}

/**
 * A hook or a set-up command may link `node_modules` to the checkout's. Its workspace links would then
 * lead to the checkout's code, and an install would change the user's dependencies. It becomes a copy.
 */
export async function unshareDependencies(site: Site, parts: readonly Part[]): Promise<void> {
  for (const path of parts.flatMap(dependencyFolders)) {
    const own = join(site.worktree.cwd, path);
    if (isLink(own) && realOrGiven(own) === realOrGiven(join(site.team.checkout, path))) await copyFolder(site, path);
  }
}

async function copyFolder(site: Site, path: string): Promise<boolean> {
  const [{ checkout }, { cwd }] = [site.team, site.worktree];
  const source = ifPresent(() => realpathSync(join(checkout, path)));
  removeFolder(join(cwd, path));
  // Several times faster than Node's own copy.
  const copy = `mkdir -p ./${shellWord(path)} && cp -RPp ${shellWord(`${source}/.`)} ./${shellWord(path)}`;
  if (!source || isWithin(cwd, source) || (await failureOf(site, copy))) return false;
  for (const name of BUILD_CACHES) rmSync(join(cwd, path, name), { recursive: true, force: true });
  const mend = (folder: string): void => {
    for (const entry of readdirSync(join(cwd, folder), { withFileTypes: true })) {
      const each = join(folder, entry.name);
      if (entry.isSymbolicLink()) relink(checkout, cwd, each);
      else if (entry.isDirectory()) mend(each);
      else if (basename(folder) === ".bin") {
        // pnpm's launchers name their folders in full.
        const text = readFileSync(join(cwd, each), "utf8");
        if (text.startsWith("#!")) writeFileSync(join(cwd, each), replacePaths(text, checkout, cwd));
      }
    }
  };
  mend(path);
  return true;
}
