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
  /**
   * Undefined if only team fills it in. Otherwise it is validated before it is recorded, and this lists a person's
   * words in it, which must hold no secret. An agent's words have their secrets cut out, since nobody could say them again.
   */
  typed(event: Event): unknown[] | undefined;
  /** Its `Team-Event`, where that is not its type. */
  trailer?: EventType;
  /** Its commit can bring project files that the run did not hold. */
  bringsFiles?: boolean;
  /** Ids and hashes that no other event of the run may use. */
  oneTimeNames?(event: Event): string[];
}

const chore = (text: string, words?: string): [Subject, string?] => [ownSubject(text), words];

const byTeam = (): undefined => undefined;
const quoteAndComments = ({ quote, comments }: Pick<RejectEvent, "quote" | "comments">): unknown[] => [
  quote,
  comments?.map(({ message }) => message),
];

const answer: EventKind<ApproveEvent | RejectEvent> = {
  apply: answerGate,
  describe: ({ type, task, quote }) => chore(`${type} ${task}`, quote),
  typed: quoteAndComments,
};

/** The compiler demands a row for each kind in schemas/event.schema.json. */
export const EVENT_KINDS: { [Type in EventType]: EventKind<Extract<RunEvent, { type: Type }>> } = {
  start: {
    apply(_run, state) {
      throw new TeamError("ALREADY_STARTED", { run: state.run });
    },
    describe: (_event, { run: { plan } }) => chore(`start ${plan.goal}`, plan.instruction ?? plan.goal),
    typed: byTeam,
    bringsFiles: true,
  },
  claim: {
    apply: claim,
    describe: ({ task }) => chore(`claim ${task}`),
    typed: byTeam,
    oneTimeNames: (event) => [event.tokenHash, event.handoff],
  },
  handoff: {
    apply: handoff,
    describe: (event, decision) => [handoffSubject(event, decision), event.result.summary],
    typed: byTeam,
    bringsFiles: true,
  },
  release: { apply: release, describe: ({ task, reason }) => chore(`release ${task}`, reason), typed: () => [] },
  allow: {
    apply: allow,
    describe: ({ task, paths, quote, requested }) =>
      chore(`widen the scope of ${task}`, [...paths, quote ?? requested ?? ""].join("\n")),
    typed: ({ quote }) => [quote],
    // A wider scope is a change of plan.
    trailer: "replan",
  },
  gate: {
    apply: openGate,
    describe: ({ task }) => chore(`ask about ${task}`),
    typed: byTeam,
    oneTimeNames: (event) => [event.handoff],
  },
  approve: answer,
  reject: answer,
  pause: {
    apply: pause,
    describe: ({ question }) => chore(`pause (${question.reason})`, question.text),
    typed: ({ question }) => (question.reason === "person" ? [question.text] : undefined),
  },
  resume: {
    apply: resume,
    describe: (event) => chore("resume", event.answer),
    typed: ({ answer, facts }) => [answer, facts],
  },
  replan: { apply: replan, describe: ({ quote }) => chore("replan", quote), typed: ({ quote }) => [quote] },
  sync: {
    apply: sync,
    describe: ({ base }) => chore(`sync with ${base.slice(0, 12)}`),
    typed: byTeam,
    bringsFiles: true,
  },
  change: {
    apply: personChange,
    describe: ({ quote }) => chore("take in a person's change", quote),
    oneTimeNames: ({ handoff }) => (handoff ? [handoff] : []),
    typed: ({ quote }) => [quote],
    bringsFiles: true,
  },
  tell: {
    apply: tell,
    describe: ({ task = "the agents", answers, quote }) => chore(`${answers ? "answer" : "tell"} ${task}`, quote),
    typed: quoteAndComments,
  },
  ask: {
    apply: ask,
    describe: ({ task, question }) =>
      question ? chore(`note a question of ${task}`, question.text) : chore(`drop the question of ${task}`),
    typed: () => [],
  },
  complete: {
    apply: complete,
    describe: (_event, { run }) => chore(`complete ${run.plan.goal}`),
    typed: byTeam,
  },
  cancel: {
    apply: (_run, state, _event, draft) => cancel(state, draft),
    describe: ({ reason }) => chore("cancel", reason),
    typed: ({ reason }) => [reason],
  },
};

export function kindOf({ type }: Pick<RunEvent, "type">): EventKind<RunEvent> {
  return EVENT_KINDS[type] as EventKind<RunEvent>;
}
