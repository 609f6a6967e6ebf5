import { next } from "../../commands/show/status.ts";
import { say } from "../../messages/catalogue.ts";
import { block, lines, table } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Work on a task",
  summary: "List the tasks that can be claimed now, and why others wait",
  examples: ["team next", "team next --json"],
  async run({ flags, team }) {
    const found = await next(await team(), flags);
    const { tasks, waiting, state } = found;
    return {
      json: found,
      text: () =>
        lines(
          table(tasks.map(({ id, role, goal }) => [id, oneLine(role), oneLine(goal, 80)])) ||
            say("next.none", { state: say(`run.${state}`) }),
          block(say("next.waiting"), table(waiting.map(({ id, reason }) => [id, reason]))),
        ),
    };
  },
});
