import { approve } from "../../commands/decide/gates.ts";
import { defineCommand } from "../command.ts";
import { ANSWER_OPTIONS, answerFrom } from "../views/gate-prompt.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Decide",
  summary: "Approve the exact files that a gate has pinned",
  arguments: "TASK",
  options: ANSWER_OPTIONS,
  examples: ["team approve TASK-ship", 'team approve TASK-ship --quote "Ship it" --ref "stand-up, 2 May"'],
  async run({ args: [task = ""], flags, team: open }) {
    const team = await open();
    return statusOutput(await approve(team, await answerFrom(team, "approve", task, flags)));
  },
});
