import { resume } from "../../commands/decide/control.ts";
import { parseFacts } from "../../commands/decide/facts.ts";
import { defineCommand } from "../command.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Decide",
  summary: "Answer a paused run's question, so that it can go on",
  options: {
    answer: { value: "TEXT", help: "Your words, for the task that the question is about, or else for every task" },
    to: { value: "TASK", help: "The task to send back" },
    fact: { value: "NAME=VALUE", multiple: true, help: "A fact that a result left out" },
    rounds: { value: "N", number: "count", help: "More rework rounds for a review at its limit. Default 1" },
  },
  examples: [
    "team resume",
    'team resume --answer "Per user"',
    "team resume --fact storesCounts=true",
    "team resume --to TASK-api",
  ],
  async run({ flags, team, usageError }) {
    return statusOutput(await resume(await team(), { ...flags, facts: parseFacts(flags.fact, usageError) }));
  },
});
