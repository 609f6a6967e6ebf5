import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Dispatched } from "../../agents/dispatch/dispatcher.ts";
import { PLAN_ENDING, readTaskList } from "../../agents/drafting/task-list.ts";
import { continueRun, runGoal, runPlan } from "../../agents/run.ts";
import { requirePerson, type Team } from "../../clone/team.ts";
import type { Started } from "../../commands/start/start.ts";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { AGENT_OPTIONS, agentOptionsFrom, BASE_OPTION, GOAL_OPTIONS, JOBS_OPTION } from "../options/agent-options.ts";
import { choiceOf } from "../options/choice.ts";
import { print, STDERR } from "../terminal.ts";
import { dispatchOutput } from "../views/dispatch.ts";
import { showProgress } from "../views/progress.ts";
import { pauseDialogue, watching } from "../views/questions.ts";
import { otherRunsNote, START_OPTIONS, startNote, startOptionsFrom } from "../views/start.ts";
import { paintStatus, taskTable } from "../views/status.ts";

const WRITTEN_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
/** How a request starts, as in "add a compose.yml". One word after it, as in "update plan.yaml", could still be a name. */
const REQUEST =
  /^(please\s+)?(add|create|write|generate|make|fix|update|change|edit|remove|delete|rename|move|convert|split|merge|sort|validate|document)\s+\S+\s+\S|^(请|添加|新增|创建|生成|编写|修复|修改|更新|删除)\S*\s/i;

/** A goal costs money and changes code, so what could be a mistyped file name is never taken for one. */
function isGoal({ cwd }: Team, text: string): boolean {
  const isFile = (name: string): boolean =>
    existsSync(resolve(cwd, name)) && !statSync(resolve(cwd, name)).isDirectory();
  if (isFile(text)) return false;
  const words = text.trim().split(/\s+/);
  const isSentence = words.length > 1 || (WRITTEN_WITHOUT_SPACES.test(text) && !/^[^/]*\/|\.\w{2,5}$/.test(text));
  // "Sort the keys of package.json" ends with a file that is there.
  const isPlainlyGoal = REQUEST.test(text.trim()) || (words.length > 2 && isFile(words.at(-1) as string));
  const endsLikePlan = PLAN_ENDING.test(text.trim()) && !isPlainlyGoal;
  if (isSentence && !endsLikePlan && !/^(\.{0,2}|~)\//.test(text)) return true;
  throw new TeamError("PLAN_OR_GOAL", { text });
}

export const command = defineCommand({
  group: "Run",
  summary: "Run a goal, a task list or a plan with agents, or go on with a run, until it is complete or needs you",
  arguments: "[GOAL|FILE]",
  options: {
    goal: { value: "WORDS", help: "A goal, also if it looks like a file's name" },
    ...GOAL_OPTIONS,
    ...BASE_OPTION,
    land: { help: "Go on until the run has landed, or needs you" },
    all: { help: "With --land: every open run, in turn" },
    ...JOBS_OPTION,
    ...AGENT_OPTIONS,
    ...START_OPTIONS,
  },
  examples: [
    'team run "add rate limiting to the API" --budget 5',
    'team run "fix the typo in the help" --quick --land',
    "team run specs/001-search/tasks.md",
    "team run plan.yaml --jobs 3",
    "team run",
  ],
  async run({ args: [given], flags, team: open, usageError }) {
    const words = flags.goal ?? given;
    if (given !== undefined && flags.goal !== undefined) usageError(say("usage.goalTwice"));
    if (words?.trim() === "") usageError(say("usage.goalEmpty"));
    if (words && flags.run) usageError(say("usage.planAndRun"));
    if (flags.shared !== undefined && !words) usageError(say("usage.sharedNeedsPlan"));
    if (flags.all && (!flags.land || words || flags.run)) usageError(say("usage.allAlone"));
    const failing = flags["failing-checks"];
    const failingChecks = failing === undefined ? undefined : choiceOf(failing, ["fix", "skip"], usageError);
    const team = await open({ interruptible: true });
    requirePerson(team, "run");
    const goal =
      flags.goal ?? (given && ((await readTaskList(team, given)) ?? (isGoal(team, given) ? given : undefined)));
    const stray = Object.keys({ ...GOAL_OPTIONS, ...BASE_OPTION }).find((name) => name in flags);
    if (stray && !goal) usageError(say("usage.goalOnly", { option: `--${stray}` }));

    const progress = showProgress();
    const { onNotice } = progress;
    const { run, jobs, land, all } = flags;
    const shown = progress.above(team);
    const options = {
      ...agentOptionsFrom(flags),
      ...startOptionsFrom(flags),
      jobs,
      land,
      ...watching(shown, progress, flags),
    };
    let ran: Awaited<ReturnType<typeof continueRun<typeof options>>>;
    try {
      if (goal) {
        const { goalDialogue, haltedOutput } = await import("../views/goal.ts");
        const dialogue = goalDialogue(team, flags, progress);
        const ended = await runGoal(shown, {
          ...options,
          ...dialogue,
          goal,
          failingChecks: failingChecks ?? dialogue.failingChecks,
          onStarted: (started) => onNotice(startNote(started)),
        });
        if ("questions" in ended) return haltedOutput("run", goal, flags, ended);
        ran = ended;
      } else if (given) {
        const onStarted = async (started: Started): Promise<void> =>
          print(STDERR, lines(startNote(started), await otherRunsNote(team, started), taskTable(started)), paintStatus);
        ran = await runPlan(shown, { ...options, plan: given, onStarted });
      } else ran = await continueRun(shown, { ...options, run, all });
      while (options.attended && !all && !team.signal?.aborted) {
        const report: Dispatched | undefined = "runs" in ran ? ran.runs[0]?.report : ran;
        if (!report || !(await pauseDialogue(shown, report))) break;
        ran = await continueRun(shown, { ...options, run: report.run, spent: ran.planning });
      }
    } finally {
      progress.close();
    }
    if ("runs" in ran) return (await import("../views/queue.ts")).queueOutput(ran, ran.planning);
    return dispatchOutput(ran, ran.planning);
  },
});
