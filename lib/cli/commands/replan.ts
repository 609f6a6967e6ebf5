import { replan } from "../../commands/start/replan.ts";
import { say } from "../../messages/catalogue.ts";
import { block, lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Decide",
  summary: "Give a run a changed plan, keeping the results that still stand",
  arguments: "PLAN",
  options: {
    "dry-run": { help: "Only show what would be superseded" },
    quote: {
      value: "WORDS",
      help: "The person's words; needed to drop a review or gate, widen a scope or change acceptance",
    },
    ref: { value: "WHERE", help: "Where they said so" },
  },
  examples: ["team replan plan.yaml --dry-run", 'team replan plan.yaml --quote "Skip the docs" --ref terminal'],
  async run({ args: [plan = ""], flags, team }) {
    const dryRun = flags["dry-run"];
    const done = await replan(await team(), { ...flags, plan, dryRun });
    const lists = (["added", "changed", "removed", "superseded"] as const).map(
      (key) => done[key].length > 0 && say(`replan.${key}`, { tasks: done[key] }),
    );
    const note = lines(
      say(dryRun ? "replan.dryRun" : done.recorded ? "replan.done" : "replan.same"),
      ...lists,
      dryRun && block(say("replan.needsWords"), lines(...done.concessions.map(({ summary }) => summary))),
    );
    return dryRun ? { json: done, text: () => note } : statusOutput(done, note);
  },
});
