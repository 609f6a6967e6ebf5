import { claim } from "../../commands/attempt/claim.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { block, lines, table } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Work on a task",
  summary: "Take a ready task: commit its handoff sheet and make its worktree",
  arguments: "TASK",
  options: { "no-worktree": { help: "Make no worktree; hand off with --token, and --from if files change" } },
  examples: ["team claim TASK-api", "team claim TASK-review --no-worktree --json"],
  async run({ args: [task = ""], flags, team }) {
    const claimed = await claim(await team(), { run: flags.run, task, worktree: !flags["no-worktree"] });
    const { run, attempt, worktree, sheet, result, output, token } = claimed;
    const finish = worktree
      ? `cd ${shellWord(worktree)} && team finish`
      : `team finish ${shellWord(task)} --token ${token} --run ${run}`;
    const rows = Object.entries({ worktree, sheet, result, output, token }).flatMap(([key, value]) =>
      value ? [[key, value]] : [],
    );
    return {
      json: claimed,
      text: () =>
        lines(block(say("claim.done", { task, attempt }), table(rows)), say("claim.next", { command: finish })),
    };
  },
});
