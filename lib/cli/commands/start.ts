import { start } from "../../commands/start/start.ts";
import { defineCommand } from "../command.ts";
import { START_OPTIONS, startNote, startOptionsFrom } from "../views/start.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Run",
  summary: "Check a plan and create its run, without starting any agent",
  arguments: "PLAN",
  options: START_OPTIONS,
  examples: ["team start plan.yaml", "team start plan.json --include-dirty", "team start plan.yaml --shared origin"],
  async run({ args: [plan = ""], flags, team }) {
    const started = await start(await team(), { plan, ...startOptionsFrom(flags) });
    return statusOutput(started, startNote(started));
  },
});
