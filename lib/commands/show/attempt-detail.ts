import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { logPath } from "../../clone/command-output.ts";
import type { Team } from "../../clone/team.ts";
import type { AttemptRecord, Issue } from "../../generated/types.ts";
import { textAt } from "../../git/trees.ts";
import { loadRun, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { inReadersLanguage } from "../../messages/recorded.ts";
import { taskOf } from "../../protocol/graph.ts";
import { type AttemptId, sheetPath } from "../../protocol/paths.ts";
import { recordOf } from "../../protocol/state.ts";
import { ifPresent } from "../../system/files.ts";
import type { LogEntry } from "./log.ts";
import { Past } from "./past.ts";

const LOG_TAIL_BYTES = 128 * 1024;

export type AttemptOptions = AttemptId & { run: string };

export interface AttemptDetail {
  acceptance: string[];
  /** What this attempt was given to fix. */
  feedback: Issue[];
  /** The reviews and answers that raised those issues. */
  sentBack: Objection[];
  /** For the task's last attempt: what has been raised against it since, for the next one to fix. */
  objections: Objection[];
  /** Absent while the attempt is open, and if rework stopped it. */
  record?: AttemptRecord;
  sheet?: string;
  /** The event that ended an attempt which has no record. */
  stoppedBy?: Pick<LogEntry, "event" | "task" | "time">;
  /** This clone lacks the run's events, so it cannot tell `feedback`, `sentBack` and `stoppedBy`. */
  isHistoryMissing?: boolean;
}

type Objection = Pick<AttemptRecord, "task" | "attempt" | "role" | "by" | "outcome" | "summary"> & { issues: Issue[] };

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
  const { attempt: latest, open, feedback: outstanding = [] } = recordOf(state, options.task);
  const record = await readRecord(objects, snapshot, options);
  const isOpen = options.attempt === latest && open !== undefined;
  const known = {
    acceptance: taskOf(run, options.task).acceptance ?? [],
    record: record?.outcome === "released" ? { ...record, summary: inReadersLanguage(record.summary) } : record,
    sheet: await textAt(objects, tree, sheetPath(run.header, options)),
  };
  const past = new Past(team, snapshot);
  try {
    const then = isOpen || options.attempt === 0 ? snapshot : await past.opening(options);
    const { feedback = [] } = recordOf(then.state, options.task);
    const later =
      options.attempt === latest ? outstanding.filter(({ id }) => !feedback.some((each) => each.id === id)) : [];
    const stopper = then === snapshot || record ? undefined : (await past.stopping(options)).by;
    return {
      ...known,
      feedback,
      sentBack: await raisersOf(team, snapshot, feedback),
      objections: await raisersOf(team, snapshot, later),
      stoppedBy: stopper && { event: stopper.event, task: stopper.task, time: stopper.time },
    };
  } catch (error) {
    if (!hasCode(error, "HISTORY_MISSING")) throw error;
    return { ...known, feedback: [], sentBack: [], objections: [], isHistoryMissing: true };
  }
}

/** An issue's id names the attempt that raised it. One that a failed check or a person's answer raised has no record. */
async function raisersOf({ repo }: Team, snapshot: Snapshot, issues: Issue[]): Promise<Objection[]> {
  const found = new Map<string, Objection>();
  for (const issue of issues) {
    const [raiser = "", name, number] = /^ISSUE-(.+)-(\d+)(?=\.\d+$)/.exec(issue.id) ?? [];
    const id = [`TASK-${name}`, name].find((each) => snapshot.state.tasks.has(each ?? ""));
    const record = id ? await readRecord(repo.objects, snapshot, { task: id, attempt: Number(number) }) : undefined;
    if (!record?.issues?.some((each) => each.id === issue.id)) continue;
    const { task, attempt, role, by, outcome, summary } = record;
    found.set(raiser, {
      task,
      attempt,
      role,
      by,
      outcome,
      summary,
      issues: [...(found.get(raiser)?.issues ?? []), issue],
    });
  }
  return [...found.values()];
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
