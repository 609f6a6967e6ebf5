import type { ApproveEvent, RejectEvent, RunEvent } from "../generated/types.ts";
import { TeamError } from "../messages/errors.ts";
import { allow } from "./allow.ts";
import { ask } from "./asking.ts";
import { claim, handoff, release } from "./attempts.ts";
import type { Decision, Draft } from "./decision.ts";
import { answerGate, complete, openGate } from "./gates.ts";
import type { Run } from "./graph.ts";
import { handoffSubject } from "./handoff-subject.ts";
import { cancel, pause, resume } from "./pausing.ts";
import { personChange } from "./person-change.ts";
import { replan } from "./replan.ts";
import type { RunState } from "./state.ts";
import { ownSubject, type Subject } from "./subjects.ts";
import { sync } from "./sync.ts";
import { tell } from "./telling.ts";
export type EventType = RunEvent["type"];

/** All that differs from one kind of event to the next. */
interface EventKind<Event> {
  /** Changes the draft, or throws the reason why the event cannot happen. `proposed` is a replan's plan and header. */
  apply(run: Run, state: RunState, event: Event, draft: Draft, proposed: Pick<Run, "header" | "plan">): void;
  /** The subject of its commit, and the words to quote in the body. */
  describe(event: Event, decision: Decision): [subject: Subject, words?: string];
  /** Whether it holds values that a caller typed, which are validated before it is recorded. */
  hasFreeValues: boolean | ((event: Event) => boolean);
  /** Its `Team-Event`, where that is not its type. */
  trailer?: EventType;
  /** Its commit can bring project files that the run did not hold. */
  bringsFiles?: boolean;
  /** Ids and hashes that no other event of the run may use. */
  oneTimeNames?(event: Event): string[];
}

const chore = (text: string, words?: string): [Subject, string?] => [ownSubject(text), words];

const answer: EventKind<ApproveEvent | RejectEvent> = {
  apply: answerGate,
  describe: ({ type, task, quote }) => chore(`${type} ${task}`, quote),
  hasFreeValues: true,
};

/** The compiler demands a row for each kind in schemas/event.schema.json. */
export const EVENT_KINDS: { [Type in EventType]: EventKind<Extract<RunEvent, { type: Type }>> } = {
  start: {
    apply(_run, state) {
      throw new TeamError("ALREADY_STARTED", { run: state.run });
    },
    describe: (_event, { run: { plan } }) => chore(`start ${plan.goal}`, plan.instruction ?? plan.goal),
    hasFreeValues: false,
    bringsFiles: true,
  },
  claim: {
    apply: claim,
    describe: ({ task }) => chore(`claim ${task}`),
    hasFreeValues: false,
    oneTimeNames: (event) => [event.tokenHash, event.handoff],
  },
  handoff: {
    apply: handoff,
    describe: (event, decision) => [handoffSubject(event, decision), event.result.summary],
    hasFreeValues: false,
    bringsFiles: true,
  },
  release: { apply: release, describe: ({ task, reason }) => chore(`release ${task}`, reason), hasFreeValues: true },
  allow: {
    apply: allow,
    describe: ({ task, paths, quote, requested }) =>
      chore(`widen the scope of ${task}`, [...paths, quote ?? requested ?? ""].join("\n")),
    hasFreeValues: true,
    // A wider scope is a change of plan.
    trailer: "replan",
  },
  gate: {
    apply: openGate,
    describe: ({ task }) => chore(`ask about ${task}`),
    hasFreeValues: false,
    oneTimeNames: (event) => [event.handoff],
  },
  approve: answer,
  reject: answer,
  pause: {
    apply: pause,
    describe: ({ question }) => chore(`pause (${question.reason})`, question.text),
    hasFreeValues: ({ question }) => question.reason === "person",
  },
  resume: { apply: resume, describe: (event) => chore("resume", event.answer), hasFreeValues: true },
  replan: { apply: replan, describe: ({ quote }) => chore("replan", quote), hasFreeValues: true },
  sync: {
    apply: sync,
    describe: ({ base }) => chore(`sync with ${base.slice(0, 12)}`),
    hasFreeValues: false,
    bringsFiles: true,
  },
  change: {
    apply: personChange,
    describe: ({ quote }) => chore("take in a person's change", quote),
    oneTimeNames: ({ handoff }) => (handoff ? [handoff] : []),
    hasFreeValues: true,
    bringsFiles: true,
  },
  tell: {
    apply: tell,
    describe: ({ task = "the agents", answers, quote }) => chore(`${answers ? "answer" : "tell"} ${task}`, quote),
    hasFreeValues: true,
  },
  ask: {
    apply: ask,
    describe: ({ task, question }) =>
      question ? chore(`note a question of ${task}`, question.text) : chore(`drop the question of ${task}`),
    hasFreeValues: true,
  },
  complete: {
    apply: complete,
    describe: (_event, { run }) => chore(`complete ${run.plan.goal}`),
    hasFreeValues: false,
  },
  cancel: {
    apply: (_run, state, _event, draft) => cancel(state, draft),
    describe: ({ reason }) => chore("cancel", reason),
    hasFreeValues: true,
  },
};

export function kindOf({ type }: Pick<RunEvent, "type">): EventKind<RunEvent> {
  return EVENT_KINDS[type] as EventKind<RunEvent>;
}
