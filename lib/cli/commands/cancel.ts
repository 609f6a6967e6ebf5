import { cancel } from "../../commands/decide/control.ts";
import { defineCommand } from "../command.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Finish",
  summary: "End a run for good. Its branch and all its work are kept",
  options: { reason: { value: "TEXT", help: "Why" } },
  examples: ['team cancel --reason "No longer needed"'],
  async run({ flags, team }) {
    return statusOutput(await cancel(await team(), flags));
  },
});
