import type { Fact, Outcome, PauseEvent, Question, ResumeEvent } from "../generated/types.ts";
import { TeamError } from "../messages/errors.ts";
import { lines } from "../messages/text-layout.ts";
import type { Draft } from "./decision.ts";
import { requireReworkable } from "./gates.ts";
import type { Run } from "./graph.ts";
import { requireUnended } from "./preconditions.ts";
import { dueQuestion } from "./questions.ts";
import { actOnObjections, cancelAttempt, keepContested, withdrawnByRework } from "./rework.ts";
import { hasRule } from "./rules.ts";
import { WORDING_1 } from "./rules-1.ts";
import { openRecords, type RunState, recordOf, updateRecord } from "./state.ts";
import { isSentBack, tellAll } from "./telling.ts";
import { folded } from "./text.ts";

/** Reasons that come from outside the state. Every other one must be what the state raises. */
const OUTSIDE_REASONS: Question["reason"][] = ["person", "agent", "budget", "checks-failed"];

export function pause(run: Run, state: RunState, { question }: PauseEvent, draft: Draft): void {
  requireUnended(state);
  if (state.question) throw new TeamError("RUN_PAUSED", { run: state.run });
  const due = dueQuestion(run, state);
  const isRaised = OUTSIDE_REASONS.includes(question.reason) || JSON.stringify(due) === JSON.stringify(question);
  if (!isRaised || (question.task && !run.tasks.has(question.task)))
    throw new TeamError("NO_SUCH_QUESTION", { run: state.run });
  draft.state.status = "paused";
  draft.state.question = question;
}

export function resume(run: Run, state: RunState, event: ResumeEvent, draft: Draft): void {
  requireUnended(state);
  const { question } = state;
  if (!question) throw new TeamError("NOT_PAUSED", { run: state.run });
  if (event.to) requireReworkable(run, state, event.to);
  const next = draft.state;
  next.status = "active";
  next.question = undefined;

  const { reason, task = "" } = question;
  const keepsFacts = event.facts && hasRule(run.header, "guidedAnswers");
  if (reason === "missing-fact" && (!event.to || keepsFacts)) supplyFacts(next, question, event);
  if (reason === "contested") keepContested(next, withdrawnByRework(run, next));
  if (reason === "blocked") updateRecord(next, task, { blocked: undefined });
  const objection = recordOf(next, task).objection;
  if (objection && (reason === "no-target" || reason === "rework-limit")) redirect(run, next, question, event);
  else sendBack(run, next, question, event);
  // With no task to send back, a rejection is what `tell` would be at the gate.
  if (question.byPerson && !event.to) tellAll(draft, lines(question.text, event.answer), { isRequest: true });
  else if (event.answer) noteAnswer(run, draft, question, event);
  actOnObjections(draft.run, draft);
}

function supplyFacts(
  next: RunState,
  { task = "", fact = "", values }: Question,
  { facts = {}, to }: ResumeEvent,
): void {
  const names = { task, fact, answer: `${fact}=${values?.[0] ?? true}`, run: next.run };
  if (!Object.hasOwn(facts, fact)) throw new TeamError("FACT_NEEDED", names);
  const value = String(facts[fact]);
  if (values?.[0] === true && !["true", "false"].includes(folded(value.trim())))
    throw new TeamError("FACT_TYPE", { ...names, value });
  // Sending work back may withdraw the result that the facts are added to.
  if (to) updateRecord(next, task, { supplied: facts });
  const done = recordOf(next, task).done as Outcome;
  // All else that the task reported stands: other tasks may have acted on it.
  updateRecord(next, task, { done: { ...done, facts: { ...facts, ...done.facts, [fact]: facts[fact] as Fact } } });
}

/** Gives a stopped objection its target and its round. With no target, the review or gate is asked again. */
function redirect(
  run: Run,
  next: RunState,
  { reason, task = "" }: Question,
  { to, rounds: more = 1 }: ResumeEvent,
): void {
  const { objection, rounds = 0, granted = 0 } = recordOf(next, task);
  if (!objection || (reason === "no-target" && !to)) {
    updateRecord(next, task, { objection: undefined });
    return;
  }
  const issues = objection.issues.map((issue) => ({
    ...issue,
    task: reason === "no-target" ? (issue.task ?? to) : (to ?? issue.task),
  }));
  const isAtLimit = !objection.byPerson && rounds >= run.maxRework + granted;
  updateRecord(next, task, { objection: { ...objection, issues }, ...(isAtLimit && { granted: granted + more }) });
}

/** A person's own objection, to the task that they name or whose output is gone. */
function sendBack(
  run: Run,
  next: RunState,
  { reason, task, paths = [], text }: Question,
  { to, answer, why, facts = {} }: ResumeEvent,
): void {
  const target = to ?? (reason === "output-missing" ? task : undefined);
  if (!target) return;
  const [cause, otherwise] = hasRule(run.header, "stateWithoutProse")
    ? [why, reason]
    : [reason === "output-missing" && WORDING_1.outputsMissing(paths), WORDING_1.again];
  const given = hasRule(run.header, "guidedAnswers") ? Object.entries(facts).map((pair) => pair.join("=")) : [];
  const message = [answer, ...given, text, cause].filter(Boolean).join("\n") || otherwise;
  const earlier = recordOf(next, target).objection?.issues ?? [];
  const issues = [...earlier, { id: `ISSUE-resume-${next.sequence}`, message, task: target }];
  updateRecord(next, target, { objection: { issues, byPerson: true } });
}

function noteAnswer(run: Run, draft: Draft, { reason, task, text }: Question, { answer = "", to }: ResumeEvent): void {
  const next = draft.state;
  const reworked = (task && recordOf(next, task).objection?.issues.flatMap((issue) => issue.task ?? [])) || [];
  const exchange = hasRule(run.header, "stateWithoutProse")
    ? { question: text ?? "", answer }
    : WORDING_1.answered(text, answer);
  const note = reason === "blocked" ? exchange : answer;
  const steers = hasRule(run.header, "steering");
  // Under the first rules, an answer about no task in particular is only for the tasks that it interrupted.
  const addressed = task ? [task] : steers ? [] : openRecords(next).map(({ id }) => id);
  const readers = [...new Set(reworked.length > 0 ? reworked : addressed)].filter(
    (id) => run.tasks.get(id)?.kind !== "gate" && (!steers || !recordOf(next, id).done || isSentBack(next, id)),
  );
  for (const id of readers) updateRecord(next, id, { notes: [...(recordOf(next, id).notes ?? []), note] });
  if (!steers || readers.length > 0 || to || reason === "output-missing") return;
  // A review's issues that were sent to no task still say what the answer is about.
  tellAll(draft, reason === "no-target" && text ? `${text}\n${answer}` : answer);
}

export function cancel(state: RunState, draft: Draft): void {
  if (state.status === "cancelled") throw new TeamError("RUN_CANCELLED", { run: state.run });
  for (const { id } of openRecords(state)) cancelAttempt(draft, id);
  draft.state.status = "cancelled";
  draft.state.question = undefined;
}
