import { keepOutput, outputBehind } from "../../clone/command-output.ts";
import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import type { Fact, Question } from "../../generated/types.ts";
import { requireUnlanded } from "../../history/landed.ts";
import { loadRun } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import { selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { liveQuestions } from "../../protocol/asking.ts";
import { cleanPath } from "../../protocol/globs.ts";
import { requireUnended } from "../../protocol/preconditions.ts";
import { allowedPaths } from "../../protocol/scope.ts";
import { recordOf } from "../../protocol/state.ts";
import { notify } from "../settle/notify.ts";
import { settle } from "../settle/settle.ts";
import { type Status, statusOf } from "../show/status.ts";
import { asExpected } from "./facts.ts";
import { answer as answerLive } from "./live-questions.ts";

export interface ResumeOptions extends RunOption {
  /** Goes to the task that the question was about, or else to every task. */
  answer?: string;
  /** The task to send back. */
  to?: string;
  facts?: Record<string, Fact>;
  /** How many more rework rounds a review at its limit gets. Default 1. */
  rounds?: number;
}

export interface AllowOptions extends RunOption {
  task: string;
  /** If left out, what the task's agent is asking for. */
  paths?: string[];
  quote?: string;
  ref?: string;
}

const orNothing = (text: string | undefined): string | undefined => (text?.trim() ? text : undefined);

/** Stops dispatch and handoffs. A dispatcher stops its agents and saves their work. */
export async function pause(team: Team, options: RunOption & { question?: string } = {}): Promise<Status> {
  const id = await selectRun(team, options);
  await pauseWith(team, id, { reason: "person", text: orNothing(options.question) });
  return statusOf(team, await loadRun(team, id));
}

/** Does nothing to a run that is paused already: its question comes first. */
export async function pauseWith(team: Team, id: string, question: Question): Promise<void> {
  const { snapshot, decision } = await recordEvent(team, id, ({ state }) =>
    state.question ? undefined : { event: { type: "pause", question } },
  );
  if (decision && question.reason !== "person") await notify(team, snapshot);
}

export async function resume(team: Team, options: ResumeOptions = {}): Promise<Status> {
  requirePerson(team, "resume");
  const id = await selectRun(team, options);
  const { to, rounds } = options;
  const answer = orNothing(options.answer);
  const before = await settle(team, id);
  const facts = options.facts && asExpected(options.facts, before.state.question);
  const pairs = Object.entries(facts ?? {}).map((pair) => pair.join("="));
  if (pairs.length > 0 && before.state.question && before.state.question.reason !== "missing-fact")
    throw new TeamError("FACT_NOT_ASKED", { run: id, words: [answer ?? [], pairs].flat().join(" ") });
  // A person need not know whether the one question that waits has become a pause yet.
  const [live, another] = before.state.question ? [] : liveQuestions(before.state);
  if (live && !another && answer && !to && !facts) return answerLive(team, { run: id, id: live.id, words: answer });
  // Without an answer to lose, resuming a run that is not paused is no error.
  const isBare = [answer, to, facts, rounds].every((value) => value === undefined);
  if (!isBare || before.state.question) {
    await recordEvent(team, id, ({ state }) =>
      isBare && !state.question
        ? undefined
        : { event: { type: "resume", answer, to, facts, rounds, why: whySentBack(state.question, { answer, to }) } },
    );
    const { state } = before;
    const output = state.question && outputBehind(team.repo, state, state.question);
    // The task that is to mend the failure needs to see it.
    if (to && output) keepOutput(team.repo, id, { task: to, attempt: recordOf(state, to).attempt }, output);
  } else if (before.state.status === "cancelled") requireUnended(before.state);
  return statusOf(team, await settle(team, id));
}

/** A task that is sent back must be told something, also where neither the person nor the question has words. */
function whySentBack(question: Question | undefined, { answer, to }: ResumeOptions): string | undefined {
  if (question?.reason === "output-missing") return `These outputs are missing: ${question.paths?.join(", ")}`;
  return to && !answer && !question?.text ? "Do this task again." : undefined;
}

/** Widens a task's scope, whether it is claimed, blocked or still to come. */
export async function allow(team: Team, options: AllowOptions): Promise<Status> {
  requirePerson(team, "allow");
  const id = await selectRun(team, options);
  const { task, quote, ref } = options;
  const paths = options.paths?.map(cleanPath);
  if (!paths) {
    const asked = liveQuestions((await loadRun(team, id)).state).find((each) => each.task === task);
    if (!asked || asked.kind === "fact") throw new TeamError("NOT_ASKING", { task, run: id });
    return answerLive(team, { run: id, id: asked.id, grant: true, words: quote, ref: orNothing(ref) });
  }
  const { snapshot } = await recordEvent(team, id, ({ state }) => {
    const allowed = allowedPaths(state, task);
    const isNew = allowed.length === 0 || paths.some((path) => !allowed.includes(path));
    return isNew ? { event: { type: "allow", task, paths, quote: orNothing(quote), ref: orNothing(ref) } } : undefined;
  });
  return statusOf(team, snapshot);
}

/** Ends a run for good. The work of attempts in flight is saved, and its branch stays. */
export async function cancel(team: Team, options: RunOption & { reason?: string } = {}): Promise<Status> {
  requirePerson(team, "cancel");
  const id = await selectRun(team, options);
  const { snapshot, decision } = await recordEvent(team, id, async (now) => {
    await requireUnlanded(team, now);
    return now.state.status === "cancelled"
      ? undefined
      : { event: { type: "cancel", reason: orNothing(options.reason) } };
  });
  if (decision) await notify(team, snapshot);
  return statusOf(team, snapshot);
}
