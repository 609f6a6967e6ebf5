import type { Usage } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { addUsage } from "../../protocol/state.ts";
import { oneLine } from "../../protocol/text.ts";
import { sleep } from "../../system/processes.ts";
import type { Host, HostOutcome, Job } from "../hosts/host.ts";
import type { Budget } from "./budget.ts";

/** How often refused work goes back to its agent. */
export const RESUBMISSIONS = 2;
const DEFAULT_RETRIES = 3;
const FIRST_DELAY_SECONDS = 2;
const LONGEST_DELAY_SECONDS = 300;

export interface Terms {
  budget: Budget;
  /** How many agents share the budget at once. */
  agents?: number;
  /** Further tries after transient failures. */
  retries?: number;
  onNotice?(text: string): void;
  /** Called after each turn, when `usage` and `session` have changed. */
  onTurn?(): void;
}

/** The turns of one agent on one piece of work. The job's time-out is for all of them together. */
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

  /** Gets the agent's reply, through transient failures and as far as the budget goes. */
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
      if (outcome.cause !== "transient" || failures >= retries) return outcome;
      const seconds = Math.min(FIRST_DELAY_SECONDS * 4 ** failures++, LONGEST_DELAY_SECONDS);
      onNotice?.(say("hosts.retrying", { seconds, failure: oneLine(outcome.failure ?? "", 160) }));
      await sleep(seconds * 1000, signal);
      // The failure may have come before the host stored the message.
      prompt = `An error cut your last turn short. Keep what you have done, and go on with this:\n\n${message}`;
    }
  }

  async #turn(message: string, allowance?: number): Promise<HostOutcome> {
    const { session } = this;
    const { program } = this.#job;
    const limit = program.timeoutSeconds;
    const left = limit && Math.max(limit - (this.usage.ms ?? 0) / 1000, 0.001);
    const startedAt = Date.now();
    const outcome = await this.#host.run({
      ...this.#job,
      // Without a session, the agent remembers nothing.
      prompt: session ? message : this.#told.join("\n\n"),
      session,
      allowance,
      program: { ...program, timeoutSeconds: left },
    });
    const ms = Date.now() - startedAt;
    this.session = outcome.session;
    this.usage = addUsage(this.usage, outcome.usage, { ms }) ?? {};
    this.#terms.budget.spend(outcome.usage);
    this.#terms.onTurn?.();
    if (!outcome.failure || !left || ms < left * 1000) return outcome;
    return {
      failure: outcome.failure.replace(/^(It exited with \d+\.\n?)?/, `It was stopped after ${limit} s.\n`).trim(),
    };
  }
}
