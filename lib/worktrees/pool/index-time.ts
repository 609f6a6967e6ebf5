// Git tells times apart by the second. So it reads again every file that it checked out in the second in which it
// wrote the index, which after a new checkout can be thousands. The file system's own clock can rule that out.
import { lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import type { GitObjects } from "../../git/objects.ts";
import { fileAt, folderAt, nameOf } from "../../git/trees.ts";
import type { Worktree } from "../../git/worktree-index.ts";
import { readNotes } from "../notes.ts";
import { touchedSince } from "./tools.ts";

const MOST_ARGUMENTS = 1000;

/**
 * A later time for the index, at which git trusts all its entries. That is sound if no tracked file was changed
 * before that time, since any later change shows in the seconds of its ctime. Undefined if that is not known.
 */
export async function laterIndexTime(objects: GitObjects, worktree: Worktree): Promise<Date | undefined> {
  const { cwd, gitDir } = worktree;
  const { checkedOut, dependencies } = readNotes(worktree) ?? {};
  const { mtimeMs } = statSync(join(gitDir, "index"));
  // Any git command that has written the index since has done that reading.
  if (!checkedOut || checkedOut.coldIndex !== mtimeMs) return undefined;
  const later = (Math.floor(mtimeMs / 1000) + 1) * 1000;
  const tops = [...(await folderAt(objects, checkedOut.tree, "")).keys()].map(nameOf);
  if (tops.length > MOST_ARGUMENTS) return undefined;
  const touched = await touchedSince(checkedOut.since, cwd, tops, gitDir, dependencies?.roots);
  if (!touched) return undefined;
  for (const path of touched) {
    const stats = lstatSync(join(cwd, path), { throwIfNoEntry: false });
    const isEarly = !stats || (!stats.isDirectory() && stats.ctimeMs < later);
    if (isEarly && (await fileAt(objects, checkedOut.tree, path))) return undefined;
  }
  return new Date(later);
}
