import { reject } from "../../commands/decide/gates.ts";
import { defineCommand } from "../command.ts";
import { ANSWER_OPTIONS, answerFrom } from "../views/gate-prompt.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Decide",
  summary: "Turn a gate down. The words go to the task that must do better",
  arguments: "TASK",
  options: {
    ...ANSWER_OPTIONS,
    to: { value: "TASK", help: "The task to send back. Default: the gate's reworkTo; with neither, the run pauses" },
  },
  examples: ['team reject TASK-ship --quote "The limit must be per user" --ref terminal --to TASK-api'],
  async run({ args: [task = ""], flags, team: open }) {
    const team = await open();
    return statusOutput(await reject(team, { ...(await answerFrom(team, "reject", task, flags)), to: flags.to }));
  },
});
