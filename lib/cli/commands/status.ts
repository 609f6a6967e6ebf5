import { status } from "../../commands/show/status.ts";
import { say } from "../../messages/catalogue.ts";
import { defineCommand } from "../command.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Look",
  summary: "Show a run's tasks, what it waits for, and the next command",
  options: { watch: { short: "w", help: "Follow the run until it is complete or cancelled" } },
  examples: ["team status", "team status --watch", "team status --json"],
  async run({ flags, team, usageError }) {
    if (!flags.watch) return statusOutput(await status(await team(), flags));
    if (flags.json) usageError(say("usage.watchJson"));
    return (await import("../views/status-watch.ts")).watchStatus(await team({ interruptible: true }), flags);
  },
});
