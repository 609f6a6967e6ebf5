// Claude Code's input is closed after the prompt, since a wrapper script may read it to its end. So a person's later
// words reach it through a hook.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "../../messages/catalogue.ts";
import { replaceFile } from "../../system/files.ts";
import type { Inbox } from "../conversation/inbox.ts";

/** Claude Code shows the model only the start of a longer context. Such words wait for the next turn. */
const MOST_CHARACTERS = 9000;
/** No request follows the result, so its hook must leave the words where they are. */
const ALL_BUT_THE_RESULT = "^(?!StructuredOutput$)";

/** Leaves words in a folder, from which a hook adds them to the outcome of the next tool call. */
export class WordsByHook {
  readonly #folder: string;
  readonly #inbox: Inbox;
  #unheard: { file: string; words: string }[] = [];
  #count = 0;
  #reply?: string;

  constructor(folder: string, inbox: Inbox) {
    this.#folder = folder;
    this.#inbox = inbox;
    rmSync(folder, { recursive: true, force: true });
  }

  /** For the `hooks` of its settings. */
  get hooks(): object {
    const hookFor = (event: string): object[] => {
      const command = [
        `set -- ${shellWord(this.#folder)}/*.new; [ -e "$1" ] || exit 0`,
        // The words are for the agent, not for a subagent of its own.
        `case $(cat) in *'"agent_id":'*) exit 0;; esac`,
        `printf '{"hookSpecificOutput":{"hookEventName":"${event}","additionalContext":"'`,
        // Hooks of parallel calls run at once, and the rename lets only one take a file.
        `for file; do mv "$file" "$file.taken" 2>/dev/null && cat "$file.taken"; done; printf '"}}'`,
      ].join("\n");
      return [{ matcher: ALL_BUT_THE_RESULT, hooks: [{ type: "command", command }] }];
    };
    return Object.fromEntries(["PostToolUse", "PostToolUseFailure"].map((event) => [event, hookFor(event)]));
  }

  listen(): Promise<void> {
    return this.#inbox.listen(async (words) => {
      if (this.#unheard.reduce((sum, each) => sum + each.words.length, words.length) > MOST_CHARACTERS) return false;
      const file = join(this.#folder, `${String(this.#count++).padStart(6, "0")}.new`);
      replaceFile(file, JSON.stringify(`${words}\n\n`).slice(1, -1));
      this.#unheard.push({ file, words });
      return true;
    });
  }

  /** A new reply of the model shows that it has heard what the hook had taken. */
  noteReply(id: string | undefined): void {
    if (id !== this.#reply) this.#unheard = this.#unheard.filter(({ file }) => existsSync(file));
    this.#reply = id;
  }

  /** Words that the model has not heard go back, to open its next turn. */
  async close(): Promise<void> {
    await this.#inbox.close();
    this.#inbox.waiting.unshift(...this.#unheard.map(({ words }) => words));
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
