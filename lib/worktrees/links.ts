// A worktree lies elsewhere than the checkout, so relative paths and links mean something else there.
import { existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, posix, relative, resolve } from "node:path";
import type { Team } from "../clone/team.ts";
import type { Repository } from "../git/repository.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { withWorktreeList } from "../git/worktrees.ts";
import type { Part } from "../project/environment/detect.ts";
import { isWithin } from "../protocol/globs.ts";
import { ifPresent, namesIn, readIfPresent, removeIfEmpty } from "../system/files.ts";
import { realOrGiven } from "../system/places.ts";

export function isLink(path: string): boolean {
  return ifPresent(() => lstatSync(path))?.isSymbolicLink() ?? false;
}

/**
 * Mends a link that was copied from the checkout. One that led into the checkout leads into the worktree,
 * if `isThere` accepts that, and any other leads where it did.
 */
export function relink(
  checkout: string,
  worktree: string,
  path: string,
  isThere: (target: string) => boolean = () => true,
): void {
  const link = join(worktree, path);
  const written = readlinkSync(link);
  const meant = resolve(checkout, dirname(path), written);
  const original = isWithin(meant, checkout) ? meant : realOrGiven(meant);
  const own = join(worktree, relative(checkout, original));
  const target = isWithin(original, checkout) && isThere(own) ? own : original;
  if (resolve(dirname(link), written) === target) return;
  rmSync(link);
  symlinkSync(target, link);
}

/**
 * Makes the `../library` of a manifest resolve, by a link beside the worktree. Worktrees lie two folders
 * deep in team's own folder, so there is room for `../../library` too.
 */
export async function linkSiblings({ repo, checkout }: Team, { cwd }: Worktree, parts: readonly Part[]): Promise<void> {
  const named = parts
    .flatMap(({ inputs }) => inputs)
    .flatMap((manifest) =>
      Array.from((readIfPresent(join(cwd, manifest)) ?? "").matchAll(/(?:\.\.\/)+[^\s"'`,;)<>\]}]+/g), ([path]) =>
        posix.join(posix.dirname(manifest), path),
      ),
    )
    .flatMap((path) => /^(?:\.\.\/){1,2}(?!\.\.(?:\/|$))[^/]+/.exec(path) ?? []);
  const siblings = [...new Set(named)].filter((path) => existsSync(resolve(checkout, path)));
  if (siblings.length === 0) return;
  await withWorktreeList(repo, async () => {
    for (const path of siblings) {
      const [link, target] = [resolve(cwd, path), resolve(checkout, path)];
      if (isWithin(checkout, target) || isLink(link) || existsSync(link)) continue;
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(target, link);
    }
  });
}

/** Removes team's folders above a worktree that is gone, once they hold nothing but links to siblings. */
export function tidyFoldersAbove(repo: Repository, checkout: string, path: string): Promise<void> {
  // A planner's worktree lies only one folder deep, and what is above that is not ours.
  const isTwoDeep = /^(RUN-[0-9a-f]+|trial)$/.test(basename(dirname(path)));
  return withWorktreeList(repo, async () => {
    for (const up of isTwoDeep ? ["..", "../.."] : [".."]) {
      const folder = resolve(path, up);
      const entries = namesIn(folder).map((name) => join(folder, name));
      const isOurs = (entry: string): boolean =>
        isLink(entry) && readlinkSync(entry) === resolve(checkout, up, basename(entry));
      if (!entries.every(isOurs)) return;
      for (const entry of entries) rmSync(entry);
      removeIfEmpty(folder);
    }
  });
}
