import { hasMergeDriver } from "../git/attributes.ts";
import { treeOf } from "../git/commits.ts";
import type { MergeRequest } from "../git/merge.ts";
import type { ObjectReader } from "../git/objects.ts";
import {
  type Difference,
  diffTrees,
  entryAt,
  FILE_MODE,
  FOLDER_MODE,
  fileAt,
  sameEntry,
  textAt,
} from "../git/trees.ts";
import { baseOf, mergeOrigin, type Snapshot } from "../history/snapshot.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { SET_ASIDE } from "../protocol/added-tasks.ts";
import { INDEX_ATTRIBUTES, INDEX_FILE, withUnionMerge } from "../protocol/artifact-index.ts";
import { isWithin } from "../protocol/globs.ts";
import { runFolder } from "../protocol/paths.ts";
import type { History } from "./history.ts";

/** Settings under which a server, a person or an earlier release may have merged. None lets anything else in. */
const OTHER_SETTINGS = [["merge.directoryRenames=false"], ["merge.directoryRenames=true"], ["merge.renames=false"]];

export interface Merge extends MergeRequest {
  /** The tree that claims to be their merge. */
  tree: string;
  /** Where the two forked, by the run's own records. */
  fork: string;
  /** The paths that it says were in conflict. */
  conflicts?: readonly string[];
}

export interface MergeFindings {
  /** Paths whose content neither side accounts for. */
  smuggled: string[];
  /** Paths that only git's own merge could judge, or a merge driver that this machine may lack. */
  unchecked: string[];
}

/**
 * Compares a merge with what its two sides give. Where git finds a conflict, any content passes:
 * merge drivers and conflict styles differ between machines, and the pins judge the result.
 */
export async function judgeMerge(history: History, merge: Merge): Promise<MergeFindings> {
  const found = await compareMerge(history, merge);
  for (const settings of history.merge && found.smuggled.length > 0 ? OTHER_SETTINGS : []) {
    const other = await compareMerge(history, { ...merge, settings });
    if (other.smuggled.length === 0) return other;
  }
  return found;
}

async function compareMerge(history: History, merge: Merge): Promise<MergeFindings> {
  const { objects } = history;
  const redone = await history.merge?.(merge);
  const [fork, ours, theirs] = await Promise.all(
    [redone?.fork ?? merge.fork, merge.ours, merge.theirs].map((commit) => treeOf(objects, commit)),
  );
  const changesTo = async (tree: string | undefined) =>
    new Map((await diffTrees(objects, fork, tree)).map(({ path, after }) => [path, after]));
  const [left, right] = [await changesTo(ours), await changesTo(theirs)];
  const isContested = (path: string): boolean =>
    left.has(path) && right.has(path) && !sameEntry(left.get(path), right.get(path));
  const { conflicts: declared = [] } = merge;

  if (redone) {
    const conflicts = new Set([...redone.conflicts, ...declared.filter(isContested)]);
    const departures = (await diffTrees(objects, redone.tree, merge.tree)).map(({ path }) => path);
    const odd = [...new Set([...departures, ...declared])].filter((path) => !conflicts.has(path));
    const unchecked: string[] = [];
    for (const path of odd.filter(isContested)) {
      const sides = await Promise.all([ours, theirs].map((tree) => hasMergeDriver(objects, tree as string, path)));
      if (sides.includes(true)) unchecked.push(path);
    }
    return { smuggled: odd.filter((path) => !unchecked.includes(path)), unchecked };
  }

  const merged = await changesTo(merge.tree);
  const odd = new Set(declared.filter((path) => !isContested(path)));
  const contested = [...left.keys()].filter(isContested);
  for (const path of new Set([...left.keys(), ...right.keys(), ...merged.keys()])) {
    const source = left.has(path) ? ours : theirs;
    const expected = await fileAt(objects, source as string, path);
    if (!isContested(path) && !sameEntry(expected, await fileAt(objects, merge.tree, path))) odd.add(path);
  }
  // Where a folder takes a file's name, git keeps the file under another.
  for (const path of declared.filter((each) => SET_ASIDE.test(each))) {
    const name = path.replace(SET_ASIDE, "");
    const entry = await fileAt(objects, merge.tree, path);
    const isDisplaced = (await entryAt(objects, merge.tree, name))?.mode === FOLDER_MODE;
    if (isDisplaced && entry && [left, right].some((side) => sameEntry(side.get(name), entry)))
      for (const each of [path, name]) odd.delete(each);
  }
  // Only a rename takes one side's change to another path, and a rename begins with a deletion.
  const mayBeRenamed =
    contested.some((path) => !left.get(path) || !right.get(path)) ||
    (declared.length > 0 && [...left.values(), ...right.values()].includes(undefined));
  return mayBeRenamed
    ? { smuggled: [], unchecked: [...contested, ...odd] }
    : { smuggled: [...odd], unchecked: contested };
}

/**
 * A sync with a rewritten base keeps nothing of the old one that the new one lacks.
 * Otherwise any commit could come in as the base, and a second sync would cover its tracks.
 */
export async function leftoverProblems(
  { objects, isAncestor }: History,
  before: Snapshot,
  { base, tree, conflicts }: { base: string; tree: string; conflicts: readonly string[] },
): Promise<Problem[]> {
  if (await isAncestor(baseOf(before), base)) return [];
  const { files, run } = before.state;
  // What the merge itself brings is no leftover: it is the run's work, in a file that the base has renamed.
  const brought = mergeOrigin(before) ? await diffTrees(objects, before.tree, tree) : [];
  const accounted = new Set([...files.keys(), ...conflicts, ...brought.map(({ path }) => path)]);
  return (await diffTrees(objects, await treeOf(objects, base), tree))
    .filter(({ path }) => !accounted.has(path) && !isWithin(path, runFolder(run)))
    .map(({ path }) => problem("BASE_LEFTOVER", { path, base: baseOf(before).slice(0, 12) }));
}

/** A landing may add rows to the index of documents, and the one attribute that lets such rows merge. */
export async function isIndexing(
  objects: ObjectReader,
  path: string,
  tree: string,
  parents: readonly string[],
): Promise<boolean> {
  if (![INDEX_FILE, INDEX_ATTRIBUTES].includes(path) || (await fileAt(objects, tree, path))?.mode !== FILE_MODE)
    return false;
  if (path === INDEX_FILE) return true;
  const sides = await Promise.all(parents.map(async (parent) => textAt(objects, await treeOf(objects, parent), path)));
  const landed = await textAt(objects, tree, path);
  return sides.some((side) => withUnionMerge(side ?? "") === landed);
}

/**
 * The differences of a sync that its event records: in files that the run follows, in conflicts, and wherever the
 * merge holds what the base does not, which is where the run's work went when the base renamed its file.
 */
export async function followedBySync(
  objects: ObjectReader,
  { state }: Snapshot,
  { base, conflicts }: { base: string; conflicts: readonly string[] },
  differences: readonly Difference[],
): Promise<Difference[]> {
  const [baseTree, conflicted] = [await treeOf(objects, base), new Set(conflicts)];
  const followed: Difference[] = [];
  for (const difference of differences.filter(({ path }) => !isWithin(path, runFolder(state.run)))) {
    const { path, after } = difference;
    if (state.files.has(path) || conflicted.has(path) || !sameEntry(after, await fileAt(objects, baseTree, path)))
      followed.push(difference);
  }
  return followed;
}
