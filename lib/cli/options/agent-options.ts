import type { AgentOptions } from "../../agents/dispatch/assignment.ts";
import type { Flags, Options } from "../command.ts";

export const JOBS_OPTION = {
  jobs: { value: "N", number: "count", short: "j", help: "Agents at once. Default 4" },
} as const satisfies Options;

export const AGENT_OPTIONS = {
  host: { value: "NAME", help: "The host of every task that names none. Default: the project's, else one on PATH" },
  model: { value: "NAME", help: "The model of every task that names none" },
  timeout: { value: "SECONDS", number: "count", help: "The longest that an attempt may run. Default 3600" },
  budget: { value: "USD", number: "amount", help: "Pause when the run has cost this much, where hosts report cost" },
  "token-budget": { value: "N", number: "count", help: "Pause when the run has used this many tokens" },
} as const satisfies Options;

export function agentOptionsFrom(flags: Flags<typeof AGENT_OPTIONS>): AgentOptions {
  const { host, model, timeout, budget, "token-budget": tokenBudget } = flags;
  return { host, model, timeout, budget, tokenBudget };
}

export const GOAL_OPTIONS = {
  quick: { help: "No planner: implement, then review" },
  check: { value: "COMMAND", multiple: true, help: "A command that the work must pass, beside the project's checks" },
  "trust-checks": { help: "Let team run the checks that the planner thinks of, outside any sandbox" },
  answer: { value: "WORDS", multiple: true, help: "Your answer to the planner's questions: one each, or one for all" },
} as const satisfies Options;

export const BASE_OPTION = {
  "failing-checks": {
    value: "fix|skip",
    help: "If the project's checks fail before any work: make them pass, or do without them",
  },
} as const satisfies Options;
