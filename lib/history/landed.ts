import type { Team } from "../clone/team.ts";
import { isAncestor, treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import { readHead, readRef } from "../git/refs.ts";
import { fileAt, sameEntry } from "../git/trees.ts";
import { TeamError } from "../messages/errors.ts";
import { isTeamRef, runFilePath, runRef } from "../protocol/paths.ts";
import type { Snapshot } from "./snapshot.ts";

/** Whether the run's base branch holds its completed state, or HEAD does by a merge or a squash. */
export async function isLanded(team: Team, snapshot: Snapshot): Promise<boolean> {
  const { repo } = team;
  const { run, state, tree } = snapshot;
  if (state.status !== "complete") return false;
  const path = runFilePath(state.run, "state");
  const completed = await fileAt(repo.objects, tree, path);
  const holds = async (commit?: string): Promise<boolean> =>
    !!commit && sameEntry(completed, await fileAt(repo.objects, await treeOf(repo.objects, commit), path));
  const { branch } = run.header.base;
  if (branch && (await holds(await readRef(repo, `refs/heads/${branch}`)))) return true;
  const head = await readHead(repo);
  return !isTeamRef(head.ref) && (await holds(head.commit)) && !(await isOnChain(team, snapshot));
}

/** Whether HEAD is one of the run's own events, or builds on one: someone is only looking at the run. */
export async function isOnChain({ repo }: Team, { state, tip }: Snapshot): Promise<boolean> {
  const path = runFilePath(state.run, "state");
  const { commit } = await readHead(repo);
  if (!commit || !(await fileAt(repo.objects, await treeOf(repo.objects, commit), path))) return false;
  if (!(await readRef(repo, runRef(state.run)))) return false;
  const args = ["log", "-1", "--no-show-signature", "--first-parent", "--format=%H", commit, "--", `:(top)${path}`];
  return isAncestor(repo, await git(repo, args), tip);
}

export async function requireUnlanded(team: Team, snapshot: Snapshot): Promise<void> {
  if (await isLanded(team, snapshot)) throw new TeamError("RUN_LANDED", { run: snapshot.state.run });
}
