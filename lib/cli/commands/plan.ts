import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { draftPlan } from "../../agents/drafting/goal.ts";
import { readTaskList } from "../../agents/drafting/task-list.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { lines } from "../../messages/text-layout.ts";
import { storedJson } from "../../protocol/paths.ts";
import { replaceFile } from "../../system/files.ts";
import { defineCommand } from "../command.ts";
import { AGENT_OPTIONS, agentOptionsFrom, GOAL_OPTIONS } from "../options/agent-options.ts";
import { print, STDERR } from "../terminal.ts";
import { describeLeftOut, describePlan, describePlanning, goalDialogue, haltedOutput } from "../views/goal.ts";
import { showProgress } from "../views/progress.ts";

export const command = defineCommand({
  group: "Run",
  summary: "Have the planner draft a plan for a goal or a task list, and start nothing",
  arguments: "GOAL|FILE",
  options: {
    output: { value: "FILE", short: "o", help: "Write the plan to a new file. Default: print it as YAML" },
    ...GOAL_OPTIONS,
    ...AGENT_OPTIONS,
  },
  examples: ['team plan "add rate limiting to the API" -o plan.yaml'],
  async run({ args: [given = ""], flags, team: open, usageError }) {
    if (!given.trim()) usageError(say("usage.goalEmpty"));
    const team = await open({ interruptible: true });
    const { output } = flags;
    if (output && existsSync(resolve(team.cwd, output))) throw new TeamError("PLAN_EXISTS", { file: output });
    const goal = (await readTaskList(team, given)) ?? given;
    const progress = showProgress();
    const options = { ...agentOptionsFrom(flags), ...goalDialogue(team, flags, progress), goal };
    const draft = await draftPlan(progress.above(team), options).finally(progress.close);
    const { plan, usage } = draft;
    print(STDERR, describePlanning(usage));
    if (!plan) return haltedOutput("plan", goal, flags, draft);
    print(STDERR, describeLeftOut(draft.leftOut));
    const file = output ?? (draft.file as string);
    const text = /\.json$/i.test(output ?? "") ? storedJson(plan) : (await import("yaml")).stringify(plan);
    const next = say("cli.next", { command: `team run ${shellWord(file)}` });
    if (output) replaceFile(resolve(team.cwd, output), text);
    else if (!flags.json) print(STDERR, next);
    return {
      json: { ...draft, file },
      text: () => (output ? lines(describePlan(plan), next) : text),
      verbatim: !output,
    };
  },
});
