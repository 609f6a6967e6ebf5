import { defineCommand } from "../command.ts";
import { choiceOf } from "../options/choice.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Print the shell's completion for commands, options, runs, tasks and roles",
  arguments: "bash|zsh|fish",
  options: { line: { value: "TEXT", help: "Print what could complete this command line. The scripts call this" } },
  examples: ['eval "$(team completion bash)"', 'eval "$(team completion zsh)"', "team completion fish | source"],
  async run({ args: [word = ""], flags: { line }, team, usageError }) {
    const { SHELLS, splitLine } = await import("../completion/shells.ts");
    const { script, format } = SHELLS[choiceOf(word, ["bash", "zsh", "fish"], usageError)];
    if (line === undefined) return { json: { script }, text: () => script };
    const typed = splitLine(line);
    const candidates = await (await import("../completion/candidates.ts")).complete(typed.words.slice(1), team);
    return { json: { candidates }, text: () => candidates.map((each) => format(each, typed)).join("\n") };
  },
});
