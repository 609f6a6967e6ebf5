// The one file that a landing leaves. A verifier derives it again and compares, so it holds no wording of ours.

import type { AttemptRecord, LandedAct, LandedRecord, LandedTask, Pin } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { lastStepOf } from "./artifact-index.ts";
import { compileRun, type Run, roleOf } from "./graph.ts";
import { FORMAT_VERSION, landedPath } from "./paths.ts";
import { changedByPeople } from "./person-change.ts";
import { currentVersion, pinnedPaths, sameVersion, standingPins } from "./pins.ts";
import { isProtocolPath } from "./scope.ts";
import { emptyState, type RunState } from "./state.ts";
import { oneLine } from "./text.ts";

const LONGEST_TEXT = 200;

const unlessEmpty = <Item>(items: Item[] | undefined): Item[] | undefined => (items?.length ? items : undefined);

/** As a file gives it back: without the keys that have no value. */
const stored = <Value extends object>(value: Value): Value =>
  Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined)) as Value;

/** The distinct checks of the plan's tasks that are done. Those of an added task are about its own moment. */
export function plannedChecks(run: Run, state: RunState): string[] {
  return [...new Set(run.plan.tasks.flatMap(({ id, checks = [] }) => (state.tasks.get(id)?.done ? checks : [])))];
}

/** `results` are those of every attempt, in the order of the plan. */
export function landedRecord(run: Run, state: RunState, tip: string, results: readonly AttemptRecord[]): LandedRecord {
  const { header, plan } = run;
  const pinned = pinnedPaths(state);
  const isFinal = (pin: Pin): boolean => pinned.has(pin.path) && sameVersion(pin, currentVersion(state, pin.path));
  const acts = (...outcomes: LandedAct["outcome"][]): LandedAct[] =>
    results.flatMap(({ task, attempt, handoff, role, host, by, endedAt, summary, ref, files, pins, ...result }) => {
      const outcome = outcomes.find((each) => each === result.outcome);
      if (!outcome) return [];
      const covers = outcome === "done" ? [] : pins.filter(isFinal).map(({ path }) => path);
      const act = { task, attempt, handoff, role, host, by, endedAt, outcome, summary: oneLine(summary, LONGEST_TEXT) };
      return stored({ ...act, ref, files: unlessEmpty(files), covers: unlessEmpty(covers) });
    });
  const tasks = run.order.map(
    (task): LandedTask =>
      stored({
        id: task.id,
        kind: task.kind,
        role: roleOf(run, task)?.name,
        goal: run.added.some(({ id }) => id === task.id) ? undefined : oneLine(task.goal, LONGEST_TEXT),
        needs: unlessEmpty(task.needs),
        reviews: unlessEmpty(task.reviews),
        attempt: state.tasks.get(task.id)?.done?.attempt,
      }),
  );
  const record: LandedRecord = {
    format: FORMAT_VERSION,
    rules: header.rules,
    run: header.id,
    project: header.project,
    goal: plan.goal,
    createdAt: header.createdAt,
    base: header.base.commit,
    branch: header.base.branch,
    tip,
    events: state.sequence + 1,
    artifacts: header.artifacts,
    step: lastStepOf(header, plan),
    signed: header.approvers?.length ? true : undefined,
    checks: plannedChecks(run, state),
    tasks,
    handoffs: acts("done"),
    verdicts: acts("pass", "rework"),
    approvals: acts("approved", "rejected"),
    pins: standingPins(state),
    byPerson: unlessEmpty(changedByPeople(state)),
  };
  return stored(record);
}

/** A line for each task, result and pin, to keep the file short. */
export function serializeLanded(record: LandedRecord): string {
  const lines = Object.entries(record).map(([key, value]) => {
    const rows = Array.isArray(value) && typeof value[0] === "object" && value.map((row) => JSON.stringify(row));
    return `  "${key}": ${rows ? `[\n    ${rows.join(",\n    ")}\n  ]` : JSON.stringify(value)}`;
  });
  return `{\n${lines.join(",\n")}\n}\n`;
}

export function actsIn({ handoffs, verdicts, approvals }: LandedRecord): LandedAct[] {
  return [...handoffs, ...verdicts, ...approvals];
}

const STANDING: Record<LandedTask["kind"], LandedAct["outcome"]> = { work: "done", review: "pass", gate: "approved" };

/** All that a record shows by itself: whether its parts agree with each other. */
export function landedProblems(record: LandedRecord): Problem[] {
  const acts = actsIn(record);
  const ids = new Set(record.tasks.map(({ id }) => id));
  const pinned = new Set(record.pins.map(({ path }) => path));
  const written = (among: (task: string) => boolean | undefined): string[] =>
    acts.flatMap(({ task, files = [] }) => (among(task) ? files.map(({ path }) => path) : []));
  const problems = written(() => true)
    .filter(isProtocolPath)
    .map((path) => problem("PROTOCOL_PATH", { path }));
  const wrong = problem("RECORD_WRONG", { path: landedPath(record.run) });
  if (acts.some(({ task, covers = [] }) => !ids.has(task) || covers.some((path) => !pinned.has(path))))
    problems.push(wrong);
  for (const { id, kind, attempt, needs = [], reviews } of record.tasks) {
    if (needs.some((need) => !ids.has(need))) problems.push(wrong);
    if (attempt === undefined) continue;
    const act = acts.find((each) => each.task === id && each.attempt === attempt);
    const covered = new Set(act?.covers);
    if (act?.outcome !== STANDING[kind]) problems.push(problem("NOT_FINISHED"));
    else if (written((task) => reviews?.includes(task)).some((path) => !covered.has(path))) problems.push(wrong);
  }
  return problems;
}

/** As much of a run as its record tells, for a clone that lacks its commits. */
export function runOfRecord(record: LandedRecord): { run: Run; state: RunState } {
  const { format, rules, run: id, project, createdAt, base, branch, artifacts, goal, events } = record;
  const names = new Set(record.tasks.flatMap(({ role }) => role ?? []));
  const roles = [...names].map((name) => ({ ref: name, id: name, name, class: "implementer" as const, prompt: "" }));
  const header = { format, rules, id, project, createdAt, base: { commit: base, branch }, artifacts, roles };
  const state: RunState = { ...emptyState(id), status: "complete", sequence: events - 1 };
  const tasks = record.tasks.map(({ attempt, ...task }) => {
    if (attempt) state.tasks.set(task.id, { id: task.id, attempt, done: { attempt, at: state.sequence } });
    // A condition that nothing meets shows the task as skipped.
    return { goal: task.id, ...task, ...(!attempt && { when: { changed: [] } }) };
  });
  return { run: compileRun(header, { goal, tasks }), state };
}
