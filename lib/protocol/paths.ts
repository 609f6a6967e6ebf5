import type { RunHeader } from "../generated/types.ts";
import { TeamError } from "../messages/errors.ts";

export const FORMAT_VERSION = 1;

export const STATE_FOLDER = ".team-orchestrator";
export const PROJECT_FILE = `${STATE_FOLDER}/project.json`;
export const RUNS_FOLDER = `${STATE_FOLDER}/runs`;
export const LANDED_FOLDER = `${STATE_FOLDER}/landed`;
export const RUN_REFS = "refs/heads/team/run/";
const WORK_REFS = "refs/heads/team/work/";

/** Past this many tasks, one folder of sheets or results would be costly to rewrite at each event. */
export const SHARD_ABOVE = 200;

export type RunFile = "run" | "plan" | "state" | "event";

export interface AttemptId {
  task: string;
  attempt: number;
}

export function runIdsIn(text: string): string[] {
  return text.match(/RUN-[0-9a-f]{12}/g) ?? [];
}

export function isRunId(text: string): boolean {
  return runIdsIn(text)[0] === text;
}

/** The branch of a run or of an attempt. Any other under `team/` is the user's own. */
export function isTeamRef(ref = ""): boolean {
  return [RUN_REFS, WORK_REFS].some((prefix) => ref.startsWith(`${prefix}RUN-`));
}

export function runRef(run: string): string {
  return RUN_REFS + run;
}

/** What the remote of a shared run last showed, whether or not that was followed. */
export function fetchedRef(run: string): string {
  return `refs/team/fetched/${run}`;
}

export function workRef(run: string, { task, attempt }: AttemptId): string {
  return `${WORK_REFS}${run}/${task}.${attempt}`;
}

export function branchName(ref: string): string {
  return ref.replace(/^refs\/heads\//, "");
}

export function runFolder(run: string): string {
  return `${RUNS_FOLDER}/${run}`;
}

/** The one file that a landing leaves on the branch. */
export function landedPath(run: string): string {
  return `${LANDED_FOLDER}/${run}.json`;
}

export function runFilePath(run: string, file: RunFile): string {
  return `${runFolder(run)}/${file}.json`;
}

export function sheetPath(header: RunHeader, id: AttemptId): string {
  return `${runFolder(header.id)}/handoffs/${attemptName(header, id)}.md`;
}

export function resultPath(header: RunHeader, id: AttemptId): string {
  return `${runFolder(header.id)}/results/${attemptName(header, id)}.json`;
}

function attemptName({ sharded }: RunHeader, { task, attempt }: AttemptId): string {
  const shard = Buffer.from(task).reduce((sum, byte) => (sum * 31 + byte) % 251, 0);
  return `${sharded ? `${shard.toString(16).padStart(2, "0")}/` : ""}${task}.${attempt}`;
}

/** How every JSON file but state.json is stored. */
export function storedJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function requireKnownFormat(...versions: (number | undefined)[]): void {
  const needed = versions.find((version) => version !== undefined && version > FORMAT_VERSION);
  if (needed) throw new TeamError("NEWER_FORMAT", { needed, known: FORMAT_VERSION });
}
