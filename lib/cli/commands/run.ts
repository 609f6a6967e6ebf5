import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { requirePerson, type Team } from "../../clone/team.ts";
import { start } from "../../commands/start/start.ts";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { AGENT_OPTIONS, agentOptionsFrom, GOAL_OPTIONS, JOBS_OPTION } from "../options/agent-options.ts";
import { print, STDERR } from "../terminal.ts";
import { dispatchOutput } from "../views/dispatch.ts";
import { showProgress } from "../views/progress.ts";
import { otherRunsNote, START_OPTIONS, startNote, startOptionsFrom } from "../views/start.ts";
import { paintStatus, taskTable } from "../views/status.ts";

const PLAN_ENDING = /\.(ya?ml|json)$/i;
const WRITTEN_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** A goal costs money and changes code, so what could be a mistyped file name is never taken for one. */
function isGoal({ cwd }: Team, text: string): boolean {
  const isFile = (name: string): boolean =>
    existsSync(resolve(cwd, name)) && !statSync(resolve(cwd, name)).isDirectory();
  if (isFile(text)) return false;
  const words = text.trim().split(/\s+/);
  const isSentence = words.length > 1 || (WRITTEN_WITHOUT_SPACES.test(text) && !/^[^/]*\/|\.\w{2,5}$/.test(text));
  // "Sort the keys of package.json" ends with a file that is there.
  const endsLikePlan = PLAN_ENDING.test(text.trim()) && !(words.length > 2 && isFile(words.at(-1) as string));
  if (isSentence && !endsLikePlan && !/^(\.{0,2}|~)\//.test(text)) return true;
  throw new TeamError("PLAN_OR_GOAL", { text });
}

export const command = defineCommand({
  group: "Run",
  summary: "Run a goal or a plan with agents, or go on with a run, until it is complete or needs you",
  arguments: "[GOAL|PLAN]",
  options: {
    goal: { value: "WORDS", help: "A goal, also if it looks like a file's name" },
    ...GOAL_OPTIONS,
    ...JOBS_OPTION,
    ...AGENT_OPTIONS,
    ...START_OPTIONS,
  },
  examples: [
    'team run "add rate limiting to the API" --budget 5',
    'team run "fix the typo in the help" --quick',
    "team run plan.yaml --jobs 3",
    "team run",
  ],
  async run({ args: [given], flags, team: open, usageError }) {
    const words = flags.goal ?? given;
    if (given !== undefined && flags.goal !== undefined) usageError(say("usage.goalTwice"));
    if (words?.trim() === "") usageError(say("usage.goalEmpty"));
    if (words && flags.run) usageError(say("usage.planAndRun"));
    if (flags.shared !== undefined && !words) usageError(say("usage.sharedNeedsPlan"));
    const team = await open({ interruptible: true });
    requirePerson(team, "run");
    const goal = flags.goal ?? (given && isGoal(team, given) ? given : undefined);
    const stray = Object.keys(GOAL_OPTIONS).find((name) => name in flags);
    if (stray && !goal) usageError(say("usage.goalOnly", { option: `--${stray}` }));

    const options = { ...agentOptionsFrom(flags), run: flags.run, jobs: flags.jobs };
    let plan = goal ? undefined : given;
    if (goal) {
      const { initForGoal, runOfGoal } = await import("../../agents/drafting/goal.ts");
      const { describePlan, draftInView, questionsOutput } = await import("../views/goal.ts");
      // A remote that is not there is reported before the planner is paid.
      if (flags.shared !== undefined)
        await (await import("../../journal/remote/link.ts")).chooseRemote(team.repo, flags.shared);
      const made = await initForGoal(team, options);
      if (made)
        print(
          STDERR,
          lines(
            say("plan.initialised", { project: made.project }),
            made.setup && say("plan.setup", { command: made.setup }),
          ),
        );
      options.run = await runOfGoal(team, goal);
      if (options.run) print(STDERR, say("start.continued", { run: options.run }));
      else {
        const draft = await draftInView(team, goal, flags);
        if (!draft.plan) return questionsOutput("run", goal, flags, draft);
        print(STDERR, describePlan(draft.plan));
        plan = draft.file;
        options.spent = draft.usage;
      }
    }
    if (plan) {
      const started = await start(team, { plan, ...startOptionsFrom(flags), reuse: true });
      const others = !goal && (await otherRunsNote(team, started));
      print(STDERR, lines(startNote(started), others, !goal && taskTable(started)), paintStatus);
      options.run = started.run;
    }
    const { dispatch } = await import("../../agents/dispatch/dispatcher.ts");
    const { onActivity, onNotice, above, close } = showProgress();
    const report = await dispatch(above(team), { ...options, onActivity, onNotice }).finally(close);
    return dispatchOutput(report, options.spent);
  },
});
