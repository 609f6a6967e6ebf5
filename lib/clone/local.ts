import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Question, Usage } from "../generated/types.ts";
import type { Repository } from "../git/repository.ts";
import type { AttemptId } from "../protocol/paths.ts";
import { type RunState, recordOf } from "../protocol/state.ts";
import { namesIn, readIfPresent, replaceFile } from "../system/files.ts";
import { isRunning, type ProcessId } from "../system/processes.ts";

/** In a worktree's git directory: the run and handoff of the attempt that it serves. */
export const ATTEMPT_MARKER = "team-attempt";

/** What only this machine knows of an attempt. It is never committed. */
export interface LocalAttempt extends AttemptId {
  run: string;
  handoff: string;
  token: string;
  checkout: string;
  /** `claiming` until its claimant has been told; `submitted` once its agent has ended. */
  phase: "claiming" | "open" | "submitted" | "handed-off";
  /** Its claimant may have died before it printed the claim. */
  unanswered?: boolean;
  /** The process that claimed it. */
  holder: ProcessId;
  /** The holder is a dispatcher, which finishes the attempt itself. */
  dispatched?: boolean;
  agent?: ProcessId;
  usage?: Usage;
  /** The claim's commit, from which the worktree starts. */
  commit?: string;
  worktree?: string;
  /** Files from the copy list. They are never committed. */
  copied?: string[];
  /** What set-up and checks left behind, as path and blob. Until that changes, it is nobody's work. */
  litter?: [path: string, oid: string | null, by: "setup" | "check"][];
  /** What git could not take in straight after the set-up, which is nobody's work either. */
  setupFailure?: string;
  /** The later attempt that went on from all of this one's saved work, and the commit that held it. */
  carriedInto?: { attempt: number; from: string };
  /** The worktree's files and HEAD when it was handed off. */
  delivered?: { tree: string; head?: string };
}

export function isOpen(
  { state }: { state: RunState },
  { task, handoff }: Pick<LocalAttempt, "task" | "handoff">,
): boolean {
  return recordOf(state, task).open?.handoff === handoff;
}

export function localPath({ commonDir }: Repository, ...segments: string[]): string {
  return join(commonDir, "team", ...segments);
}

export function logPath(repo: Repository, run: string, { task, attempt }: AttemptId): string {
  return localPath(repo, "runs", run, "logs", `${task}.${attempt}.log`);
}

/** What a failed command printed. It may hold secrets and this machine's paths, so no record has it. */
export function outputPath(repo: Repository, run: string, { task, attempt }: AttemptId): string {
  return localPath(repo, "runs", run, "output", `${task}.${attempt}.txt`);
}

export function keepOutput(repo: Repository, run: string, id: AttemptId, output: string): void {
  replaceFile(outputPath(repo, run, id), output, 0o600);
}

/** Whose output explains a question: the task's last attempt, or the checks on the files as they stand. */
export function sourceOf(state: RunState, { task }: Question): AttemptId {
  return task ? { task, attempt: recordOf(state, task).attempt } : { task: "(checks)", attempt: state.changedAt };
}

export function outputBehind(repo: Repository, state: RunState, question: Question): string | undefined {
  const hasOutput = question.reason === "agent" || question.reason === "checks-failed";
  return hasOutput ? readIfPresent(outputPath(repo, state.run, sourceOf(state, question))) : undefined;
}

/** A question as it is shown on this machine, with the output that its record leaves out. */
export function withOutput(repo: Repository, state: RunState, question: Question | undefined): Question | undefined {
  const output = question && outputBehind(repo, state, question);
  return output ? { ...question, text: output } : question;
}

function attemptPath(repo: Repository, run: string, handoff: string): string {
  return localPath(repo, "runs", run, "attempts", `${handoff}.json`);
}

export function readAttempt(repo: Repository, run: string, handoff: string): LocalAttempt | undefined {
  const text = readIfPresent(attemptPath(repo, run, handoff));
  return text ? JSON.parse(text) : undefined;
}

/** Changes the given attempt too, so that its holder's copy stays current. */
export function saveAttempt(repo: Repository, attempt: LocalAttempt, patch: Partial<LocalAttempt> = {}): void {
  Object.assign(attempt, patch);
  replaceFile(attemptPath(repo, attempt.run, attempt.handoff), JSON.stringify(attempt), 0o600);
}

/** Whether its holder died midway. The record is read again, since a holder that has just succeeded is dead too. */
export function wasCutShort(
  repo: Repository,
  attempt: LocalAttempt,
  isMidway: (now: LocalAttempt) => unknown,
): boolean {
  if (!isMidway(attempt) || isRunning(attempt.holder)) return false;
  const now = readAttempt(repo, attempt.run, attempt.handoff);
  return Boolean(now && isMidway(now) && now.holder.pid === attempt.holder.pid);
}

export function forgetAttempt(repo: Repository, { run, handoff }: LocalAttempt): void {
  rmSync(attemptPath(repo, run, handoff), { force: true });
}

export function localRuns(repo: Repository): string[] {
  return namesIn(localPath(repo, "runs"));
}

export function localAttempts(repo: Repository, run: string): LocalAttempt[] {
  return namesIn(localPath(repo, "runs", run, "attempts"))
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readAttempt(repo, run, name.slice(0, -".json".length)) ?? []);
}

export function attemptIn(repo: Repository): LocalAttempt | undefined {
  const [run, handoff] = readIfPresent(join(repo.gitDir, ATTEMPT_MARKER))?.trim().split(" ") ?? [];
  return run && handoff ? readAttempt(repo, run, handoff) : undefined;
}
