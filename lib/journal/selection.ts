import { join } from "node:path";
import { localPath } from "../clone/local.ts";
import type { RunOption, Team } from "../clone/team.ts";
import { isAncestor, readCommit, treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import { readHead, readRef, refNames } from "../git/refs.ts";
import { fileAt, sameEntry } from "../git/trees.ts";
import { loadRun, type Snapshot } from "../history/snapshot.ts";
import { hasCode, TeamError } from "../messages/errors.ts";
import { isRunId, isTeamRef, RUN_REFS, RUNS_FOLDER, runFilePath, runRef } from "../protocol/paths.ts";
import { oneLine } from "../protocol/text.ts";
import { namesIn, readIfPresent, replaceFile } from "../system/files.ts";

const LATEST_RUN = "latest-run";

export async function runBranches({ repo }: Team): Promise<string[]> {
  return (await refNames(repo, RUN_REFS)).filter(isRunId);
}

/** The landed runs, and the one on whose chain HEAD may be. Listing them spares reading hundreds of old runs. */
export function runsInCheckout({ checkout }: Team): string[] {
  return namesIn(join(checkout, RUNS_FOLDER)).filter(isRunId);
}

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

/** Runs that are neither landed nor cancelled. */
export async function unlandedRuns(team: Team, branches?: string[]): Promise<Snapshot[]> {
  const { ref, commit } = await readHead(team.repo);
  const mayBeOnChain =
    !ref || !commit || isTeamRef(ref) || /^Team-Event: /m.test((await readCommit(team.repo.objects, commit)).message);
  const landed = new Set(mayBeOnChain ? [] : runsInCheckout(team));
  const found: Snapshot[] = [];
  for (const id of (branches ?? (await runBranches(team))).filter((each) => !landed.has(each))) {
    const snapshot = await loadRun(team, id);
    if (snapshot.state.status !== "cancelled" && !(await isLanded(team, snapshot))) found.push(snapshot);
  }
  return found;
}

export function noteLatestRun({ repo }: Team, id: string): void {
  replaceFile(localPath(repo, LATEST_RUN), id);
}

/** The run that a command is about, brought up to date if it is shared. */
export async function selectRun(team: Team, options: RunOption): Promise<string> {
  const id = await chooseRun(team, options);
  // A dispatcher follows the remote itself, and its agents may have no network.
  if (!team.patient && !team.attempt?.dispatched) await catchUp(team, id);
  return id;
}

/** Fetches a run that is shared, or that this clone lacks. */
export async function catchUp(team: Team, id: string, remote?: string): Promise<void> {
  let known: Snapshot | undefined;
  try {
    known = await loadRun(team, id);
  } catch (error) {
    // Whoever reads the run next reports why it cannot be read.
    if (!isRunId(id) || !hasCode(error, "UNKNOWN_RUN")) return;
  }
  if (known && (!known.run.header.published || (await isLanded(team, known)))) return;
  await (await import("./remote/follow.ts")).refresh(team, id, known, remote);
}

/** Asks no remote. Among several runs it never guesses. */
export async function chooseRun(team: Team, { run }: RunOption): Promise<string> {
  if (run) return run.trim().replace(/^(team\/run\/)?(RUN-)?/i, "RUN-");
  if (team.attempt) return team.attempt.run;
  const branches = await runBranches(team);
  const [first] = branches;
  // A cancelled run keeps its branch, and may be older than a landed one that has lost its own.
  if (first && branches.length === 1 && !(await isCancelled(team, first))) return first;
  const [only, ...others] =
    branches.length > 0
      ? await unlandedRuns(team, branches)
      : await (await import("./remote/link.ts")).trackedRuns(team);
  if (!only) return latestRun(team, branches);
  if (others.length === 0) return only.state.run;
  const detail = [only, ...others]
    .map(({ state, run }) => `${state.run}  ${state.status}  ${oneLine(run.plan.goal, 60)}`)
    .join("\n");
  throw new TeamError("SEVERAL_RUNS", { run: only.state.run }, { detail });
}

/** Whoever reads the run next reports why it cannot be read. */
function isCancelled(team: Team, id: string): Promise<boolean> {
  return loadRun(team, id).then(
    ({ state }) => state.status === "cancelled",
    () => false,
  );
}

export async function requireUnlanded(team: Team, snapshot: Snapshot): Promise<void> {
  if (await isLanded(team, snapshot)) throw new TeamError("RUN_LANDED", { run: snapshot.state.run });
}

async function latestRun(team: Team, branches: string[]): Promise<string> {
  const { repo } = team;
  const noted = readIfPresent(localPath(repo, LATEST_RUN));
  if (noted && (branches.includes(noted) || (branches.length > 0 && runsInCheckout(team).includes(noted))))
    return noted;
  await (await import("../project/config.ts")).requireOwnProject(repo, team.checkout);
  const newestBranch = ["for-each-ref", "--count=1", "--sort=-committerdate", "--format=%(refname)", RUN_REFS];
  const newestLanded = [
    "log",
    "-1",
    "--no-show-signature",
    "--first-parent",
    "--name-only",
    "--format=",
    "HEAD",
    "--",
    RUNS_FOLDER,
  ];
  const id = /RUN-[0-9a-f]+/.exec(
    await git(repo, branches.length > 0 ? newestBranch : newestLanded, { accept: [128] }),
  )?.[0];
  if (!id) throw new TeamError("NO_RUN", {});
  return id;
}

export async function openRun(team: Team, options: RunOption): Promise<Snapshot> {
  return loadRun(team, await selectRun(team, options));
}
