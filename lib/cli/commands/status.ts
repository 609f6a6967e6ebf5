import type { Team } from "../../clone/team.ts";
import { status } from "../../commands/show/status.ts";
import { say } from "../../messages/catalogue.ts";
import { hasCode } from "../../messages/errors.ts";
import { paragraphs } from "../../messages/text-layout.ts";
import { defineCommand, type Output } from "../command.ts";
import { statusOutput } from "../views/status.ts";

/** A program that asks for JSON expects one run, so it is told to name it. */
async function statusOrRuns(team: Team, flags: { run?: string; json?: boolean }): Promise<Output> {
  try {
    return statusOutput(await status(team, flags));
  } catch (error) {
    if (flags.json || !hasCode(error, "SEVERAL_RUNS")) throw error;
  }
  const { isOpenRun, runs } = await import("../../commands/show/runs.ts");
  const { runTable } = await import("../views/runs.ts");
  const open = (await runs(team)).runs.filter(isOpenRun);
  return {
    json: { runs: open },
    text: () => paragraphs(runTable(open), say("runs.several", { run: open[0]?.id ?? "" })),
  };
}

export const command = defineCommand({
  group: "Look",
  summary: "Show a run's tasks, what it waits for, and the next command",
  options: { watch: { short: "w", help: "Follow the run until it is complete or cancelled" } },
  examples: ["team status", "team status --watch", "team status --json"],
  async run({ flags, team, usageError }) {
    if (!flags.watch) return statusOrRuns(await team(), flags);
    if (flags.json) usageError(say("usage.watchJson"));
    return (await import("../views/status-watch.ts")).watchStatus(await team({ interruptible: true }), flags);
  },
});
