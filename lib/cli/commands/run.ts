import { dispatch } from "../../hosts/dispatcher.ts";
import { say } from "../../messages/catalogue.ts";
import { start } from "../../runs/start.ts";
import { defineCommand } from "../command.ts";
import { lines } from "../layout.ts";
import { dispatchOutput } from "../outcome-view.ts";
import { showProgress } from "../progress-view.ts";
import { START_OPTIONS, startNote, startOptionsFrom } from "../start-view.ts";
import { paintStatus, taskTable } from "../status-view.ts";
import { print, STDERR } from "../terminal.ts";

export const command = defineCommand({
  group: "Run",
  summary: "Start or continue a run, with agents, until it is complete or needs you",
  arguments: "[PLAN]",
  options: {
    jobs: { value: "N", number: "count", short: "j", help: "Agents at once. Default 4" },
    host: { value: "NAME", help: "The host of every task that names none" },
    timeout: { value: "SECONDS", number: "count", help: "The longest that an attempt may run. Default 3600" },
    ...START_OPTIONS,
  },
  examples: ["team run plan.yaml --jobs 3", "team run"],
  async run({ args: [plan], flags, team: open, usageError }) {
    if (plan && flags.run) usageError(say("usage.planAndRun"));
    const team = await open({ interruptible: true });
    const started = plan ? await start(team, { plan, ...startOptionsFrom(flags), reuse: true }) : undefined;
    if (started) print(STDERR, lines(startNote(started), taskTable(started)), paintStatus);
    const { onActivity, close } = showProgress();
    return dispatchOutput(
      await dispatch(team, { ...flags, run: started?.run ?? flags.run, onActivity }).finally(close),
    );
  },
});
