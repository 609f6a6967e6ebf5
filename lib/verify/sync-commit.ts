import type { SyncEvent } from "../generated/types.ts";
import { describeChanges } from "../git/changes.ts";
import { readCommit } from "../git/commits.ts";
import { type Difference, diffTrees } from "../git/trees.ts";
import { baseOf, mergeOrigin, type Snapshot } from "../history/snapshot.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { isWithin } from "../protocol/globs.ts";
import { runFolder } from "../protocol/paths.ts";
import { hasRule } from "../protocol/rules.ts";
import { type History, recordsIn } from "./history.ts";
import { followedBySync, judgeMerge, leftoverProblems } from "./merges.ts";

interface SyncCommit {
  tree: string;
  parents: string[];
}

export interface JudgedSync {
  problems: Problem[];
  /** These are named last, since any forged record of the sync causes them too. */
  standInProblems: Problem[];
  /** Merged paths that were taken as recorded. */
  unchecked: string[];
  /** What the event must say that it changed. */
  changes: SyncEvent["changes"];
}

/** Requires a sync's commit to be the merge that it claims to be. `differences` are against its first parent. */
export async function judgeSync(
  history: History,
  commit: SyncCommit,
  event: SyncEvent,
  before: Snapshot,
  differences: Difference[],
): Promise<JudgedSync> {
  const { base, conflicts } = event;
  const { tree } = commit;
  const merge = { ours: before.tip, theirs: base, from: mergeOrigin(before), tree, fork: baseOf(before), conflicts };
  const { smuggled, unchecked } = await judgeMerge(history, merge);
  const isProjectFile = (path: string): boolean => !isWithin(path, runFolder(before.state.run));
  const followed = await followedBySync(history.objects, before, event, differences);
  return {
    problems: [
      ...(await leftoverProblems(history, before, { base, tree, conflicts })),
      ...smuggled.filter(isProjectFile).map((path) => problem("MERGE_ADDS", { path })),
    ],
    standInProblems: (await hasSoundStandIn(history, commit, before)) ? [] : [problem("WRONG_PARENTS")],
    unchecked: unchecked.filter(isProjectFile),
    changes: await describeChanges(history.objects, tree, followed),
  };
}

/** A rebase applies the third parent in place of the merge, so it may hold the sync's records and nothing else. */
async function hasSoundStandIn(
  { objects }: History,
  { tree, parents }: SyncCommit,
  before: Snapshot,
): Promise<boolean> {
  const [, , third, ...more] = parents;
  if (!third) return true;
  if (more.length > 0 || !hasRule(before.run.header, "landedRecord")) return false;
  const { run } = before.state;
  const standIn = await readCommit(objects, third);
  return (
    standIn.parents.join() === before.tip &&
    (await recordsIn(objects, standIn.tree, run)) === (await recordsIn(objects, tree, run)) &&
    (await diffTrees(objects, before.tree, standIn.tree)).every(({ path }) => isWithin(path, runFolder(run)))
  );
}
