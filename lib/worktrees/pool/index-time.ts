// Git tells times apart by the second. So it reads again every file that it checked out in the second in which it
// wrote the index, which after a new checkout can be thousands. The file system's own clock can rule that out.
import { lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import type { GitObjects } from "../../git/objects.ts";
import { type Staged, type StageOptions, stageAll } from "../../git/staging.ts";
import { fileAt, folderAt, nameOf } from "../../git/trees.ts";
import type { Worktree } from "../../git/worktree-index.ts";
import { readNotes } from "../notes.ts";
import { touchedSince } from "./tools.ts";

const MOST_ARGUMENTS = 1000;

/**
 * Stages a worktree with a later time on the index, at which git trusts all its entries. That is sound if no tracked
 * file was changed before that time, since any later change shows in the seconds of its ctime.
 */
export async function stageTrusting(objects: GitObjects, worktree: Worktree, options: StageOptions): Promise<Staged> {
  const { cwd, gitDir } = worktree;
  const { checkedOut, dependencies } = readNotes(worktree) ?? {};
  const { mtimeMs } = statSync(join(gitDir, "index"));
  // Any git command that has written the index since has done that reading.
  if (!checkedOut || checkedOut.coldIndex !== mtimeMs) return stageAll(worktree, options);
  const later = (Math.floor(mtimeMs / 1000) + 1) * 1000;

  const isSound = async (): Promise<boolean> => {
    const tops = [...(await folderAt(objects, checkedOut.tree, "")).keys()].map(nameOf);
    if (tops.length > MOST_ARGUMENTS) return false;
    const touched = await touchedSince(checkedOut.since, cwd, tops, gitDir, dependencies?.roots);
    for (const path of touched ?? []) {
      const stats = lstatSync(join(cwd, path), { throwIfNoEntry: false });
      const isEarly = !stats || (!stats.isDirectory() && stats.ctimeMs < later);
      if (isEarly && (await fileAt(objects, checkedOut.tree, path))) return false;
    }
    return touched !== undefined;
  };
  // It nearly always is, so the two walks go side by side.
  const [staged, counts] = await Promise.all([
    stageAll(worktree, { ...options, unchangedUntil: new Date(later) }),
    isSound(),
  ]);
  return counts ? staged : stageAll(worktree, options);
}
