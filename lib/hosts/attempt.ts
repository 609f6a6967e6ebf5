import { readFileSync } from "node:fs";
import { withoutRepository } from "../git/process.ts";
import { hasCode, TeamError } from "../messages/errors.ts";
import { limitsOf } from "../project/config.ts";
import { roleOf, taskOf } from "../protocol/graph.ts";
import type { Claim, RecordedClaim } from "../runs/claim.ts";
import { pauseWith } from "../runs/control.ts";
import { type Finished, finishAttempt } from "../runs/finish.ts";
import { type LocalAttempt, logPath, saveAttempt } from "../runs/local.ts";
import { releaseAttempt } from "../runs/release.ts";
import { readSubmission } from "../runs/submission.ts";
import type { Team } from "../runs/team.ts";
import type { Assignment, DispatchContext } from "./assignment.ts";

/** How a dispatched attempt ended. Only `finished` delivered anything. */
export type AttemptEnd =
  { kind: "finished"; finished: Finished } | { kind: "stopped" | "failed" | "refused" | "outdated"; reason: string };

export interface AttemptWatch {
  /** Stops the agent: the run was paused or interrupted, or the attempt has ended. */
  signal: AbortSignal;
  onOutput(text: string): void;
  onFinishing(): void;
}

/** Runs an agent on a claim, and hands off its work, releases it, or pauses the run. */
export async function runAttempt(
  context: DispatchContext,
  { host }: Assignment,
  { snapshot, attempt }: RecordedClaim,
  claim: Claim,
  watch: AttemptWatch,
): Promise<AttemptEnd> {
  const { team, project, options } = context;
  const { run } = snapshot;
  const task = taskOf(run, attempt.task);
  const env = {
    ...withoutRepository(team.repo.env),
    TEAM_RUN: claim.run,
    TEAM_TASK: claim.task,
    TEAM_ATTEMPT: String(claim.attempt),
    TEAM_HANDOFF: claim.sheet,
    TEAM_RESULT: claim.result,
    TEAM_ARTIFACTS: run.header.artifacts,
  };
  const { failure, usage } = await host.run({
    task,
    role: roleOf(run, task),
    claim,
    prompt: readFileSync(claim.sheet, "utf8"),
    program: {
      cwd: claim.worktree as string,
      env,
      timeoutSeconds: task.timeout ?? options.timeout ?? limitsOf(project).timeout,
      signal: watch.signal,
      log: logPath(team.repo, claim.run, attempt),
      onStart: (agent) => saveAttempt(team.repo, attempt, { agent }),
      onOutput: watch.onOutput,
    },
  });
  saveAttempt(team.repo, attempt, { agent: undefined, usage });
  if (failure && watch.signal.aborted) return stopAttempt(team, attempt);
  // A verdict that holds the work back counts whatever the exit code; one that lets it on does not.
  const verdict = failure && (await readSubmission(claim.result, task)).result.verdict;
  if (failure && verdict !== "blocked" && verdict !== "rework") {
    await pauseWith(team, claim.run, { reason: "agent", task: task.id, text: failure });
    await releaseAttempt(team, attempt, { reason: failure, usage });
    return { kind: "failed", reason: failure };
  }
  saveAttempt(team.repo, attempt, { phase: "submitted" });
  watch.onFinishing();
  const end = await finishSubmitted(team, attempt);
  if (end.kind === "refused") await pauseWith(team, claim.run, { reason: "agent", task: task.id, text: end.reason });
  return end;
}

/** The next attempt goes on from this one's files. */
export async function stopAttempt(team: Team, attempt: LocalAttempt): Promise<AttemptEnd> {
  const reason = "Its agent was stopped before it finished.";
  await releaseAttempt(team, attempt, { reason, carryOver: true, usage: attempt.usage });
  return { kind: "stopped", reason };
}

/** Hands off what an agent left. A refused attempt stays open, so that a person can mend it or widen its scope. */
export async function finishSubmitted(team: Team, attempt: LocalAttempt): Promise<AttemptEnd> {
  try {
    return { kind: "finished", finished: await finishAttempt(team, attempt, { usage: attempt.usage }) };
  } catch (error) {
    if (!(error instanceof TeamError)) throw error;
    // While paused or interrupted it stays submitted, and the next dispatch finishes it.
    if (hasCode(error, "RUN_PAUSED", "INTERRUPTED", "ATTEMPT_ENDED", "NOT_CLAIMED", "TOKEN_REFUSED", "RUN_CANCELLED")) {
      return { kind: "stopped", reason: error.message };
    }
    if (!hasCode(error, "HANDOFF_REFUSED", "PATH_CLASH", "WORKTREE_MISSING")) throw error;
    // Paths of this machine stay out of the record.
    const reason = `${error.message}\n${error.detail}`.replaceAll(`${attempt.worktree}/`, "").trim();
    if (!error.problems.some(({ code }) => code === "PIN_CHANGED")) return { kind: "refused", reason };
    await releaseAttempt(team, attempt, { reason, carryOver: true, usage: attempt.usage });
    return { kind: "outdated", reason };
  }
}
