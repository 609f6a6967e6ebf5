import { localPath } from "../clone/local.ts";
import type { RunOption, Team } from "../clone/team.ts";
import { git } from "../git/process.ts";
import { isLanded } from "../history/landed.ts";
import { runBranches, runsInCheckout, unlandedRuns } from "../history/run-list.ts";
import { loadRun, type Snapshot } from "../history/snapshot.ts";
import { hasCode, TeamError } from "../messages/errors.ts";
import { isRunId, LANDED_FOLDER, RUN_REFS, RUNS_FOLDER, runIdsIn } from "../protocol/paths.ts";
import { oneLine } from "../protocol/text.ts";
import { readIfPresent, replaceFile } from "../system/files.ts";

const LATEST_RUN = "latest-run";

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

const chosen = new WeakMap<Team["repo"], string>();

/** The run that was last chosen without being named, which spares choosing again. */
export function runChosenUnnamed({ repo }: Team): string | undefined {
  return chosen.get(repo);
}

/** Asks no remote. Among several runs it never guesses. */
export async function chooseRun(team: Team, options: RunOption): Promise<string> {
  const id = await findRun(team, options);
  if (!options.run) chosen.set(team.repo, id);
  return id;
}

/** Any start of an id will do, if only one run has it. Whoever reads the run next reports one that is unknown. */
async function runNamed(team: Team, typed: string): Promise<string> {
  const name = typed.trim().replace(/^(team\/run\/)?(RUN-)?/i, "");
  const start = `RUN-${/^[0-9a-f]+$/i.test(name) ? name.toLowerCase() : name}`;
  if (!name || isRunId(start)) return start;
  const { trackedRuns } = await import("./remote/link.ts");
  const shared = (await trackedRuns(team)).map(({ state }) => state.run);
  const known = new Set([...(await runBranches(team)), ...runsInCheckout(team), ...shared]);
  const [only = start, ...others] = [...known].filter((id) => id.startsWith(start));
  if (others.length === 0) return only;
  throw new TeamError("AMBIGUOUS_RUN", { start: typed.trim() }, { detail: [only, ...others].join("\n") });
}

async function findRun(team: Team, { run }: RunOption): Promise<string> {
  if (run) return runNamed(team, run);
  if (team.attempt) return team.attempt.run;
  if (team.trying) return team.trying;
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

async function latestRun(team: Team, branches: string[]): Promise<string> {
  const { repo } = team;
  const noted = readIfPresent(localPath(repo, LATEST_RUN));
  if (noted && (branches.includes(noted) || (branches.length > 0 && runsInCheckout(team).includes(noted))))
    return noted;
  if (branches.length === 0) await (await import("../project/config.ts")).requireOwnProject(repo, team.checkout);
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
    LANDED_FOLDER,
    RUNS_FOLDER,
  ];
  const [id] = runIdsIn(await git(repo, branches.length > 0 ? newestBranch : newestLanded, { accept: [128] }));
  if (!id) throw new TeamError("NO_RUN", {});
  return id;
}

export async function openRun(team: Team, options: RunOption): Promise<Snapshot> {
  return loadRun(team, await selectRun(team, options));
}
