import type { Usage } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { addUsage } from "../../protocol/state.ts";
import { sleep } from "../../system/processes.ts";

const WAIT_MS = 100;
/** Less than this buys nothing. */
const LEAST_USD = 0.0001;

export interface BudgetLimits {
  /** US dollars for the whole run. */
  budget?: number;
  /** Tokens, in and out, for the whole run. */
  tokenBudget?: number;
}

/** What a run has spent, and what the turns under way may still spend. */
export class Budget {
  readonly #limits: BudgetLimits;
  readonly #held = new Set<{ usd: number }>();
  #spent: Usage;

  constructor(limits: BudgetLimits, spent: Usage = {}) {
    this.#limits = limits;
    this.#spent = spent;
  }

  /** Says which limit has been reached, if one has. */
  exhausted(): string | undefined {
    const { budget = Number.POSITIVE_INFINITY, tokenBudget = Number.POSITIVE_INFINITY } = this.#limits;
    const { costUsd = 0, inputTokens = 0, outputTokens = 0 } = this.#spent;
    const tokens = inputTokens + outputTokens;
    if (budget - costUsd < LEAST_USD) return say("budget.dollars", { spent: costUsd.toFixed(2), limit: budget });
    return tokens >= tokenBudget ? say("budget.tokens", { spent: tokens, limit: tokenBudget }) : undefined;
  }

  spend(usage: Usage | undefined): void {
    this.#spent = addUsage(this.#spent, usage) ?? {};
  }

  /**
   * Sets aside one turn's share of the dollars that are left, so that agents in parallel cannot each spend them all.
   * While others hold everything, it waits for what they leave.
   */
  async reserve(agents: number, signal?: AbortSignal): Promise<{ usd?: number; release(): void }> {
    const { budget } = this.#limits;
    while (budget !== undefined && !signal?.aborted && !this.exhausted()) {
      const free = [...this.#held].reduce((left, { usd }) => left - usd, budget - (this.#spent.costUsd ?? 0));
      if (free >= LEAST_USD) {
        const share = { usd: free / Math.max(1, agents - this.#held.size) };
        this.#held.add(share);
        return { ...share, release: () => this.#held.delete(share) };
      }
      await sleep(WAIT_MS);
    }
    return { release() {} };
  }
}
