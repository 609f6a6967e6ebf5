import { join } from "node:path";
import { treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { readHead, readRef, refNames } from "../../git/refs.ts";
import { fileAt, sameEntry } from "../../git/trees.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { isRunId, RUN_REFS, RUNS_FOLDER, runFilePath } from "../../protocol/paths.ts";
import { oneLine } from "../../protocol/text.ts";
import { namesIn, readIfPresent, replaceFile } from "../../system/files.ts";
import type { RunOption, Team } from "../team.ts";
import { localPath } from "./local.ts";
import { loadRun, type Snapshot } from "./snapshot.ts";

const LATEST_RUN = "latest-run";

export async function runBranches({ repo }: Team): Promise<string[]> {
  return (await refNames(repo, RUN_REFS)).filter(isRunId);
}

/** A run's folder reaches the user's checkout only by landing, which spares reading hundreds of old runs. */
export function runsInCheckout({ checkout }: Team): string[] {
  return namesIn(join(checkout, RUNS_FOLDER)).filter(isRunId);
}

/** Whether the run's base branch, or HEAD, holds its completed state. */
export async function isLanded({ repo }: Team, { run, state, tree }: Snapshot): Promise<boolean> {
  if (state.status !== "complete") return false;
  const path = runFilePath(state.run, "state");
  const completed = await fileAt(repo.objects, tree, path);
  const { branch } = run.header.base;
  const head = await readHead(repo);
  const own = head.ref?.startsWith("refs/heads/team/") ? undefined : head.commit;
  for (const commit of new Set([own, branch && (await readRef(repo, `refs/heads/${branch}`))])) {
    if (commit && sameEntry(completed, await fileAt(repo.objects, await treeOf(repo.objects, commit), path)))
      return true;
  }
  return false;
}

/** Runs that are neither landed nor cancelled. */
export async function unlandedRuns(team: Team, branches?: string[]): Promise<Snapshot[]> {
  const landed = new Set(runsInCheckout(team));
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
  await (await import("../shared/follow.ts")).refresh(team, id, known, remote);
}

/** Asks no remote. Among several runs it never guesses. */
export async function chooseRun(team: Team, { run }: RunOption): Promise<string> {
  if (run) return run.trim().replace(/^(team\/run\/)?(RUN-)?/i, "RUN-");
  if (team.attempt) return team.attempt.run;
  const branches = await runBranches(team);
  if (branches.length === 1) return branches[0] as string;
  const [only, ...others] =
    branches.length > 0
      ? await unlandedRuns(team, branches)
      : await (await import("../shared/link.ts")).trackedRuns(team);
  if (!only) return latestRun(team, branches);
  if (others.length === 0) return only.state.run;
  const detail = [only, ...others]
    .map(({ state, run }) => `${state.run}  ${state.status}  ${oneLine(run.plan.goal, 60)}`)
    .join("\n");
  throw new TeamError("SEVERAL_RUNS", { run: only.state.run }, { detail });
}

async function latestRun(team: Team, branches: string[]): Promise<string> {
  const { repo } = team;
  const noted = readIfPresent(localPath(repo, LATEST_RUN));
  if (noted && branches.includes(noted)) return noted;
  await (await import("../../project/config.ts")).requireOwnProject(repo, team.checkout);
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
