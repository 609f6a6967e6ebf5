// How the commit that a run would land on stands to the base that the run holds.

import type { Team } from "../../clone/team.ts";
import { branchesContaining, isAncestor, mergedInto, treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { readHead, readRef } from "../../git/refs.ts";
import { isOnChain } from "../../history/landed.ts";
import { baseOf, mergeOrigin, type Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { branchWithProject } from "../../project/committed-settings.ts";
import { branchName, isTeamRef } from "../../protocol/paths.ts";
import { recordsIn } from "../../verify/history.ts";
import { mergeBase } from "../settle/merge-base.ts";

/** HEAD's commit, if the run can land on it. */
export async function requireOnBase(team: Team, snapshot: Snapshot): Promise<string> {
  const { commit: head = "", ref } = await readHead(team.repo);
  const { run } = snapshot.state;
  const commit = baseOf(snapshot);
  const isLooking = isTeamRef(ref) || (await isOnChain(team, snapshot));
  if (!isLooking && (await isAncestor(team.repo, commit, head))) return head;
  const branch = await baseBranchOf(team, snapshot);
  if (!branch)
    throw new TeamError("BASE_GONE", { run, commit, branch: snapshot.run.header.base.branch ?? suggestedBranch(run) });
  if (isLooking || ref !== `refs/heads/${branch}`) throw new TeamError("WRONG_BRANCH", { run, branch });
  throw new TeamError((await isBehind(team, snapshot)) ? "BEHIND_SHARED_BASE" : "BASE_DIVERGED", { run, commit });
}

export const suggestedBranch = (run: string): string => `land-${run.slice(-6)}`;

/** The branch that the run started from or, if that was renamed or deleted, the likeliest to have taken its place. */
export async function baseBranchOf({ repo }: Team, snapshot: Snapshot): Promise<string | undefined> {
  const { branch } = snapshot.run.header.base;
  const places = [`refs/heads/${branch}`, `refs/remotes/*/${branch}`];
  if (branch && (await git(repo, ["for-each-ref", "--count=1", ...places]))) return branch;
  const candidates = (await branchesContaining(repo, baseOf(snapshot))).filter((ref) => !isTeamRef(ref));
  const withProject = await branchWithProject(repo);
  for (const ref of withProject ? [...candidates, `refs/heads/${withProject.branch}`] : candidates) {
    const commit = await readRef(repo, ref);
    // A branch that someone began on one of the run's own commits is no base for it.
    if (commit && !(await recordsIn(repo.objects, await treeOf(repo.objects, commit), snapshot.state.run)))
      return branchName(ref);
  }
  return undefined;
}

/** Whether the base branch never had the commit that the run builds on, as against having dropped it. */
export async function isBehind(team: Team, snapshot: Snapshot): Promise<boolean> {
  const { base, published } = snapshot.run.header;
  const commit = baseOf(snapshot);
  if (commit === base.commit && !published) return false;
  const ref = `refs/heads/${await baseBranchOf(team, snapshot)}`;
  const reflog = await git(team.repo, ["rev-list", "--walk-reflogs", ref, "--"], { accept: [128] });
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
