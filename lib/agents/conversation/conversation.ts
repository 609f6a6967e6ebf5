import type { Usage } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { addUsage } from "../../protocol/state.ts";
import { oneLine } from "../../protocol/text.ts";
import { sleep } from "../../system/processes.ts";
import { stopwatch } from "../../system/stopwatch.ts";
import { withoutNesting } from "../hosts/built-in.ts";
import type { Host, HostOutcome, Job } from "../hosts/host.ts";
import type { Budget } from "./budget.ts";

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
}

/** The turns of one agent on one piece of work. The job's time-out is for all of them together, without the waits. */
export class Conversation {
  usage: Usage = { ms: 0 };
  session?: string;
  readonly #host: Host;
  readonly #job: Omit<Job, "prompt">;
  readonly #terms: Terms;
  readonly #told: string[] = [];

  constructor(host: Host, job: Omit<Job, "prompt">, terms: Terms) {
    this.session = job.session;
    this.#host = host;
    this.#job = job;
    this.#terms = terms;
  }

  /** Gets the agent's reply, through transient failures and usage limits, and as far as the budget goes. */
  async tell(message: string): Promise<HostOutcome> {
    const { retries = DEFAULT_RETRIES, budget, agents = 1, onNotice } = this.#terms;
    const { signal } = this.#job.program;
    this.#told.push(message);
    let prompt = message;
    for (let failures = 0; ; ) {
      const share = this.#host.priced ? await budget.reserve(agents, signal) : undefined;
      const spent = this.#host.answers && budget.exhausted();
      if (signal?.aborted) return { failure: "It was stopped." };
      if (spent) return { failure: spent, cause: "budget" };
      const outcome = await this.#turn(prompt, share?.usd).finally(share?.release);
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
        onNotice?.(say("hosts.retrying", { seconds, failure: oneLine(failure, 160) }));
        await sleep(seconds * 1000, signal);
      } else return outcome;
      // The failure may have come before the host stored the message.
      prompt = `An error cut your last turn short. Keep what you have done, and go on with this:\n\n${message}`;
    }
  }

  async #awaitReset(resetsAt: number): Promise<void> {
    const { signal, onOutput } = this.#job.program;
    const notice = say("hosts.limit", { host: this.#host.name, time: localTime(new Date(resetsAt)) });
    this.#terms.onNotice?.(notice);
    onOutput?.(notice, "stdout");
    const left = (): number => resetsAt + RESET_MARGIN_MS - Date.now();
    while (left() > 0 && !signal?.aborted) await sleep(Math.min(left(), LOOK_EVERY_MS), signal);
  }

  async #turn(message: string, allowance?: number): Promise<HostOutcome> {
    const { session } = this;
    const { program } = this.#job;
    const limit = program.timeoutSeconds;
    const left = limit && Math.max(limit - (this.usage.ms ?? 0) / 1000, 0.001);
    const watch = stopwatch();
    const outcome = await this.#host
      .run({
        ...this.#job,
        // Without a session, the agent remembers nothing.
        prompt: session ? message : this.#told.join("\n\n"),
        session,
        allowance,
        program: { ...program, env: withoutNesting(program.env), timeoutSeconds: left },
      })
      .finally(watch.stop);
    const ms = watch.elapsed();
    this.session = outcome.session;
    this.usage = addUsage(this.usage, outcome.usage, { ms }) ?? {};
    this.#terms.budget.spend(outcome.usage);
    this.#terms.onTurn?.();
    const { onNotice, onDenied = (call) => onNotice?.(say("hosts.denied", { call })) } = this.#terms;
    for (const call of new Set(outcome.denied)) onDenied(oneLine(call, 200));
    return outcome.cause === "timeout"
      ? { ...outcome, failure: `It was stopped after ${limit} s.\n${outcome.failure}`.trim() }
      : outcome;
  }
}

/** As in 2027-01-05 13:46, which reads the same in every language. */
function localTime(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
