// How the commit that a run would land on stands to the base that the run holds.

import type { Team } from "../../clone/team.ts";
import { isAncestor, mergedInto } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { isOnChain } from "../../history/landed.ts";
import { baseOf, mergeOrigin, type Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { isTeamRef } from "../../protocol/paths.ts";
import { mergeBase } from "../settle/merge-base.ts";

/** HEAD's commit, if the run can land on it. */
export async function requireOnBase(team: Team, snapshot: Snapshot): Promise<string> {
  const { commit: head = "", ref } = await readHead(team.repo);
  const { run } = snapshot.state;
  const { branch } = snapshot.run.header.base;
  const commit = baseOf(snapshot);
  const isLooking = isTeamRef(ref) || (await isOnChain(team, snapshot));
  if (!isLooking && (await isAncestor(team.repo, commit, head))) return head;
  if (isLooking || ref !== `refs/heads/${branch}`)
    throw new TeamError("WRONG_BRANCH", { run, branch: branch ?? commit });
  throw new TeamError((await isBehind(team, snapshot)) ? "BEHIND_SHARED_BASE" : "BASE_DIVERGED", { run, commit });
}

/** Whether the base branch never had the commit that the run builds on, as against having dropped it. */
export async function isBehind({ repo }: Team, snapshot: Snapshot): Promise<boolean> {
  const { base, published } = snapshot.run.header;
  const commit = baseOf(snapshot);
  if (commit === base.commit && !published) return false;
  const reflog = await git(repo, ["rev-list", "--walk-reflogs", `refs/heads/${base.branch}`, "--"], { accept: [128] });
  return !reflog.includes(commit);
}

/** Whether merging the run into a commit would bring along commits that its base once had and has dropped. */
export async function holdsDroppedCommits({ repo }: Team, snapshot: Snapshot, ...kept: string[]): Promise<boolean> {
  if (!mergeOrigin(snapshot)) return false;
  const { commit } = snapshot.run.header.base;
  const bases = [commit, ...(await mergedInto(repo, snapshot.tip, commit))];
  return (await git(repo, ["rev-list", "-1", ...bases, "--not", ...kept, "--"])) !== "";
}

/** Takes in the commit that the run failed to land on. A published run is not given commits that only this clone has. */
export async function syncForLanding(team: Team, snapshot: Snapshot, commit: string): Promise<Snapshot> {
  const { run } = snapshot.state;
  const unpushed = ["rev-list", "-1", commit, "--not", baseOf(snapshot), "--remotes", "--glob=refs/team/fetched"];
  if (snapshot.run.header.published && (await git(team.repo, unpushed))) throw new TeamError("BASE_UNPUSHED", { run });
  return (await mergeBase(team, run, async () => commit, { reopen: true })).snapshot;
}
