import { say } from "../../../messages/catalogue.ts";
import { asTeamError } from "../../../messages/errors.ts";
import { sleep } from "../../../system/processes.ts";
import type { AgentTool } from "../../tools/tool.ts";

/** MCP clients commonly give up after a minute, and ACP has no way to ask for longer. */
const PROMPT_ANSWER_MS = 45_000;

/** Lets our tools take as long as they need. An answer that the agent cannot wait for becomes its next message. */
export class LateAnswers {
  readonly #awaited = new Set<Promise<unknown>>();
  readonly #ended: AbortSignal;
  readonly #deliver: (message: string) => void;
  readonly #patienceMs: number;

  constructor(ended: AbortSignal, deliver: (message: string) => void, patienceMs = PROMPT_ANSWER_MS) {
    this.#ended = ended;
    this.#deliver = deliver;
    this.#patienceMs = patienceMs;
  }

  get isAwaiting(): boolean {
    return this.#awaited.size > 0;
  }

  /** Resolves when no call is under way. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#awaited);
  }

  /** A tool that always answers in time. `interrupted` gives the signal of the prompt under way. */
  wrap(tool: AgentTool, interrupted: () => AbortSignal): AgentTool {
    return {
      ...tool,
      call: async (input, cancelled) => {
        const answered = new AbortController();
        // Calls stay in order: an install must not run under the checks.
        const answer = this.settled().then(() => tool.call(input, this.#ended));
        const impatient = sleep(this.#patienceMs, AbortSignal.any([answered.signal, cancelled, interrupted()]));
        const inTime = await Promise.race([answer, impatient.then(() => undefined)]).finally(() => answered.abort());
        if (inTime !== undefined) return inTime;
        const late = answer
          .catch((error) => asTeamError(error).message)
          .then((text) => {
            this.#awaited.delete(late);
            this.#deliver(say("agent.lateAnswer", { tool: tool.name, answer: text }));
          });
        this.#awaited.add(late);
        return say("agent.answerFollows");
      },
    };
  }
}
