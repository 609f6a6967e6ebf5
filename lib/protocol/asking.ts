// A live question: an agent waits for the answer in its session, and the rest of the run goes on.

import type { AskEvent, Asking } from "../generated/types.ts";
import { say, shellWord } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import type { Draft } from "./decision.ts";
import type { Run } from "./graph.ts";
import { requireUnended } from "./preconditions.ts";
import { hasRule } from "./rules.ts";
import { claimedRecords, type RunState, recordOf, updateRecord } from "./state.ts";

export interface LiveQuestion extends Asking {
  /** The number of the event that asked it. */
  id: number;
  time: string;
  task: string;
  attempt: number;
}

/** An attempt has one question at a time. An event without one takes back the last. */
export function ask(run: Run, state: RunState, { task, handoff, question, time }: AskEvent, draft: Draft): void {
  if (!hasRule(run.header, "steering")) throw new TeamError("RUN_TOO_OLD", { run: state.run });
  requireUnended(state);
  const { open } = recordOf(state, task);
  if (!open?.tokenHash || open.handoff !== handoff) throw new TeamError("NOT_CLAIMED", { task, run: state.run });
  closeQuestion(draft.state, task);
  if (question)
    updateRecord(draft.state, task, { open: { ...open, asking: { id: draft.state.sequence, time, question } } });
}

export function closeQuestion(draft: RunState, task: string): void {
  const { open } = recordOf(draft, task);
  if (!open?.asking) return;
  const { asking: _closed, ...rest } = open;
  updateRecord(draft, task, { open: rest });
}

/** The oldest comes first. */
export function liveQuestions(state: RunState): LiveQuestion[] {
  return claimedRecords(state)
    .flatMap(({ id: task, attempt, open }) => {
      if (!open?.asking) return [];
      const { id, time, question } = open.asking;
      return { id, time, task, attempt, ...question };
    })
    .sort((one, other) => one.id - other.id);
}

export function requireLiveQuestion(state: RunState, id: number): LiveQuestion {
  const question = liveQuestions(state).find((each) => each.id === id);
  if (!question) throw new TeamError("QUESTION_CLOSED", { run: state.run });
  return question;
}

export function describeAsking({ task, kind, text, paths = [] }: LiveQuestion): string {
  return say(`asking.${kind}`, { task, text, paths });
}

/** A command that answers it. */
export function askingCommand({ task, kind }: LiveQuestion, run: string): string {
  return kind === "fact"
    ? `team tell "Use your own judgement" --task ${shellWord(task)} --run ${run}`
    : `team allow ${shellWord(task)} --run ${run}`;
}
