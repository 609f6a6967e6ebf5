import { tell } from "../../commands/decide/tell.ts";
import { say } from "../../messages/catalogue.ts";
import { firstNames } from "../../messages/lists.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Decide",
  summary: "Say something to the agents, answer one that asks, or ask for more once the work is done",
  arguments: "WORDS",
  options: {
    task: { value: "TASK", help: "Only this task. If it is done, a follow-up continues it. Default: every task" },
    ref: { value: "WHERE", help: "Where you said so. Default: terminal" },
  },
  examples: ['team tell "Count per user, not per address"', 'team tell "Add a test for an empty list" --task TASK-api'],
  async run({ args: [words], flags, team }) {
    const status = await tell(await team(), { ...flags, words });
    const { tasks, followUps, answered } = status.told;
    const others = tasks.filter((task) => task !== answered);
    return statusOutput(
      status,
      lines(
        answered && say("tell.answered", { task: answered }),
        others.length > 0 && say("tell.told", { tasks: firstNames(others, 10) }),
        followUps.length > 0 && say("tell.followUp", { tasks: followUps }),
      ),
    );
  },
});
