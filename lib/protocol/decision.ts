import type { AttemptRecord, FileVersion, OpenAttempt, RunEvent } from "../generated/types.ts";
import { type Run, roleOf, type Task } from "./graph.ts";
import type { AttemptId } from "./paths.ts";
import { type RunState, recordOf } from "./state.ts";

/** What one event comes to. */
export interface Decision {
  run: Run;
  state: RunState;
  /** The file that the event adds to results/. */
  record?: AttemptRecord;
  /** Paths that go back to an earlier version, because the work that changed them was withdrawn. */
  restores: Map<string, FileVersion>;
  /** Attempts in flight that the event ended. */
  cancelled: (AttemptId & { handoff: string })[];
  /** Tasks whose results no longer stand. */
  superseded: string[];
  /** Tasks that were sent back with issues. */
  reworked: string[];
  /** The handoff is of a task that has delivered files before. */
  isRework?: boolean;
}

/** A decision in the making; its state is a copy that may be changed. */
export type Draft = Decision;

/** The part of a results/ file that every way of ending an attempt has. */
export function closingRecord(
  run: Run,
  state: RunState,
  task: Task,
  event: RunEvent,
): Omit<AttemptRecord, "outcome" | "summary"> {
  const { attempt, open, allowed = open?.allowed } = recordOf(state, task.id);
  const { handoff, by, host, time, pins } = open as OpenAttempt;
  return {
    project: run.header.project,
    run: run.header.id,
    task: task.id,
    attempt,
    handoff,
    role: roleOf(run, task)?.name,
    by: task.kind === "gate" ? event.by : by,
    host,
    startedAt: time,
    endedAt: event.time,
    pins,
    allowed,
  };
}
