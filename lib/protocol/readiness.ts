import { say } from "../messages/catalogue.ts";
import { type Run, type Task, taskOf } from "./graph.ts";
import { progressOf, type Standing, standingIn, type Wait } from "./progress.ts";
import { dueQuestion, isAtLastStep } from "./questions.ts";
import { shapesCollide, turnShapes, writablePatterns } from "./scope.ts";
import { claimedRecords, type RunState } from "./state.ts";

export type TaskState = "pending" | "ready" | "claimed" | "waiting" | "done" | "skipped";
export type RunPhase = "active" | "waiting" | "paused" | "complete" | "cancelled";

export interface Readiness {
  state: TaskState;
  wait?: Wait;
  stale?: string[];
}

/** Prepares what all tasks share, so that asking about each of them stays cheap. */
export function readinessIn(run: Run, state: RunState): (task: Task) => Readiness {
  const { standings } = progressOf(run, state);
  return readinessBy(run, state, (task) => standings.get(task.id) as Standing);
}

/** For one task alone. */
export function readinessOf(run: Run, state: RunState, task: Task): Readiness {
  return readinessBy(run, state, (each) => standingIn(run, state, each))(task);
}

function readinessBy(run: Run, state: RunState, standingOf: (task: Task) => Standing): (task: Task) => Readiness {
  const hasEnded = state.status === "complete" || state.status === "cancelled";
  const isPaused = (state.question ?? dueQuestion(run, state)) !== undefined;
  const inFlight = claimedRecords(state).map(({ id }) => ({
    id,
    shapes: turnShapes(run, writablePatterns(state, taskOf(run, id))),
  }));

  function obstacle(task: Task): Wait | undefined {
    if (hasEnded) return { why: "ended", on: [] };
    if (isPaused) return { why: "paused", on: [] };
    if (inFlight.length === 0 || task.kind === "gate") return undefined;
    if (run.plan.mode === "strict") return { why: "strict", on: inFlight.map(({ id }) => id) };
    const shapes = turnShapes(run, writablePatterns(state, task));
    const rival = inFlight.find((other) => shapesCollide(shapes, other.shapes));
    return rival && { why: "turn", on: [rival.id] };
  }

  return (task) => {
    const { phase, wait, stale } = standingOf(task);
    if (phase === "open") return { state: task.kind === "gate" ? "waiting" : "claimed", stale };
    if (phase !== "due") return { state: phase, wait, stale };
    const blocked = obstacle(task);
    return { state: blocked ? "pending" : "ready", wait: blocked, stale };
  };
}

/** The tasks that an agent may claim now, in the plan's order. Strict mode offers one. */
export function readyTasks(run: Run, state: RunState): Task[] {
  const { standings } = progressOf(run, state);
  const readiness = readinessIn(run, state);
  const ready = [...run.tasks.values()].filter(
    (task) => standings.get(task.id)?.phase === "due" && task.kind !== "gate" && readiness(task).state === "ready",
  );
  return run.plan.mode === "strict" ? ready.slice(0, 1) : ready;
}

export function phaseOf(run: Run, state: RunState): RunPhase {
  if (state.status !== "active") return state.status;
  if (dueQuestion(run, state)) return "paused";
  const { standings } = progressOf(run, state);
  const phaseAt = ({ id }: Task): Standing["phase"] | undefined => standings.get(id)?.phase;
  const goesOn = (task: Task): boolean => phaseAt(task) === "due" || (phaseAt(task) === "open" && task.kind !== "gate");
  return !run.order.some(goesOn) && run.order.some((task) => phaseAt(task) === "open") ? "waiting" : "active";
}

export type Step =
  | { type: "pause"; question: NonNullable<RunState["question"]> }
  | { type: "gate"; task: Task; checks: string[] }
  | { type: "complete"; checks: string[] };

/** The event that follows by itself, with the checks that must pass on the integrated tip first. */
export function automaticStep(run: Run, state: RunState): Step | undefined {
  if (state.status !== "active") return undefined;
  const question = dueQuestion(run, state);
  if (question) return { type: "pause", question };
  const { finished, standings } = progressOf(run, state);
  if (finished) return { type: "complete", checks: integrationChecks(run, state) };
  const task = run.order.find(({ id, kind }) => kind === "gate" && standings.get(id)?.phase === "due");
  return task && { type: "gate", task, checks: task.id === run.final ? integrationChecks(run, state) : [] };
}

/** The distinct checks of the tasks that ran, unless they have passed on these very files. */
export function integrationChecks(run: Run, state: RunState): string[] {
  if (!isAtLastStep(run, state) || (state.checkedAt ?? -1) > state.changedAt) return [];
  return [...new Set(run.order.flatMap(({ id, checks }) => (state.tasks.get(id)?.done ? checks : [])))];
}

export function describeWait({ why, on }: Wait): string {
  return say(`wait.${why}`, { tasks: on.length > 5 ? [...on.slice(0, 5), "…"] : on });
}
