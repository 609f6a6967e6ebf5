import { amendAttempt, type BegunAttempt, isOpen } from "../../clone/attempts.ts";
import { secretsOf, withoutSecrets } from "../../clone/secrets.ts";
import { describeTold } from "../../commands/brief/told.ts";
import { notify } from "../../commands/settle/notify.ts";
import type { Asking, Told } from "../../generated/types.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import type { Words } from "../../messages/agent-words.ts";
import { limitsOf } from "../../project/config.ts";
import { type LiveQuestion, liveQuestions } from "../../protocol/asking.ts";
import { hasRule } from "../../protocol/rules.ts";
import { unheardWords } from "../../protocol/telling.ts";
import { sleep } from "../../system/processes.ts";
import type { Conversation } from "../conversation/conversation.ts";
import type { Person, Reply } from "../tools/tool.ts";
import type { AttemptWatch } from "./activity.ts";
import type { DispatchContext } from "./assignment.ts";

/** An agent can mostly do without a call, so it does not wait as long for one. */
const PERMISSION_PATIENCE_SECONDS = 60;

/** The dispatches in which a request for permission has gone unanswered. Their person has walked away. */
const unattended = new WeakSet<DispatchContext>();

/** Carries a person's words to the agent of one attempt, and its questions to the person. */
export class PersonLine implements Person {
  readonly #context: DispatchContext;
  readonly #attempt: BegunAttempt;
  readonly #watch: AttemptWatch;
  readonly #words: Words;
  readonly #conversation: () => Conversation;
  #latest: Snapshot;
  /** The last event whose words have been passed on. */
  #passed = 0;
  #waiting?: { id: number; settle(reply: Reply): void };
  /** The texts of the questions that have had an answer, in time or late. */
  readonly #answered = new Set<string>();

  constructor(
    context: DispatchContext,
    { attempt, snapshot }: { attempt: BegunAttempt; snapshot: Snapshot },
    watch: AttemptWatch,
    words: Words,
    conversation: () => Conversation,
  ) {
    this.#context = context;
    this.#attempt = attempt;
    this.#latest = snapshot;
    this.#watch = watch;
    this.#words = words;
    this.#conversation = conversation;
  }

  /** Passes on what is new in the run. */
  see(snapshot: Snapshot): void {
    if (snapshot.state.sequence < this.#latest.state.sequence) return;
    this.#latest = snapshot;
    if (!isOpen(snapshot, this.#attempt)) return;
    const { state } = snapshot;
    const waiting = this.#waiting;
    let answer: Told | undefined;
    for (const told of unheardWords(state, this.#attempt.task, this.#passed)) {
      this.#passed = told.at;
      if (told.question) this.#answered.add(told.question);
      if (waiting && told.answers === waiting.id) answer = told;
      else this.#conversation().interject(`${this.#words("told.now")}\n\n${describeTold(this.#words, told)}`);
    }
    if (waiting && !liveQuestions(state).some(({ id }) => id === waiting.id))
      waiting.settle({ words: answer?.text, granted: answer ? answer.granted : true });
  }

  /** Notes that the agent has heard all that was passed on. A handoff is refused while there is more. */
  noteHeard(): void {
    if (this.#passed > 0 && this.#conversation().unheard.length === 0)
      amendAttempt(this.#context.team.repo, this.#attempt, { heard: this.#passed });
  }

  hasAnswered(question: string): boolean {
    return this.#answered.has(this.#forRecord(question));
  }

  async ask(wanted: Omit<Asking, "until">, signal: AbortSignal): Promise<Reply | undefined> {
    const { project, options } = this.#context;
    const isPermission = wanted.kind === "permission";
    const patience = options.patience ?? limitsOf(project).patience;
    const seconds = isPermission ? Math.min(patience, PERMISSION_PATIENCE_SECONDS) : patience;
    if (seconds === 0 || !hasRule(this.#latest.run.header, "steering")) return undefined;
    if (isPermission && (!options.attended || unattended.has(this.#context))) return undefined;
    const until = new Date(Date.now() + seconds * 1000).toISOString();
    const asked = await this.#record({ ...wanted, text: this.#forRecord(wanted.text), until });
    const question = liveQuestions(asked.state).find(({ task }) => task === this.#attempt.task) as LiveQuestion;
    const reply = await this.#conversation().offTheClock(() => this.#wait(question, asked, seconds, signal));
    // A fact or a path can still be given until the attempt ends. A call that was denied is past.
    if (!reply && isPermission && !this.#watch.signal.aborted) {
      unattended.add(this.#context);
      await this.#record(undefined);
    }
    return reply;
  }

  async #wait(
    question: LiveQuestion,
    asked: Snapshot,
    seconds: number,
    signal: AbortSignal,
  ): Promise<Reply | undefined> {
    const closed = new AbortController();
    let reply: Reply | undefined;
    this.#waiting = {
      id: question.id,
      settle(given) {
        reply = given;
        closed.abort();
      },
    };
    // The dispatcher may have seen the answer already.
    this.see(this.#latest.state.sequence > asked.state.sequence ? this.#latest : asked);
    try {
      this.#watch.onQuestion(question, closed.signal);
      const ended = AbortSignal.any([closed.signal, signal, this.#watch.signal]);
      await Promise.all([sleep(seconds * 1000, ended), notify(this.#context.team, asked, question)]);
      return reply;
    } finally {
      this.#waiting = undefined;
      closed.abort();
    }
  }

  #forRecord(text: string): string {
    return withoutSecrets(text, secretsOf(this.#attempt));
  }

  async #record(question: Asking | undefined): Promise<Snapshot> {
    const { run, task, handoff } = this.#attempt;
    const event = { type: "ask", task, handoff, question } as const;
    return (await recordEvent(this.#context.team, run, () => ({ event }))).snapshot;
  }
}
