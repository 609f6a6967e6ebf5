import { pause } from "../../commands/decide/control.ts";
import { defineCommand } from "../command.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Decide",
  summary: "Halt a run: its agents are stopped, and what they have done is kept",
  arguments: "[QUESTION]",
  options: { reason: { value: "TEXT", help: "The same as QUESTION" } },
  examples: ["team pause", 'team pause "Is the limit per user or per address?"'],
  async run({ args: [question], flags, team }) {
    return statusOutput(await pause(await team(), { run: flags.run, question: question ?? flags.reason }));
  },
});
