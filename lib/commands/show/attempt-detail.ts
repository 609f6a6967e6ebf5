import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { logPath } from "../../clone/command-output.ts";
import type { Team } from "../../clone/team.ts";
import type { AttemptRecord, Issue } from "../../generated/types.ts";
import { git } from "../../git/process.ts";
import { textAt } from "../../git/trees.ts";
import { loadRun, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { taskOf } from "../../protocol/graph.ts";
import { type AttemptId, resultPath, sheetPath } from "../../protocol/paths.ts";
import { recordOf } from "../../protocol/state.ts";
import { ifPresent } from "../../system/files.ts";
import { diff, patchOf } from "./diff.ts";

const LOG_TAIL_BYTES = 128 * 1024;

export type AttemptOptions = AttemptId & { run: string };

export interface AttemptDetail {
  acceptance: string[];
  /** What the task's open or next attempt must fix. */
  feedback: Issue[];
  /** Absent while the attempt is open, and if rework stopped it. */
  record?: AttemptRecord;
  sheet?: string;
}

export interface LogTail {
  text: string;
  /** Where the whole log is, if `text` is only its end. */
  file?: string;
}

/** Asks no remote, since a live log is read again and again. Attempt 0 stands for a task that has not begun. */
async function openAttempt(team: Team, options: AttemptOptions): Promise<Snapshot> {
  const snapshot = await loadRun(team, options.run);
  const { task, attempt } = options;
  if (attempt > recordOf(snapshot.state, taskOf(snapshot.run, task).id).attempt)
    throw new TeamError("UNKNOWN_ATTEMPT", { task, attempt, run: snapshot.state.run });
  return snapshot;
}

export async function attemptDetail(team: Team, options: AttemptOptions): Promise<AttemptDetail> {
  const { objects } = team.repo;
  const snapshot = await openAttempt(team, options);
  const { run, state, tree } = snapshot;
  return {
    acceptance: taskOf(run, options.task).acceptance ?? [],
    feedback: recordOf(state, options.task).feedback ?? [],
    record: await readRecord(objects, snapshot, options),
    sheet: await textAt(objects, tree, sheetPath(run.header, options)),
  };
}

/** The end of what the attempt's agent has printed on this machine. */
export async function attemptLog(team: Team, options: AttemptOptions): Promise<LogTail> {
  const path = logPath(team.repo, (await openAttempt(team, options)).state.run, options);
  const descriptor = ifPresent(() => openSync(path, "r"));
  if (descriptor === undefined) return { text: "" };
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, LOG_TAIL_BYTES));
    readSync(descriptor, tail, { position: size - tail.length });
    const text = stripVTControlCharacters(tail.toString()).replace(/\r+\n?/g, "\n");
    if (size === tail.length) return { text };
    return { text: text.slice(text.indexOf("\n") + 1), file: relative(team.checkout, path) };
  } finally {
    closeSync(descriptor);
  }
}

/** How the files that a task wrote, or those that it judged, differ from its last attempt with a result. */
export async function changeSinceLastAttempt(team: Team, options: AttemptOptions): Promise<string> {
  const snapshot = await openAttempt(team, options);
  const { task, attempt } = options;
  const isWork = taskOf(snapshot.run, task).kind === "work";
  const pathsOf = (record?: Pick<AttemptRecord, "files" | "pins">): string[] =>
    ((isWork ? record?.files : record?.pins) ?? []).map(({ path }) => path);
  const commitOf = async (id: AttemptId): Promise<string> => {
    const path = resultPath(snapshot.run.header, id);
    const commit = await git(team.repo, ["--literal-pathspecs", "rev-list", "-1", snapshot.tip, "--", path]);
    // A verdict's own commit may withdraw what it judged, so its parent holds what was seen.
    return isWork ? commit : `${commit}^`;
  };
  const own = await readRecord(team.repo.objects, snapshot, options);
  if (!own && isWork) return (await diff(team, options)).patch;
  for (let earlier = attempt - 1; earlier > 0; earlier--) {
    const before = await readRecord(team.repo.objects, snapshot, { task, attempt: earlier });
    if (!before || (isWork && before.outcome !== "done")) continue;
    const paths = new Set([...pathsOf(before), ...pathsOf(own ?? recordOf(snapshot.state, task).open)]);
    return patchOf(team, await commitOf(before), own ? await commitOf(own) : snapshot.tip, [...paths]);
  }
  return isWork ? (await diff(team, options)).patch : "";
}
