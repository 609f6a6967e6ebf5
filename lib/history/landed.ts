import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import { isAncestor, treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import { readHead, readRef, refNames } from "../git/refs.ts";
import { fileAt, sameEntry } from "../git/trees.ts";
import { TeamError } from "../messages/errors.ts";
import { isTeamRef, landedPath, runFilePath, runRef } from "../protocol/paths.ts";
import { readIfPresent } from "../system/files.ts";
import { lastHolder } from "./past-runs.ts";
import { baseOf, type Snapshot } from "./snapshot.ts";

/** What became of a complete run. */
export interface Landing {
  /** The branch held the run, and holds it no more. */
  isReverted: boolean;
  /** Set when only this remote's branch has it, as after a pull request and a fetch. */
  remote?: string;
}

/** Looks at the run's base branch, at HEAD, and at what was last fetched of that branch. */
export async function landingOf(team: Team, snapshot: Snapshot): Promise<Landing | undefined> {
  const { repo } = team;
  const { run, state } = snapshot;
  if (state.status !== "complete") return undefined;
  const { branch } = run.header.base;
  const head = await readHead(repo);
  const base = branch && (await readRef(repo, `refs/heads/${branch}`));
  const onBase = await landingIn(team, snapshot, base);
  if (onBase) return onBase;
  const isLooking = isTeamRef(head.ref) || head.ref === `refs/heads/${pullRequestBranch(team, state.run)}`;
  const inHead = !isLooking && head.commit !== base && (await landingIn(team, snapshot, head.commit));
  if (inHead && !(await isOnChain(team, snapshot))) return inHead;
  const remotes = branch ? (await refNames(repo, "refs/remotes/")).map((name) => name.replace(/\/.*/, "")) : [];
  for (const remote of new Set(remotes)) {
    const commit = await readRef(repo, `refs/remotes/${remote}/${branch}`);
    const landing = commit !== base && (await landingIn(team, snapshot, commit));
    if (landing) return { ...landing, remote };
  }
  return undefined;
}

/** True also once the landing has been reverted: such a run is over, too. */
export async function isLanded(team: Team, snapshot: Snapshot): Promise<boolean> {
  return (await landingOf(team, snapshot)) !== undefined;
}

export async function landingIn({ repo }: Team, snapshot: Snapshot, commit?: string): Promise<Landing | undefined> {
  const { objects } = repo;
  if (!commit || commit === baseOf(snapshot)) return undefined;
  const [record, state] = [landedPath(snapshot.state.run), runFilePath(snapshot.state.run, "state")];
  const completed = await fileAt(objects, snapshot.tree, state);
  // A run of the first rules, and a run branch that was merged by hand, bring their folder in place of a record.
  const holds = async (each: string): Promise<boolean> => {
    const tree = await treeOf(objects, each);
    if (await fileAt(objects, tree, record)) return true;
    return completed !== undefined && sameEntry(completed, await fileAt(objects, tree, state));
  };
  if (await holds(commit)) return { isReverted: false };
  const earlier = await lastHolder(repo, [record, state], [commit, `^${snapshot.run.header.base.commit}`]);
  return earlier && (await holds(earlier)) ? { isReverted: true } : undefined;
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
  const landing = await landingOf(team, snapshot);
  if (landing) throw new TeamError(landing.isReverted ? "RUN_REVERTED" : "RUN_LANDED", { run: snapshot.state.run });
}

export function pullRequestNote({ repo }: Team, run: string): string {
  return localPath(repo, "runs", run, "pull-request-branch");
}

/** The ordinary branch that this clone last pushed for the run. */
export function pullRequestBranch(team: Team, run: string): string | undefined {
  return readIfPresent(pullRequestNote(team, run));
}
