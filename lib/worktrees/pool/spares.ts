// A spare is a copy of an original. It moves from worktree to worktree, and is mended from the original in between.
import { chmodSync, lstatSync, mkdirSync, type Stats, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Project } from "../../project/config.ts";
import { isWithin } from "../../protocol/globs.ts";
import { ifPresent, namesIn, readJson, removeFolder } from "../../system/files.ts";
import { realOrGiven } from "../../system/places.ts";
import { isInUse } from "../../system/processes.ts";
import { randomHex } from "../../system/random.ts";
import type { Loan } from "../notes.ts";
import {
  beginEntry,
  dropEntry,
  entriesOf,
  entryPath,
  type Holder,
  moveIfPossible,
  poolFolder,
  takeEntry,
} from "./folder.ts";
import { copyRoots, filesIn, isStillWhole, latestOriginal, noteUse, type Original, settleIn } from "./originals.ts";
import { copyInto, markMoment, touchedSince } from "./tools.ts";

/** Past this many folders to mend, one copy of the whole is quicker. */
const MOST_REPAIRS = 100;

/** How long a look at a spare still counts. */
const LOOK_MS = 1000;

/** What has changed in a spare, by its place. It gets a new one whenever it comes back to the pool. */
const looks = new Map<string, Promise<string[] | undefined>>();

const statsAt = (top: string, path: string): Stats | undefined => ifPresent(() => lstatSync(join(top, path)));

/** From this moment on, any change to the copy in a folder will be seen. */
export async function beginLoan(top: string, { id, roots }: Original): Promise<Loan> {
  return { original: id, inodes: roots.map((root) => statsAt(top, root)?.ino ?? 0), since: await markMoment(top) };
}

function shelve(pool: string, entry: string, loan: Loan, holder: Holder): void {
  writeFileSync(join(entry, "about.json"), JSON.stringify(loan));
  moveIfPossible(entry, entryPath(pool, `spare-${holder}`, loan.original, randomHex(4)));
}

function sparesOf({ folder, id }: Original, holder: Holder): string[] {
  return entriesOf(dirname(folder), `spare-${holder}`, id);
}

async function newCopy(original: Original): Promise<string | undefined> {
  const entry = beginEntry(dirname(original.folder));
  mkdirSync(filesIn(entry));
  const isCopied = await copyRoots(filesIn(original.folder), filesIn(entry), original.roots);
  if ((await isStillWhole(original, entry)) && isCopied) return entry;
  dropEntry(entry);
  return undefined;
}

/** Copies the latest install before anybody waits for it: once for the checks, and for this many agents. */
export async function stockSpares(project: Project, forAgents: number): Promise<void> {
  const pool = poolFolder(project);
  const original = latestOriginal(pool);
  if (!original || original.roots.length === 0) return;
  for (const [holder, wanted] of [
    ["agents", forAgents],
    ["checks", 1],
  ] as const) {
    for (let count = sparesOf(original, holder).length; count < wanted; count++) {
      const entry = await newCopy(original);
      if (entry) shelve(pool, entry, await beginLoan(filesIn(entry), original), holder);
    }
  }
}

/** Begins to search the spare that a new worktree will likely get, so that this overlaps with its checkout. */
export function lookAtNextSpare(project: Project, holder: Holder): void {
  const pool = poolFolder(project);
  const original = latestOriginal(pool);
  const spare = original && sparesOf(original, holder).find((each) => !looks.has(each));
  const loan = spare && readJson<Loan>(join(spare, "about.json"));
  if (!loan) return;
  const look = touchedSince(loan.since, filesIn(spare), original.roots, pool).catch(() => undefined);
  looks.set(spare, look);
  look.then(() => setTimeout(() => looks.delete(spare), LOOK_MS).unref());
}

async function mendedSpare(original: Original, holder: Holder): Promise<string | undefined> {
  for (const spare of sparesOf(original, holder)) {
    const entry = takeEntry(spare);
    if (!entry) continue;
    // One that cannot be mended, as with a folder that was made read-only, is not used.
    if (await mend(entry, original, await looks.get(spare)).catch(() => false)) return entry;
    dropEntry(entry);
  }
  return undefined;
}

/** Gives a worktree just what the install made. Undefined if it must install after all. */
export async function lend(original: Original, worktree: string, holder: Holder): Promise<Loan | undefined> {
  noteUse(original);
  if (original.roots.length === 0) return { original: original.id, inodes: [], since: 0 };
  const entry = (await mendedSpare(original, holder)) ?? (await newCopy(original));
  if (!entry) return undefined;
  try {
    for (const root of original.roots) removeFolder(join(worktree, root));
    if (!moveRoots(filesIn(entry), worktree, original.roots)) return undefined;
    settleIn(worktree, original);
    return await beginLoan(worktree, original);
  } finally {
    dropEntry(entry);
  }
}

function moveRoots(from: string, to: string, roots: readonly string[]): boolean {
  return roots.every((root) => {
    mkdirSync(dirname(join(to, root)), { recursive: true });
    return moveIfPossible(join(from, root), join(to, root));
  });
}

/** Takes the installed folders out of a worktree: back to the pool if they were lent, or else for good. */
export function takeBack(
  pool: string,
  worktree: string,
  roots: string[],
  loan: Loan | undefined,
  holder: Holder,
): void {
  // A folder on the way may have become a link that leads out of the worktree.
  const top = realOrGiven(worktree);
  const own = roots.filter((root) => isWithin(realOrGiven(dirname(join(top, root))), top) && statsAt(top, root));
  if (own.length === 0) return;
  const entry = beginEntry(pool);
  const isWhole = moveRoots(top, filesIn(entry), own) && own.length === roots.length;
  // A process in there would follow the folder to the next worktree.
  if (loan && isWhole && !isInUse(realOrGiven(entry))) shelve(pool, entry, loan, holder);
  dropEntry(entry);
}

/** Undoes all that has happened to a spare since it was lent. */
async function mend(entry: string, original: Original, found?: string[]): Promise<boolean> {
  const { roots } = original;
  const [files, source] = [filesIn(entry), filesIn(original.folder)];
  const loan = readJson<Loan>(join(entry, "about.json"));
  if (!loan || roots.some((root, index) => statsAt(files, root)?.ino !== loan.inodes[index])) return false;
  const touched = found ?? (await touchedSince(loan.since, files, roots, entry));
  if (!touched) return false;

  const isTouched = new Set(touched);
  const removed = new Set<string>();
  const isRemoved = (path: string): boolean => path !== "." && (removed.has(path) || isRemoved(dirname(path)));
  const wanted = new Set<string>();
  for (const path of touched) {
    if (isRemoved(path)) continue;
    const [own, right] = [statsAt(files, path), statsAt(source, path)];
    // Something has gone through the whole pool, as a cleaner of old files does.
    if (right && right.ctimeMs > original.since) return false;
    // A rename shows on the folder and its parent, but not on its contents, which may then be another package's.
    const mayHaveMoved = !roots.includes(path) && isTouched.has(dirname(path));
    if (own?.isDirectory() && right?.isDirectory() && !mayHaveMoved) {
      if (own.mode !== right.mode) chmodSync(join(files, path), right.mode);
      const present = new Set(namesIn(join(files, path)));
      for (const name of namesIn(join(source, path))) if (!present.has(name)) wanted.add(join(path, name));
    } else {
      removed.add(path);
      if (right) wanted.add(path);
    }
  }
  if (removed.size + wanted.size === 0) return true;

  const byFolder = new Map<string, string[]>();
  for (const path of wanted) byFolder.set(dirname(path), [...(byFolder.get(dirname(path)) ?? []), join(source, path)]);
  if (byFolder.size > MOST_REPAIRS) return false;
  for (const path of removed) removeFolder(join(files, path));
  for (const [folder, paths] of byFolder) if (!(await copyInto(join(files, folder), paths))) return false;
  return isStillWhole(original, entry, [...wanted]);
}
