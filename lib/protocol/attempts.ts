import type {
  AttemptRecord,
  CheckOutcome,
  ClaimEvent,
  HandoffEvent,
  OpenAttempt,
  Pin,
  ReleaseEvent,
  Result,
} from "../generated/types.ts";
import { say } from "../messages/catalogue.ts";
import { type Problem, problem, TeamError } from "../messages/errors.ts";
import { criteriaProblems } from "./criteria.ts";
import { closingRecord, type Draft } from "./decision.ts";
import { escalate } from "./escalation.ts";
import { ancestorsOf, type Run, type Task, taskOf } from "./graph.ts";
import { followUpsTo } from "./late-work.ts";
import { brokenPins, pinOf, pinsFor, recordChanges, track } from "./pins.ts";
import { requireActive, requireUnended } from "./preconditions.ts";
import { describeWait, readinessOf } from "./readiness.ts";
import { checksFailProblems } from "./resolvers.ts";
import { actOnObjections, changersSincePass, raiseIssues } from "./rework.ts";
import { hasRule } from "./rules.ts";
import { isProtocolPath, mergedPaths, pathJudge, scopeProblems } from "./scope.ts";
import { addUsage, type RunState, recordOf, updateRecord } from "./state.ts";
import { keepWords } from "./telling.ts";

export function requireClaimable(run: Run, state: RunState, task: Task): void {
  const names = { task: task.id, run: state.run };
  if (task.kind === "gate") throw new TeamError("GATE_NOT_CLAIMABLE", names);
  requireActive(run, state);
  const { state: standing, wait } = readinessOf(run, state, task);
  if (standing === "claimed")
    throw new TeamError("ALREADY_CLAIMED", { ...names, by: recordOf(state, task.id).open?.by ?? "" });
  if (standing !== "ready") {
    throw new TeamError("NOT_READY", { ...names, why: wait ? describeWait(wait) : say(`task.${standing}`) });
  }
}

export function claim(run: Run, state: RunState, event: ClaimEvent, draft: Draft): void {
  const task = taskOf(run, event.task);
  requireClaimable(run, state, task);
  const { handoff, tokenHash, time, by, host } = event;
  const pins = pinInputs(run, draft.state, task, event.inputs);
  updateRecord(draft.state, task.id, {
    attempt: recordOf(state, task.id).attempt + 1,
    open: { handoff, tokenHash, at: draft.state.sequence, time, by, host, pins },
  });
}

export function pinInputs(run: Run, draft: RunState, task: Task, inputs: Pin[]): Pin[] {
  track(draft, inputs, draft.sequence);
  return pinsFor(run, draft, task);
}

/** The attempt that a token opens. */
export function requireAttempt(state: RunState, task: string, tokenHash: string): OpenAttempt {
  requireUnended(state);
  const { open } = recordOf(state, task);
  if (!open?.tokenHash) throw new TeamError("NOT_CLAIMED", { task, run: state.run });
  if (open.tokenHash !== tokenHash) throw new TeamError("TOKEN_REFUSED", { task, run: state.run });
  return open;
}

/** Everything that stands against a handoff, apart from its checks. `overtaken` files differ from what it started from. */
export function handoffProblems(
  run: Run,
  state: RunState,
  task: Task,
  { result, changes, outputs }: Pick<HandoffEvent, "changes" | "outputs"> & { result?: Result },
  overtaken: readonly string[] = [],
): Problem[] {
  const problems = [
    ...(result ? resultProblems(run, state, task, result) : []),
    ...(result ? [...criteriaProblems(run, state, task, result), ...checksFailProblems(run, result)] : []),
    ...scopeProblems(run, state, task, changes),
  ];
  if (result?.verdict === "blocked")
    return [...problems, ...(changes.length > 0 ? [problem("BLOCKED_WITH_CHANGES")] : [])];
  const present = new Set(outputs.filter((pin) => pin.mode).map((pin) => pin.path));
  problems.push(
    ...task.outputs.filter((path) => !present.has(path)).map((path) => problem("OUTPUT_MISSING", { path })),
    ...outdatedProblems(run, state, task, changes, overtaken),
  );
  const isEmpty = result && changes.length === 0 && owesReason(run, task, result);
  return problems.length === 0 && isEmpty ? [problem("NOTHING_DONE", { task: task.id })] : problems;
}

/** Whether a task that is there to change files was done without changing any. */
export function changedNothing(run: Run, { task: id, outcome, files = [] }: AttemptRecord): boolean {
  const task = run.tasks.get(id);
  return outcome === "done" && files.length === 0 && task !== undefined && isMeantToWrite(task);
}

function isMeantToWrite({ kind, write, outputs }: Task): boolean {
  return kind === "work" && write.length + outputs.length > 0;
}

/** An agent that fails quietly leaves no result, and the task's goal then stands in for the summary. */
function owesReason(run: Run, task: Task, { summary, facts = {} }: Result): boolean {
  const saysNothing = summary.trim() === task.goal.trim() && Object.keys(facts).length === 0;
  return hasRule(run.header, "emptyWorkRefused") && isMeantToWrite(task) && saysNothing;
}

/** The files that the tip changed under an open attempt. No edit can mend these; it needs a new attempt. */
export function outdatedProblems(
  run: Run,
  state: RunState,
  task: Task,
  changes: readonly { path: string }[],
  overtaken: readonly string[] = [],
): Problem[] {
  const { pins = [], at = 0 } = recordOf(state, task.id).open ?? {};
  const merged = mergedPaths(run.header);
  const broken = brokenPins(state, pins).filter((path) => task.kind === "review" || !merged.includes(path));
  const moved = changes
    .map(({ path }) => path)
    .filter((path) => (state.files.get(path)?.changedAt ?? 0) > at && !merged.includes(path));
  const problemAt = pathJudge(run, state, task, changes);
  // A change that is out of scope is to be undone, whatever has become of the file.
  const wanted = [...moved, ...overtaken].filter((path) => !problemAt(path));
  return [...new Set([...broken, ...wanted])].map((path) =>
    problem("PIN_CHANGED", { path, task: task.id, run: state.run }),
  );
}

export function isUnderWorkflow(run: Run, task: Task): boolean {
  return Boolean(run.header.workflow || task.advises || task.needs.some((id) => run.tasks.get(id)?.advises));
}

/** Whether a workflow has a say. Where a handoff edits the run's records, they cannot be trusted to judge it. */
export function isJudgedByWorkflow(
  run: Run,
  task: Task,
  { result, changes }: Pick<HandoffEvent, "result" | "changes">,
): boolean {
  return (
    isUnderWorkflow(run, task) && result.verdict !== "blocked" && !changes.some(({ path }) => isProtocolPath(path))
  );
}

function resultProblems(run: Run, state: RunState, task: Task, { verdict, issues = [] }: Result): Problem[] {
  if (task.kind !== "review") return verdict === "rework" ? [problem("VERDICT_NOT_ALLOWED", { task: task.id })] : [];
  if (!verdict) return [problem("VERDICT_MISSING", { task: task.id })];
  if (verdict !== "rework") return [];
  if (issues.length === 0) return [problem("ISSUES_MISSING")];
  const upstream = [...ancestorsOf(run, task.id)].filter((id) => taskOf(run, id).kind === "work");
  const choices = [...upstream, ...followUpsTo(run, upstream), ...changersSincePass(run, state, task)];
  return issues.flatMap(({ task: named }) =>
    named && !choices.includes(named) ? [problem("ISSUE_TARGET", { task: named, choices: choices.slice(0, 10) })] : [],
  );
}

export function checkProblems(required: readonly string[], outcomes: readonly CheckOutcome[]): Problem[] {
  return required.flatMap((command) => {
    const outcome = outcomes.find((each) => each.command === command);
    if (!outcome) return [problem("CHECK_NOT_RUN", { command })];
    return outcome.exit === 0 ? [] : [problem("CHECK_FAILED", { command, exit: outcome.exit })];
  });
}

export function handoff(run: Run, state: RunState, event: HandoffEvent, draft: Draft): void {
  const task = taskOf(run, event.task);
  const open = requireAttempt(state, task.id, event.tokenHash);
  requireActive(run, state);
  const { result, changes, outputs, checks, usage } = event;
  const { verdict, summary, questions = [] } = result;
  const problems = [
    ...handoffProblems(run, state, task, event),
    ...checkProblems(verdict === "blocked" || verdict === "rework" ? [] : task.checks, checks),
  ];
  if (problems.length > 0) throw new TeamError("HANDOFF_REFUSED", { task: task.id, run: state.run }, { problems });

  const before = recordOf(state, task.id);
  const issues = raiseIssues(run, state, task, result.issues ?? []);
  const isReview = task.kind === "review";
  draft.record = {
    ...closingRecord(run, state, task, event),
    outcome: verdict === "blocked" || (isReview && verdict) ? verdict : "done",
    summary,
    result,
    ...(issues.length > 0 && { issues }),
    files: changes.map(({ path, after }) => pinOf(path, after)),
    checks,
    usage,
  };
  draft.isRework = before.delivered !== undefined;
  const next = draft.state;
  updateRecord(next, task.id, { open: undefined, carryOver: undefined, usage: addUsage(before.usage, usage) });
  if (verdict === "blocked") {
    updateRecord(next, task.id, { blocked: questions.length > 0 ? questions : [summary], carryOver: true });
  } else {
    recordChanges(next, changes, task.id);
    track(next, outputs, next.sequence);
    const delivered = [...new Set([...(before.delivered ?? []), ...changes.map(({ path }) => path), ...task.outputs])];
    // A second look at stale files withdraws nothing, so the facts that others acted on stay.
    const reported = before.supplied ? { ...result.facts, ...before.supplied } : result.facts;
    const facts = before.done ? before.done.facts : reported;
    updateRecord(next, task.id, {
      ...(delivered.length > 0 && { delivered }),
      feedback: undefined,
      supplied: undefined,
      withdrawn: undefined,
      ...(verdict === "rework"
        ? { objection: { issues } }
        : { done: { attempt: before.attempt, at: next.sequence, ...(isReview && { pins: open.pins }), facts } }),
    });
  }
  if (isReview) actOnObjections(run, draft, task.id);
  escalate(run, state, task, result, draft);
}

export function release(run: Run, state: RunState, event: ReleaseEvent, draft: Draft): void {
  const task = taskOf(run, event.task);
  requireUnended(state);
  const { open, usage } = recordOf(state, task.id);
  if (!open?.tokenHash || open.handoff !== event.handoff)
    throw new TeamError("NOT_CLAIMED", { task: task.id, run: state.run });
  draft.record = {
    ...closingRecord(run, state, task, event),
    outcome: "released",
    summary: event.reason,
    lapsed: event.lapsed,
    usage: event.usage,
  };
  updateRecord(draft.state, task.id, {
    open: undefined,
    carryOver: event.carryOver,
    usage: addUsage(usage, event.usage),
  });
  if (event.byPerson) keepWords(draft.state, { text: event.reason, task: task.id });
  actOnObjections(run, draft);
}
