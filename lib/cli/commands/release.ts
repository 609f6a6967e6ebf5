import { release } from "../../commands/attempt/release.ts";
import { say } from "../../messages/catalogue.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { ignoredNote } from "../views/finish.ts";

export const command = defineCommand({
  group: "Work on a task",
  summary: "Free a claimed task. Its work is saved, and its token stops working",
  arguments: "[TASK]",
  options: { reason: { value: "TEXT", help: "Why. Every later attempt is told" } },
  examples: ['team release TASK-api --reason "The agent hung"'],
  async run({ args: [task], flags, team: open, usageError }) {
    const team = await open();
    if (!task && !team.attempt) usageError(say("usage.argumentMissing", { argument: "TASK" }));
    const done = await release(team, { ...flags, task, byPerson: true });
    return {
      json: done,
      text: () =>
        lines(
          say(done.released ? "release.done" : "release.notHeld", { task: done.task }),
          done.saved && say("release.saved", { branch: done.saved }),
          done.ignored && ignoredNote(done.ignored),
          done.unsaved && say("release.unsaved", { folder: done.unsaved }),
        ),
    };
  },
});
