import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { say, shellWord } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { lines } from "../../messages/text-layout.ts";
import { storedJson } from "../../protocol/paths.ts";
import { replaceFile } from "../../system/files.ts";
import { defineCommand } from "../command.ts";
import { AGENT_OPTIONS, GOAL_OPTIONS } from "../options/agent-options.ts";
import { print, STDERR } from "../terminal.ts";

export const command = defineCommand({
  group: "Run",
  summary: "Have the planner draft a plan for a goal, and start nothing",
  arguments: "GOAL",
  options: {
    output: { value: "FILE", short: "o", help: "Write the plan to a new file. Default: print it as YAML" },
    ...GOAL_OPTIONS,
    ...AGENT_OPTIONS,
  },
  examples: ['team plan "add rate limiting to the API" -o plan.yaml'],
  async run({ args: [goal = ""], flags, team: open, usageError }) {
    if (!goal.trim()) usageError(say("usage.goalEmpty"));
    const team = await open({ interruptible: true });
    const { output } = flags;
    if (output && existsSync(resolve(team.cwd, output))) throw new TeamError("PLAN_EXISTS", { file: output });
    const { describePlan, draftInView, questionsOutput } = await import("../views/goal.ts");
    const draft = await draftInView(team, goal, flags);
    const { plan } = draft;
    if (!plan) return questionsOutput("plan", goal, flags, draft);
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
