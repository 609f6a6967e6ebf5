import { sync } from "../../commands/land/sync.ts";
import { say } from "../../messages/catalogue.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Finish",
  summary: "Merge your branch into a run. A conflict becomes a task",
  options: { base: { value: "REV", help: "What to merge in. Default: the branch that the run would land on" } },
  examples: ["team sync", "team sync --base origin/main"],
  async run({ flags, team }) {
    const done = await sync(await team(), flags);
    return statusOutput(
      done,
      lines(
        say(done.merged ? "sync.done" : "sync.same"),
        done.conflicts.length > 0 && say("sync.conflicts", { paths: done.conflicts }),
      ),
    );
  },
});
