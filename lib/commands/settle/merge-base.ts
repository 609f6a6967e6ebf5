import type { Team } from "../../clone/team.ts";
import { describeChanges } from "../../git/changes.ts";
import { isAncestor, treeOf } from "../../git/commits.ts";
import { mergeTrees } from "../../git/merge.ts";
import { readRef } from "../../git/refs.ts";
import { diffTrees, editTree, fileAt } from "../../git/trees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { requireUnlanded } from "../../history/landed.ts";
import { baseOf, mergeOrigin, type Snapshot } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import type { Recorded } from "../../journal/prepared.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { formatMessage, signOffBy } from "../../protocol/commit-message.ts";
import { isWithin } from "../../protocol/globs.ts";
import { PROJECT_FILE, runFolder } from "../../protocol/paths.ts";
import { hasRule } from "../../protocol/rules.ts";
import { ownSubject } from "../../protocol/subjects.ts";
import { syncObstacles } from "../../protocol/sync.ts";
import { historyOf, recordsIn } from "../../verify/history.ts";
import { followedBySync, leftoverProblems } from "../../verify/merges.ts";

/** Takes in new commits of the base branch before a person is asked, so that landing does not ask them again. */
export async function syncIfMoved(team: Team, snapshot: Snapshot): Promise<boolean> {
  const { repo } = team;
  const { base, published } = snapshot.run.header;
  if (!base.branch) return false;
  // One worker's own branch is not the base of a shared run, and must not be published with it.
  const commit = published
    ? await (await import("../../journal/remote/link.ts")).remoteBase(team, snapshot.state.run, base.branch)
    : await readRef(repo, `refs/heads/${base.branch}`);
  if (!commit || commit === baseOf(snapshot) || !(await isAncestor(repo, baseOf(snapshot), commit))) return false;
  const merged = await mergeBase(team, snapshot.state.run, async ({ run, state }) =>
    syncObstacles(run, state).length === 0 ? commit : undefined,
  ).catch((error) => (hasCode(error, "PROJECT_DROPPED") ? undefined : Promise.reject(error)));
  return merged?.decision !== undefined;
}

/** Without the project's file in a merged tree, neither the run nor its landing would verify. */
export async function requireProjectIn({ repo }: Team, snapshot: Snapshot, tree: string): Promise<void> {
  if (!(await fileAt(repo.objects, tree, PROJECT_FILE)))
    throw new TeamError("PROJECT_DROPPED", { run: snapshot.state.run, commit: baseOf(snapshot) });
}

/** Records a sync with the chosen commit. With `reopen`, also if the run holds it already, so that work can go on. */
export async function mergeBase(
  team: Team,
  id: string,
  choose: (snapshot: Snapshot) => Promise<string | undefined>,
  { reopen = false } = {},
): Promise<Recorded & { conflicts: string[] }> {
  const { repo } = team;
  let found: string[] = [];
  const recorded = await recordEvent(team, id, async (now, writer) => {
    await requireUnlanded(team, now);
    const base = await choose(now);
    if (!base || (!reopen && (await holdsAlready(team, now, base)))) return undefined;
    const { tree, conflicts } = await mergeTrees(repo, { ours: now.tip, theirs: base, from: mergeOrigin(now) });
    const problems = await leftoverProblems(historyOf(repo), now, { base, tree, conflicts });
    if (problems.length > 0) throw new TeamError("BASE_REWRITTEN", { base: baseOf(now) }, { problems });
    await requireProjectIn(team, now, tree);
    found = conflicts;
    const differences = await diffTrees(repo.objects, now.tree, tree);
    const tracked = await followedBySync(repo.objects, now, { base, conflicts }, differences);
    return {
      event: { type: "sync", base, changes: await describeChanges(repo.objects, tree, tracked), conflicts },
      merge: { commit: base, tree, moreParents: (withRecords) => standInFor(writer, now, withRecords) },
    };
  });
  return { ...recorded, conflicts: found };
}

/** Any other commit of the run's history than its present base is a base that was reset, or is back. */
async function holdsAlready({ repo }: Team, snapshot: Snapshot, commit: string): Promise<boolean> {
  if (commit === baseOf(snapshot)) return true;
  const isOwnEvent = await recordsIn(repo.objects, await treeOf(repo.objects, commit), snapshot.state.run);
  return isOwnEvent !== undefined && isAncestor(repo, commit, snapshot.tip);
}

/**
 * A rebase leaves out merges. Without the records that a sync writes, the next event would then conflict.
 * So the sync has one more parent, which holds only those records and which a rebase applies in its place.
 */
async function standInFor(
  writer: ObjectWriter,
  { run, state, tip, tree }: Snapshot,
  merged: string,
): Promise<string[]> {
  if (!hasRule(run.header, "landedRecord")) return [];
  const records = (await diffTrees(writer.objects, tree, merged)).filter(({ path }) =>
    isWithin(path, runFolder(state.run)),
  );
  const message = formatMessage(
    ownSubject("keep the records of a sync"),
    [],
    [["Team-Run", state.run], ...signOffBy(writer.author, run.header.signOff)],
  );
  const edits = new Map(records.map(({ path, after }) => [path, after]));
  return [await writer.commit({ tree: await editTree(writer, tree, edits), parents: [tip], message })];
}
