// From a goal typed on the page to its run. What the terminal would ask on the way, the page asks.
import { randomUUID } from "node:crypto";
import type { FailingBase } from "../agents/drafting/base-trial.ts";
import { startGoal } from "../agents/drafting/start-goal.ts";
import type { Team } from "../clone/team.ts";
import type { Plan, Usage } from "../generated/types.ts";
import { asTeamError, type ErrorReport, TeamError } from "../messages/errors.ts";
import type { Operator } from "./operator.ts";

const MOST_OUTPUT_LINES = 12;

export interface GoalRequest {
  goal: string;
  quick?: boolean;
  budget?: number;
  checks?: string[];
}

export type Prompt =
  | { kind: "question"; text: string }
  | { kind: "checks"; commands: string[] }
  | { kind: "base"; base: FailingBase }
  | { kind: "plan"; plan: Plan; usage?: Usage };

/** It is under way until it has a run or an error. */
export interface Drafting extends GoalRequest {
  id: string;
  notices: string[];
  /** The planner's latest lines. */
  output: string[];
  prompt?: Prompt & { id: string };
  run?: string;
  error?: ErrorReport;
}

/** One goal at a time, the same in every tab. */
export class GoalDialogue {
  drafting?: Drafting;
  readonly #team: Team;
  readonly #operator: Operator;
  readonly #onChange: () => void;
  #stop = new AbortController();
  #done = Promise.resolve();
  #reply: (answer: string) => void = () => {};

  constructor(team: Team, operator: Operator, onChange: () => void) {
    this.#team = team;
    this.#operator = operator;
    this.#onChange = onChange;
  }

  begin(request: GoalRequest): string {
    if (this.drafting && !this.drafting.run && !this.drafting.error) throw new TeamError("DRAFT_UNDER_WAY", {});
    const drafting: Drafting = { ...request, id: randomUUID(), notices: [], output: [] };
    this.drafting = drafting;
    this.#stop = new AbortController();
    this.#done = this.#draft(drafting, this.#stop.signal)
      .catch((cause) => {
        drafting.error = asTeamError(cause).toJSON();
      })
      .then(this.#onChange);
    this.#onChange();
    return drafting.id;
  }

  /** An answer names its prompt, so that it cannot land on the next one. */
  reply(prompt: string, answer: string): void {
    if (this.drafting?.prompt?.id !== prompt) throw new TeamError("DRAFT_MOVED_ON", {});
    this.#reply(answer);
  }

  /** Stops the planner. Nothing has been started, unless the plan was accepted. */
  async discard(): Promise<void> {
    const { drafting } = this;
    this.#stop.abort();
    await this.#done;
    if (this.drafting === drafting) this.drafting = undefined;
    this.#onChange();
  }

  async #draft(drafting: Drafting, signal: AbortSignal): Promise<void> {
    const { goal, quick, budget, checks } = drafting;
    const change = (part: Partial<Drafting>): void => {
      Object.assign(drafting, part);
      this.#onChange();
    };
    const onNotice = (text: string): void => change({ notices: [...drafting.notices, text] });
    const ask = async (prompt: Prompt): Promise<string> => {
      const answer = await new Promise<string>((resolve) => {
        this.#reply = resolve;
        if (signal.aborted) resolve("");
        signal.addEventListener("abort", () => resolve(""));
        change({ prompt: { ...prompt, id: randomUUID() } });
      });
      change({ prompt: undefined });
      if (signal.aborted) throw new TeamError("INTERRUPTED", {});
      return answer;
    };
    const started = await startGoal(
      { ...this.#team, signal, warn: ({ message }) => onNotice(message) },
      {
        goal,
        quick,
        budget,
        checks,
        onNotice,
        onOutput: (text) => change({ output: [...drafting.output, text].slice(-MOST_OUTPUT_LINES) }),
        ask: (text) => ask({ kind: "question", text }),
        trustChecks: async (commands) => (await ask({ kind: "checks", commands })) === "yes",
        failingChecks: async (base) => ((await ask({ kind: "base", base })) === "fix" ? "fix" : "skip"),
        onPlan: async ({ plan, usage }) => void (await ask({ kind: "plan", plan, usage })),
      },
    );
    // Every question waits for its answer, so a draft halts only when it is stopped.
    if ("state" in started) throw new TeamError("INTERRUPTED", {});
    drafting.run = started.run;
    if (!signal.aborted) this.#operator.run(started.run, { budget, spent: started.planning });
  }
}
