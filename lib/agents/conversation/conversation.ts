import { type ActivityKind, activityWriter } from "../../clone/activity-feed.ts";
import type { Usage } from "../../generated/types.ts";
import { forTheRecord, say } from "../../messages/catalogue.ts";
import { addUsage } from "../../protocol/state.ts";
import { oneLine } from "../../protocol/text.ts";
import { sleep } from "../../system/processes.ts";
import { stopwatch } from "../../system/stopwatch.ts";
import { withoutNesting } from "../hosts/built-in.ts";
import type { Host, HostOutcome, Work } from "../hosts/host.ts";
import type { Budget } from "./budget.ts";
import { Inbox } from "./inbox.ts";

/** How often refused work goes back to its agent. */
export const RESUBMISSIONS = 2;
const DEFAULT_RETRIES = 3;
const FIRST_DELAY_SECONDS = 2;
const LONGEST_DELAY_SECONDS = 300;
/** Our clock and the vendor's may differ a little. */
const RESET_MARGIN_MS = 2000;
/** Timers stand still while a laptop sleeps, so a long wait looks at the clock this often. */
const LOOK_EVERY_MS = 30_000;

export interface Terms {
  budget: Budget;
  /** How many agents share the budget at once. */
  agents?: number;
  /** Further tries after transient failures. */
  retries?: number;
  onNotice?(text: string): void;
  /** Told of each tool call that the host refused. Default: a notice. */
  onDenied?(call: string): void;
  /** Called after each turn, when `usage` and `session` have changed. */
  onTurn?(): void;
  /** Called as soon as the host names a new session. */
  onSession?(id: string): void;
  /** If the host has lost the job's session, a new one will do. The first message must then say everything. */
  mayStartAfresh?: boolean;
}

/** The turns of one agent on one piece of work. The job's time-out is for all of them together, without the waits. */
export class Conversation {
  usage: Usage = { ms: 0 };
  session?: string;
  readonly #host: Host;
  readonly #job: Work;
  readonly #terms: Terms;
  /** Every message so far, for an agent that has no session to remember them. */
  readonly #told: string[] = [];
  readonly #denied = new Set<string>();
  readonly #addToFeed: ReturnType<typeof activityWriter>;
  readonly #inbox = new Inbox((words) => {
    this.#told.push(words);
    this.#report("told", words);
  });
  #waits = 0;

  constructor(host: Host, job: Work, terms: Terms) {
    this.session = job.session;
    this.#host = host;
    this.#job = job;
    this.#terms = terms;
    this.#addToFeed = activityWriter(job.program.log);
  }

  /** What was interjected and has not reached the agent. */
  get unheard(): readonly string[] {
    return this.#inbox.waiting;
  }

  /** Gets a person's words into the model's next request, in the middle of a turn too. */
  interject(words: string): void {
    this.#inbox.put(words);
  }

  /** Waits for something, such as a person's answer, that is not held against the agent's time. */
  async offTheClock<Value>(wait: () => Promise<Value>): Promise<Value> {
    this.#waits++;
    try {
      return await wait();
    } finally {
      this.#waits--;
    }
  }

  /** Gets the agent's reply. It has heard all that was interjected, unless it failed or is a shell command. */
  async tell(message: string): Promise<HostOutcome> {
    const outcome = await this.#reply(message);
    return this.#host.answers && !outcome.failure && this.unheard.length > 0 ? this.tell("") : outcome;
  }

  /** Goes on through transient failures and usage limits, and as far as the budget goes. */
  async #reply(message: string): Promise<HostOutcome> {
    const { retries = DEFAULT_RETRIES, budget, agents = 1 } = this.#terms;
    const { signal } = this.#job.program;
    const start = this.#told.length;
    if (message) this.#told.push(message);
    let prompt = message;
    for (let failures = 0; ; ) {
      const share = this.#host.priced ? await budget.reserve(agents, signal) : undefined;
      const spent = this.#host.answers && budget.exhausted();
      if (signal?.aborted) return { failure: forTheRecord("recorded.stopped") };
      if (spent) return { failure: spent, cause: "budget" };
      const outcome = await this.#turn(prompt, share?.usd).finally(share?.release);
      if (outcome.cause === "session" && this.session && (this.#terms.mayStartAfresh || !this.#job.session)) {
        this.#report("notice", say("hosts.newSession", { host: this.#host.name }));
        this.session = undefined;
        continue;
      }
      // Only its share is used up. The rest of the budget may still be there.
      if (outcome.cause === "budget" && outcome.usage?.costUsd) {
        prompt = "Go on from where you were stopped.";
        continue;
      }
      const { resetsAt, failure = "" } = outcome;
      if (resetsAt && resetsAt + RESET_MARGIN_MS > Date.now()) await this.#awaitReset(resetsAt);
      // A limit that outlasts its reset is given a few more tries, and no endless loop.
      else if ((resetsAt || outcome.cause === "transient") && failures < retries) {
        const seconds = Math.min(FIRST_DELAY_SECONDS * 4 ** failures++, LONGEST_DELAY_SECONDS);
        this.#notify(say("hosts.retrying", { seconds, failure: oneLine(failure, 160) }));
        await sleep(seconds * 1000, signal);
      } else return outcome;
      // The failure may have come before the host stored the message.
      const said = this.#told.slice(start).join("\n\n");
      prompt = `An error cut your last turn short. Keep what you have done, and go on with this:\n\n${said}`;
    }
  }

  async #awaitReset(resetsAt: number): Promise<void> {
    const { signal } = this.#job.program;
    this.#notify(say("hosts.limit", { host: this.#host.name, time: localTime(new Date(resetsAt)) }));
    const left = (): number => resetsAt + RESET_MARGIN_MS - Date.now();
    while (left() > 0 && !signal?.aborted) await sleep(Math.min(left(), LOOK_EVERY_MS), signal);
  }

  async #turn(message: string, allowance?: number): Promise<HostOutcome> {
    const { session } = this;
    const { program } = this.#job;
    const limit = program.timeoutSeconds;
    const left = limit && Math.max(limit - (this.usage.ms ?? 0) / 1000, 0.001);
    const isPaused = (): boolean => this.#waits > 0;
    const watch = stopwatch(undefined, isPaused);
    const words = this.#inbox.takeAll();
    this.#denied.clear();
    const outcome = await this.#host
      .run({
        ...this.#job,
        // Without a session, the agent remembers nothing.
        prompt: (session ? [message, ...words] : this.#told).filter(Boolean).join("\n\n"),
        session,
        allowance,
        program: { ...program, env: withoutNesting(program.env), timeoutSeconds: left, isPaused },
        inbox: this.#inbox,
        report: (kind, text) => this.#report(kind, text),
        onSession: (id) => {
          if (id !== this.session) this.#terms.onSession?.(id);
          this.session = id;
        },
      })
      .finally(watch.stop);
    const ms = watch.elapsed();
    await this.#inbox.close();
    this.usage = addUsage(this.usage, outcome.usage, { ms }) ?? {};
    this.#terms.budget.spend(outcome.usage);
    this.#terms.onTurn?.();
    this.#addToFeed({ kind: "usage", text: "", usage: this.usage });
    return outcome.cause === "timeout"
      ? {
          ...outcome,
          failure: `${forTheRecord("recorded.timeout", { seconds: String(limit) })}\n${outcome.failure}`.trim(),
        }
      : outcome;
  }

  #notify(text: string): void {
    this.#terms.onNotice?.(text);
    this.#report("notice", text);
  }

  #report(kind: ActivityKind, text: string): void {
    if (!text.trim() || (kind === "denied" && this.#denied.has(text))) return;
    this.#addToFeed({ kind, text });
    if (kind !== "denied") return void this.#job.program.onOutput?.(text, "stdout");
    this.#denied.add(text);
    const { onNotice, onDenied = (call) => onNotice?.(say("hosts.denied", { call })) } = this.#terms;
    onDenied(oneLine(text, 200));
  }
}

/** As in 2027-01-05 13:46, which reads the same in every language. */
function localTime(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
