import type { AttemptRecord, Result } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { missingFields } from "./escalation.ts";
import { plainPath } from "./globs.ts";
import { ancestorsOf, type Run, roleOf, type Task, taskOf } from "./graph.ts";
import { type RunState, recordOf } from "./state.ts";
import { isAdvice } from "./step-checks.ts";
import { folded, oneLine } from "./text.ts";

const MOST_NAMED = 10;

/** A finding or a challenge from an adviser, with the id under which its caller resolves it. */
export interface Point {
  id: string;
  text: string;
}

/** What a result must hold. The sheet is written from this, and the result is judged by it. */
export interface Contract {
  points: Point[];
  /** `open`: its callers resolve it. `resolved`: it says itself how it was resolved. */
  challenge?: "open" | "resolved";
  /** The files and tasks that a challenge can be about. */
  subjects: string[];
  fields: Record<string, string>;
  /** The roles that it may name as the next, those that follow it in the plan first. */
  receivers?: string[];
}

/** The advisers that the plan gives a task, and the resolvers that its failing checks have called. */
export function advisersOf(run: Run, task: Task): Task[] {
  return [...task.needs, ...run.added.map(({ id }) => id)]
    .map((id) => taskOf(run, id))
    .filter(({ advises }) => advises?.includes(task.id));
}

export function pointsOf({ task, attempt, result }: AttemptRecord): Point[] {
  const id = (kind: string, index: number): string => `${kind}-${task.replace(/^TASK-/, "")}-${attempt}.${index + 1}`;
  const { findings = [], issues = [], challenges = [] } = result ?? {};
  return [
    ...[...findings, ...issues.map(({ message, path }) => (path ? `${path}: ${message}` : message))].map(
      (text, index) => ({ id: id("FINDING", index), text }),
    ),
    ...challenges.map(({ question, about }, index) => ({ id: id("CHALLENGE", index), text: `${about}: ${question}` })),
  ];
}

/** `advice` holds the standing results of the task's advisers. */
export function contractOf(run: Run, state: RunState, task: Task, advice: readonly AttemptRecord[]): Contract {
  const { workflow } = run.header;
  const isOwner = !isAdvice(task) && !run.added.some(({ id }) => id === task.id);
  const rule = isOwner ? workflow?.rules.handoff : undefined;
  const role = roleOf(run, task)?.name ?? "";
  const upstream = [...ancestorsOf(run, task.id)].filter((id) => recordOf(state, id).done);
  const senders = task.needs
    .map((id) => taskOf(run, id))
    .filter((need) => need.role && need.role !== task.role && !isAdvice(need) && recordOf(state, need.id).done);
  const files = upstream.flatMap((id) => recordOf(state, id).delivered ?? []);
  const subjects = [...new Set([...files, ...task.inputs, ...upstream])];
  const receives = rule?.challenge && senders.length > 0;
  return {
    points: advice.flatMap(pointsOf),
    challenge: task.challenges && subjects.length > 0 ? "open" : receives ? "resolved" : undefined,
    subjects,
    fields: { ...rule?.fields, ...rule?.roleFields?.[role] },
    receivers: rule && workflow && receiversOf(run, task, role, workflow.receivers),
  };
}

function receiversOf(run: Run, task: Task, role: string, receivers: Record<string, string[] | null>): string[] {
  const advisers = run.header.workflow?.rules.advisers ?? [];
  const allowed = [...(receivers[role] ?? Object.keys(receivers)), role].filter((name) => !advisers.includes(name));
  const next = (run.dependents.get(task.id) ?? [])
    .map((id) => taskOf(run, id))
    .flatMap((each) => (!isAdvice(each) && roleOf(run, each)?.name) || []);
  return [...new Set([...next.filter((name) => allowed.includes(name)), ...allowed])];
}

/** Every way in which a result that is not `blocked` falls short. */
export function contractProblems(task: Task, contract: Contract, result: Result): Problem[] {
  const { challenges = [], resolutions = [], verdict } = result;
  const isHeldBack = [...resolutions, ...(isAdvice(task) ? [] : challenges)].some(
    (each) => each.verdict && each.verdict !== "accept",
  );
  return [
    ...pointProblems(contract, result),
    ...challengeProblems(task, contract, result),
    ...(isHeldBack && verdict !== "rework" ? [problem("UNSETTLED")] : []),
    ...(verdict === "rework" && [...resolutions, ...challenges].some((each) => each.verdict === "escalate")
      ? [problem("ESCALATE_NEEDS_BLOCKED")]
      : []),
    ...missingFields(contract.fields, result),
    ...receiverProblems(contract, result),
  ];
}

function pointProblems({ points }: Contract, { resolutions = [] }: Result): Problem[] {
  const resolved = new Set(resolutions.map(({ id }) => folded(id)));
  const known = new Set(points.map(({ id }) => folded(id)));
  return [
    ...points
      .filter(({ id }) => !resolved.has(folded(id)))
      .map(({ id, text }) => problem("POINT_UNRESOLVED", { id, text: oneLine(text, 100) })),
    ...resolutions.filter(({ id }) => !known.has(folded(id))).map(({ id }) => problem("POINT_UNKNOWN", { id })),
  ];
}

function challengeProblems(task: Task, { challenge, subjects }: Contract, { challenges = [] }: Result): Problem[] {
  if (challenges.length === 0) return challenge ? [problem("CHALLENGE_MISSING", { task: task.id })] : [];
  return challenges.flatMap(({ question, about, resolution, verdict }) => {
    const named = folded(plainPath(about));
    const isKnown = !challenge || subjects.some((each) => `/${folded(each)}`.endsWith(`/${named}`));
    return [
      ...(isKnown ? [] : [problem("CHALLENGE_SUBJECT", { about, subjects: subjects.slice(0, MOST_NAMED) })]),
      ...(isAdvice(task) || (resolution && verdict)
        ? []
        : [problem("CHALLENGE_UNRESOLVED", { question: oneLine(question, 100) })]),
    ];
  });
}

function receiverProblems({ receivers }: Contract, { handoffTo = "" }: Result): Problem[] {
  if (!receivers || receivers.some((name) => folded(name) === folded(handoffTo))) return [];
  return [
    handoffTo
      ? problem("RECEIVER_REFUSED", { role: handoffTo, receivers })
      : problem("RECEIVER_MISSING", { receivers }),
  ];
}
