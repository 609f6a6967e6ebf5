// A person's words. They go to tasks that are still to be done, and become a follow-up to work that is delivered.

import type { LineComment, TellEvent, Told } from "../generated/types.ts";
import { TeamError } from "../messages/errors.ts";
import { pathAndLine } from "../messages/text-layout.ts";
import { closeQuestion, requireLiveQuestion } from "./asking.ts";
import type { Draft } from "./decision.ts";
import { addFollowUp, lastAuthor } from "./follow-ups.ts";
import { ancestorsOf, type Run, type Task, taskOf } from "./graph.ts";
import { followedBy, isByHand } from "./late-work.ts";
import { assess } from "./progress.ts";
import { hasRule } from "./rules.ts";
import { type RunState, recordOf } from "./state.ts";

export function tell(run: Run, state: RunState, event: TellEvent, draft: Draft): void {
  if (!hasRule(run.header, "steering")) throw new TeamError("RUN_TOO_OLD", { run: state.run });
  if (state.status === "cancelled") throw new TeamError("RUN_CANCELLED", { run: state.run });
  const { quote, task, comments = [], answers, granted } = event;
  if (answers !== undefined) {
    const asked = requireLiveQuestion(state, answers);
    if (comments.length > 0 || (task ?? asked.task) !== asked.task || (granted && asked.kind !== "permission"))
      throw new TeamError("NO_SUCH_QUESTION", { run: state.run });
    closeQuestion(draft.state, asked.task);
    keepWords(draft.state, { text: quote, task, question: asked.text, answers, granted });
    return;
  }
  const texts = new Map<string | undefined, string[]>();
  for (const each of sharedOut(quote, task, comments)) {
    const named = each.task === undefined ? undefined : taskOf(run, each.task);
    const addressee = named && named.kind !== "gate" && !isByHand(named) ? named.id : undefined;
    texts.set(addressee, [...(texts.get(addressee) ?? []), commentText(each)]);
  }
  // Words for everybody go first: a follow-up to one task would make it look as if work were left.
  const forAll = texts.get(undefined);
  if (forAll) tellAll(draft, forAll.join("\n"), { isRequest: true });
  for (const [id, lines] of texts) if (id) tellTask(draft, taskOf(run, id), lines.join("\n"));
}

type Remark = Pick<LineComment, "message"> & Partial<LineComment>;

export function commentText({ path, line, message }: Remark): string {
  return path ? `${pathAndLine(path, line)}: ${message}` : message;
}

/** What stands for a person's words where they gave only comments on lines. */
export function quoteOf(comments: readonly LineComment[]): string {
  return comments.map(commentText).join("\n");
}

/** Words that name no task go with the comments, to each task that gets one. */
export function sharedOut(quote: string, named: string | undefined, comments: readonly LineComment[]): Remark[] {
  const placed = comments.map((comment) => ({ ...comment, task: comment.task ?? named }));
  if (quote === quoteOf(comments)) return placed;
  const readers = named || placed.length === 0 ? [named] : [...new Set(placed.map(({ task }) => task))];
  return [...readers.map((task) => ({ message: quote, task })), ...placed];
}

export function keepWords(draft: RunState, words: Omit<Told, "at">): void {
  draft.told = [...(draft.told ?? []), { at: draft.sequence, ...words }];
}

function tellTask(draft: Draft, task: Task, text: string): void {
  const { run, state } = draft;
  if (task.kind === "work" && recordOf(state, task.id).done && !isSentBack(state, task.id)) {
    keepWords(state, { text, task: followedBy(run, task.id), followUp: addFollowUp(draft, task, text, "task") });
    return;
  }
  const { phase, stale } = assess(run, state).standings.get(task.id) ?? {};
  const isOver = phase === "skipped" || (task.kind === "review" && phase === "done" && !stale);
  if (isOver) throw new TeamError("NOBODY_TO_TELL", { task: task.id, run: state.run });
  keepWords(state, { text, task: task.id });
}

export function isSentBack(state: RunState, id: string): boolean {
  return [...state.tasks.values()].some(({ objection }) => objection?.issues.some(({ task }) => task === id));
}

/**
 * They become a follow-up if no agent has work left. A request, unlike the answer to a pause, does so at any gate,
 * and may then reach beyond the plan's scopes.
 */
export function tellAll(draft: Draft, text: string, { isRequest = false } = {}): void {
  const { run, state } = draft;
  const { standings, objectors } = assess(run, state);
  const inPhase = (...phases: string[]): Task[] =>
    run.order.filter(({ id }) => phases.includes(standings.get(id)?.phase ?? ""));
  const isAgents = ({ kind }: Task): boolean => kind !== "gate";
  const isBuilder = ({ kind }: Task): boolean => kind === "work";
  const moving = inPhase("due", "open");
  const left = inPhase("pending", "due", "open");
  // A review that only has to look again will not do what the words ask.
  const hasReaders = left.some((task) => isBuilder(task) || (isAgents(task) && !recordOf(state, task.id).done));
  const isAtGate = isRequest && moving.length > 0 && !moving.some(isAgents);
  const candidates = isAtGate && hasReaders ? ancestorsOf(run, ...moving.map(({ id }) => id)) : run.tasks;
  const author = objectors.length === 0 && (isAtGate || !hasReaders) ? lastAuthor(run, state, candidates) : undefined;
  if (!author && state.status === "complete") throw new TeamError("RUN_COMPLETE", { run: state.run });
  const followUp = author && addFollowUp(draft, author, text, isRequest && !left.some(isBuilder) ? "project" : "role");
  keepWords(state, { text, followUp });
}

/** The words that are addressed to a task. */
export function wordsFor({ told = [] }: RunState, task: string): Told[] {
  return told.filter((words) => (words.task ?? task) === task);
}

/** Those that came after its open attempt got its sheet, and after event `heard`. */
export function unheardWords(state: RunState, task: string, heard = 0): Told[] {
  const since = Math.max(recordOf(state, task).open?.at ?? state.sequence, heard);
  return wordsFor(state, task).filter(({ at, followUp }) => at > since && !followUp);
}
