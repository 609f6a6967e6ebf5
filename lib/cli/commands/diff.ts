import { diff, sinceNote } from "../../commands/show/diff.ts";
import { say } from "../../messages/catalogue.ts";
import { defineCommand } from "../command.ts";
import { paintDiff, print, STDERR } from "../terminal.ts";

export const command = defineCommand({
  group: "Look",
  summary: "Show what a run or a task changed, or what a review or gate pins",
  arguments: "[TASK]",
  options: { attempt: { value: "N", number: "count", help: "Only this attempt of the task" } },
  examples: ["team diff", "team diff TASK-ship", "team diff TASK-api --attempt 2"],
  async run({ args: [task], flags, team }) {
    const found = await diff(await team(), { ...flags, task });
    if (found.pins && !flags.json) print(STDERR, say("diff.pins", { digest: found.pins.slice(0, 12) }));
    if (found.since && !flags.json) print(STDERR, sinceNote(found).trimEnd(), paintDiff);
    return { json: found, text: () => found.patch, paint: paintDiff, verbatim: true };
  },
});
