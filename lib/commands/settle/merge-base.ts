import type { Team } from "../../clone/team.ts";
import { describeChanges } from "../../git/changes.ts";
import { isAncestor } from "../../git/commits.ts";
import { mergeTrees } from "../../git/merge.ts";
import { readRef } from "../../git/refs.ts";
import { diffTrees } from "../../git/trees.ts";
import { requireUnlanded } from "../../history/landed.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { baseOf } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import type { Recorded } from "../../journal/prepared.ts";
import { TeamError } from "../../messages/errors.ts";
import { syncObstacles } from "../../protocol/sync.ts";
import { historyOf } from "../../verify/history.ts";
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
  const { decision } = await mergeBase(team, snapshot.state.run, async ({ run, state }) =>
    syncObstacles(run, state).length === 0 ? commit : undefined,
  );
  return decision !== undefined;
}

export async function mergeBase(
  team: Team,
  id: string,
  choose: (snapshot: Snapshot) => Promise<string | undefined>,
): Promise<Recorded & { conflicts: string[] }> {
  const { repo } = team;
  let found: string[] = [];
  const recorded = await recordEvent(team, id, async (now) => {
    await requireUnlanded(team, now);
    const base = await choose(now);
    if (!base || (await isAncestor(repo, base, now.tip))) return undefined;
    const { tree, conflicts } = await mergeTrees(repo, { ours: now.tip, theirs: base });
    const problems = await leftoverProblems(historyOf(repo), now, { base, tree, conflicts });
    if (problems.length > 0) throw new TeamError("BASE_REWRITTEN", { base: baseOf(now) }, { problems });
    found = conflicts;
    const tracked = await followedBySync(
      repo.objects,
      now,
      { base, conflicts },
      await diffTrees(repo.objects, now.tree, tree),
    );
    return {
      event: { type: "sync", base, changes: await describeChanges(repo.objects, tree, tracked), conflicts },
      merge: { commit: base, tree },
    };
  });
  return { ...recorded, conflicts: found };
}
