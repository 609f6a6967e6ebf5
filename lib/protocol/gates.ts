import type {
  ApproveEvent,
  CheckOutcome,
  CompleteEvent,
  GateEvent,
  OpenAttempt,
  RejectEvent,
} from "../generated/types.ts";
import { say } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import { checkProblems, pinInputs } from "./attempts.ts";
import { closingRecord, type Draft } from "./decision.ts";
import { type Run, type Task, taskOf } from "./graph.ts";
import { digestOf } from "./pins.ts";
import { requireActive } from "./preconditions.ts";
import { progressOf } from "./progress.ts";
import { describeWait, integrationChecks, readinessIn } from "./readiness.ts";
import { actOnObjections, raiseIssues, reworkTargets } from "./rework.ts";
import { type RunState, recordOf, updateRecord } from "./state.ts";
import { sharedOut } from "./telling.ts";

export function openGate(run: Run, state: RunState, event: GateEvent, draft: Draft): void {
  const task = taskOf(run, event.task);
  requireGateIn("ready", run, state, task);
  if (task.id === run.final) acceptIntegration(run, state, event.checks, draft);
  const { attempt, open, unanswered = open && digestOf(open.pins) } = recordOf(state, task.id);
  const pins = pinInputs(run, draft.state, task, event.inputs);
  // The person may have looked at the earlier bytes, so their answer must now say which it means.
  const repinned = open?.repinned || (unanswered !== undefined && unanswered !== digestOf(pins));
  const { handoff, time, by } = event;
  updateRecord(draft.state, task.id, {
    attempt: attempt + 1,
    unanswered: undefined,
    open: { handoff, at: draft.state.sequence, time, by, pins, ...(repinned && { repinned }) },
  });
}

export function requireWaitingGate(run: Run, state: RunState, task: Task): OpenAttempt {
  requireGateIn("waiting", run, state, task);
  return recordOf(state, task.id).open as OpenAttempt;
}

function requireGateIn(expected: "ready" | "waiting", run: Run, state: RunState, task: Task): void {
  const names = { task: task.id, run: state.run };
  if (task.kind !== "gate") throw new TeamError("NOT_A_GATE", names);
  requireActive(run, state);
  const { state: standing, wait } = readinessIn(run, state)(task);
  if (standing === expected) return;
  throw new TeamError("GATE_NOT_WAITING", { ...names, why: wait ? describeWait(wait) : say(`task.${standing}`) });
}

export function answerGate(run: Run, state: RunState, event: ApproveEvent | RejectEvent, draft: Draft): void {
  const task = taskOf(run, event.task);
  const { pins } = requireWaitingGate(run, state, task);
  if (event.pins !== digestOf(pins)) throw new TeamError("PINS_CHANGED", { task: task.id, run: state.run });
  const record = { ...closingRecord(run, state, task, event), summary: event.quote, ref: event.ref };
  if (event.type === "approve") {
    draft.record = { ...record, outcome: "approved" };
    updateRecord(draft.state, task.id, {
      open: undefined,
      done: { attempt: record.attempt, at: draft.state.sequence, pins },
    });
    return;
  }
  const findings = sharedOut(event.quote, event.to, event.comments ?? []);
  for (const to of new Set([event.to, ...findings.map(({ task }) => task)]))
    if (to) requireReworkable(run, state, to, task.id);
  const issues = raiseIssues(run, state, task, findings);
  draft.record = { ...record, outcome: "rejected", issues };
  // An earlier approval has lapsed, and stays only so that the work it released is still held.
  updateRecord(draft.state, task.id, { open: undefined, objection: { issues, byPerson: true } });
  actOnObjections(run, draft);
}

export function requireReworkable(run: Run, state: RunState, id: string, gate?: string): void {
  const targets = reworkTargets(run, state, gate);
  if (!targets.includes(taskOf(run, id).id))
    throw new TeamError("BAD_TARGET", { task: id, run: state.run }, { detail: targets.join("\n") });
}

export function complete(run: Run, state: RunState, event: CompleteEvent, draft: Draft): void {
  requireActive(run, state);
  if (!progressOf(run, state).finished) throw new TeamError("RUN_UNFINISHED", { run: state.run });
  acceptIntegration(run, state, event.checks, draft);
  draft.state.status = "complete";
}

function acceptIntegration(run: Run, state: RunState, outcomes: CheckOutcome[], draft: Draft): void {
  const problems = checkProblems(integrationChecks(run, state), outcomes);
  if (problems.length > 0) throw new TeamError("RUN_UNFINISHED", { run: state.run }, { problems });
  draft.state.checkedAt = draft.state.sequence;
}
