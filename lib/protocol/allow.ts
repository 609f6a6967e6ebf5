import type { AllowEvent } from "../generated/types.ts";
import type { Problem } from "../messages/errors.ts";
import { problem, TeamError } from "../messages/errors.ts";
import { closeQuestion } from "./asking.ts";
import { isConfiguration } from "./configuration.ts";
import type { Draft } from "./decision.ts";
import { isGlob, mayOverlap, shapeOf } from "./globs.ts";
import type { Run, Task } from "./graph.ts";
import { roleOf, taskOf } from "./graph.ts";
import { writeProblem } from "./plan-paths.ts";
import { requireUnended } from "./preconditions.ts";
import { hasRule } from "./rules.ts";
import { allowedPaths, pathProblem, reviewDocuments, shapesCollide, turnShapes, writablePatterns } from "./scope.ts";
import type { RunState } from "./state.ts";
import { claimedRecords, recordOf, updateRecord } from "./state.ts";
import { folded } from "./text.ts";
export function allow(run: Run, state: RunState, event: AllowEvent, draft: Draft): void {
  const task = taskOf(run, event.task);
  requireUnended(state);
  const { open, requests = [] } = recordOf(state, task.id);
  const { paths, requested: reason } = event;
  const names = { task: task.id, run: state.run };
  const lasts = hasRule(run.header, "growingScope");
  if (!open?.tokenHash && (!lasts || reason)) throw new TeamError("NOT_CLAIMED", names);
  const problems = reason ? requestProblems(run, state, task, paths) : allowProblems(run, state, task, paths);
  if (problems.length > 0) throw new TeamError("ALLOW_REFUSED", names, { problems });
  const allowed = [...new Set([...allowedPaths(state, task.id), ...paths])];
  if (!lasts) updateRecord(draft.state, task.id, { open: open && { ...open, allowed } });
  else updateRecord(draft.state, task.id, { allowed, ...(reason && { requests: [...requests, { paths, reason }] }) });
  const wanted = open?.asking?.question.paths;
  if (wanted?.every((path) => !pathProblem(run, draft.state, task, path))) closeQuestion(draft.state, task.id);
}

/** Why not even a person can give a task these paths now. */
export function allowProblems(run: Run, state: RunState, task: Task, paths: string[]): Problem[] {
  // A task that is not claimed will take its turn like any other.
  const claimed = recordOf(state, task.id).open ? claimedRecords(state).map(({ id }) => taskOf(run, id)) : [];
  return [
    ...(task.kind === "work" ? [] : [problem("REVIEW_WRITES", { task: task.id })]),
    ...paths.flatMap((path) => writeProblem(path, roleOf(run, task)) ?? []),
    ...rivalsAmong(run, state, task, paths, claimed).map(({ id }) => problem("SCOPE_IN_USE", { task: id })),
  ];
}

/** Why an agent cannot have these paths without a person. With no reason against it, they are granted at once. */
export function requestProblems(run: Run, state: RunState, task: Task, paths: string[]): Problem[] {
  const never = allowProblems(run, state, task, paths);
  if (never.length > 0) return never;
  const isGuessed = run.plan.drafted && run.plan.mode !== "strict" && task.write.length > 0;
  if (!isGuessed || !hasRule(run.header, "growingScope")) return [problem("SCOPE_IS_FIXED", { task: task.id })];
  const unfinished = run.order.filter(({ id }) => !recordOf(state, id).done);
  const exclusions = task.write.flatMap((pattern) => (pattern.startsWith("!") ? [shapeOf(pattern.slice(1))] : []));
  const isProtected = (path: string): boolean =>
    isConfiguration(run.header, path) ||
    reviewDocuments(run).has(folded(path)) ||
    exclusions.some((shape) => mayOverlap(shape, shapeOf(path)));
  return [
    ...paths.flatMap((path) => {
      if (isGlob(path) || path.startsWith("!")) return problem("NAME_NEEDED", { path });
      return isProtected(path) ? problem("PATH_NEEDS_PERSON", { path }) : [];
    }),
    ...rivalsAmong(run, state, task, paths, unfinished).map(({ id }) => problem("SCOPE_PLANNED", { task: id })),
  ];
}

function rivalsAmong(run: Run, state: RunState, task: Task, paths: string[], others: Task[]): Task[] {
  const shapes = turnShapes(run, paths);
  return others.filter(
    (other) => other.id !== task.id && shapesCollide(shapes, turnShapes(run, writablePatterns(state, other))),
  );
}
