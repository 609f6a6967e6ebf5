import { diff, sinceNote } from "../../commands/show/diff.ts";
import { say } from "../../messages/catalogue.ts";
import { defineCommand } from "../command.ts";
import { paintDiff, print, STDERR } from "../terminal.ts";
import { statText } from "../views/diff.ts";

export const command = defineCommand({
  group: "Look",
  summary: "Show what a run or a task changed, or what a review or gate pins",
  arguments: "[TASK]",
  options: {
    attempt: { value: "N", number: "count", help: "Only this attempt of the task" },
    stat: { help: "A line for each file, in place of the patch" },
    seen: { value: "DIGEST", help: "For a review or gate: lead with what changed since these pins" },
  },
  examples: ["team diff --stat", "team diff TASK-ship", "team diff TASK-api --attempt 2"],
  async run({ args: [task], flags, team }) {
    const found = await diff(await team(), { ...flags, task });
    if (found.pins && !flags.json) print(STDERR, say("diff.pins", { digest: found.pins.slice(0, 12) }));
    const note = sinceNote(found, found.earlier?.stat && statText(found.earlier.stat));
    if (note && !flags.json) print(STDERR, note.trimEnd(), paintDiff);
    const { stat } = found;
    if (stat) return { json: found, text: () => statText(stat) || say("stat.none") };
    return { json: found, text: () => found.patch, paint: paintDiff, verbatim: true };
  },
});
