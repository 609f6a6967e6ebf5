import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { describeChanges } from "../../git/changes.ts";
import { isAncestor, mergeTrees, resolveCommit } from "../../git/commits.ts";
import { readHead, readRef } from "../../git/refs.ts";
import { diffTrees } from "../../git/trees.ts";
import { baseOf, type Snapshot } from "../../history/snapshot.ts";
import { type Recorded, recordEvent } from "../../journal/events.ts";
import { isOnChain, requireUnlanded, selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { isTeamRef } from "../../protocol/paths.ts";
import { syncObstacles } from "../../protocol/sync.ts";
import { historyOf } from "../../verify/history.ts";
import { followedBySync, leftoverProblems } from "../../verify/merges.ts";
import { settle } from "../settle/settle.ts";
import { type Status, statusOf } from "../show/status.ts";

export interface SyncOptions extends RunOption {
  /** What to merge in. Default: HEAD if it follows the run's base, else the branch that the run started from. */
  base?: string;
}

export interface Synced extends Status {
  /** False if the run held that commit already. */
  merged: boolean;
  /** Each is in the scope of a new task, which comes before all others. */
  conflicts: string[];
}

/** Merges the base into the run. Only reviews and approvals whose files it changes are asked again. */
export async function sync(team: Team, options: SyncOptions = {}): Promise<Synced> {
  requirePerson(team, "sync");
  const id = await selectRun(team, options);
  const { decision, conflicts } = await mergeBase(team, id, (now) => chooseBase(team, now, options.base));
  return {
    ...(await statusOf(team, await settle(team, id))),
    merged: decision !== undefined,
    conflicts: decision ? conflicts : [],
  };
}

async function chooseBase(team: Team, snapshot: Snapshot, named?: string): Promise<string> {
  const { repo } = team;
  const { branch } = snapshot.run.header.base;
  const head = await readHead(repo);
  // This is where `land` would merge to.
  const isOnBase =
    !named &&
    head.commit &&
    !isTeamRef(head.ref) &&
    !(await isOnChain(team, snapshot)) &&
    (await isAncestor(repo, baseOf(snapshot), head.commit));
  const revision = named ?? (isOnBase || !branch ? "HEAD" : `refs/heads/${branch}`);
  const commit = await resolveCommit(repo, revision);
  if (!commit) throw new TeamError("UNKNOWN_REVISION", { revision });
  return commit;
}

/** Takes in new commits of the base branch before a person is asked, so that landing does not ask them again. */
export async function syncIfMoved(team: Team, snapshot: Snapshot): Promise<boolean> {
  const { repo } = team;
  const { base, published } = snapshot.run.header;
  if (!base.branch) return false;
  // One worker's own branch is not the base of a shared run, and must not be published with it.
  const commit = published
    ? await (await import("../../journal/remote/link.ts")).sharedBase(team, snapshot.state.run, base.branch)
    : await readRef(repo, `refs/heads/${base.branch}`);
  if (!commit || commit === baseOf(snapshot) || !(await isAncestor(repo, baseOf(snapshot), commit))) return false;
  const { decision } = await mergeBase(team, snapshot.state.run, async ({ run, state }) =>
    syncObstacles(run, state).length === 0 ? commit : undefined,
  );
  return decision !== undefined;
}

async function mergeBase(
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
    const { tree, conflicts } = await mergeTrees(repo, now.tip, base);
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
