import { TeamError } from "../messages/errors.ts";
import type { Run } from "./graph.ts";
import { describeQuestion, dueQuestion } from "./questions.ts";
import type { RunState } from "./state.ts";

export function requireUnended({ run, status }: RunState): void {
  if (status === "complete") throw new TeamError("RUN_COMPLETE", { run });
  if (status === "cancelled") throw new TeamError("RUN_CANCELLED", { run });
}

/** A question stops the run from the moment it arises, also before its pause is recorded. */
export function requireActive(run: Run, state: RunState): void {
  requireUnended(state);
  const question = state.question ?? dueQuestion(run, state);
  if (question) throw new TeamError("RUN_PAUSED", { run: state.run }, { detail: describeQuestion(question) });
}

export function requireComplete(run: string, status: string): void {
  if (status !== "complete") throw new TeamError(status === "cancelled" ? "RUN_CANCELLED" : "RUN_UNFINISHED", { run });
}
