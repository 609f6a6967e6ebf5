import { status } from "../../runs/status.ts";
import { defineCommand } from "../command.ts";
import { statusOutput } from "../status-view.ts";

export const command = defineCommand({
  group: "Look",
  summary: "Show a run's tasks, what it waits for, and the next command",
  examples: ["team status", "team status --json"],
  async run({ flags, team }) {
    return statusOutput(await status(await team(), flags));
  },
});
