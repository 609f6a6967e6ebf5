import type { Question } from "../generated/types.ts";
import type { Repository } from "../git/repository.ts";
import type { AttemptId } from "../protocol/paths.ts";
import type { RunState } from "../protocol/state.ts";
import { recordOf } from "../protocol/state.ts";
import { readIfPresent, replaceFile } from "../system/files.ts";
import { localPath } from "./local.ts";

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
