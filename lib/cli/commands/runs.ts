import { isOpenRun, runs } from "../../commands/show/runs.ts";
import { say } from "../../messages/catalogue.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { runTable } from "../views/runs.ts";

const ENDED_SHOWN = 10;

export const command = defineCommand({
  group: "Look",
  summary: "List the runs, with their state, their age and what each waits for",
  options: { all: { help: "List every run that has ended, and not only the last ten" } },
  examples: ["team runs", "team runs --all", "team runs --json"],
  async run({ flags, team }) {
    const found = await runs(await team());
    const ended = found.runs.filter((run) => !isOpenRun(run));
    const hidden = new Set(flags.all ? [] : ended.slice(ENDED_SHOWN));
    const text = (): string =>
      lines(
        runTable(found.runs.filter((run) => !hidden.has(run))) || say("runs.none"),
        hidden.size > 0 && say("runs.more", { count: hidden.size }),
      );
    return { json: found, text };
  },
});
