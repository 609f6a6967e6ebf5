import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { localPath } from "../../clone/local.ts";
import { lockPath } from "../../clone/team.ts";
import { planSource, readPlan } from "../../commands/start/plan-input.ts";
import { schema as planSchema } from "../../generated/plan.js";
import type { Plan, Usage } from "../../generated/types.ts";
import { treeOf } from "../../git/commits.ts";
import { withoutRepository } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { makeWorktreeAt, removeWorktree } from "../../git/worktrees.ts";
import { say } from "../../messages/catalogue.ts";
import { describeProblem, hasCode, type Problem, problem, TeamError } from "../../messages/errors.ts";
import { limitsOf } from "../../project/config.ts";
import { TRIAL_ARTIFACTS } from "../../project/plans/check-plan.ts";
import { isRecord, type Outline } from "../../project/validation.ts";
import { worktreeFolder } from "../../project/worktree-folder.ts";
import { STATE_FOLDER } from "../../protocol/paths.ts";
import { oneLine } from "../../protocol/text.ts";
import { readIfPresent, removeIfEmpty, replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { randomHex } from "../../system/random.ts";
import { Budget } from "../conversation/budget.ts";
import { Conversation, RESUBMISSIONS } from "../conversation/conversation.ts";
import { refusalPrompt } from "../conversation/prompt.ts";
import { budgetLimits, type DispatchContext, warnIfUnpriced } from "../dispatch/assignment.ts";
import { accessOf } from "../hosts/access.ts";
import { type Choice, chooseHost } from "../hosts/choice.ts";
import { parseJson } from "../hosts/json-lines.ts";
import { hostSchema, withProperties } from "../hosts/output-schema.ts";
import { type PlannerBriefing, plannerPrompt } from "./planner-prompt.ts";

/** Starts the name of a planner's worktree, and of its lock. */
export const PLANNER_PREFIX = "planning-";

const TASK = planSchema.outline.properties?.tasks?.items as Outline;

/**
 * The instruction is the person's, and a task's `run` would be an agent that no host confines.
 * The other keys that are left out are set by `team do` and by the tool.
 */
const ANSWER: Outline = {
  type: "object",
  properties: {
    plan: withProperties(planSchema.outline, {
      instruction: undefined,
      choices: undefined,
      tasks: {
        type: "array",
        items: withProperties(TASK, {
          run: undefined,
          step: undefined,
          advises: undefined,
          challenges: undefined,
          escalatedBy: undefined,
        }),
      },
    }),
    questions: { type: "array", description: "What the person must answer first.", items: { type: "string" } },
  },
};

export interface Drafted {
  /** Absent while there are questions. */
  plan?: Plan;
  questions: string[];
  usage?: Usage;
}

export interface Drafting extends Omit<PlannerBriefing, "governance" | "schema"> {
  /** Puts the planner's questions to the person. Returns the instruction with their answers, if they gave any. */
  consult(questions: string[]): Promise<string | undefined>;
  onOutput?(text: string): void;
}

/** Has the planner draft a plan, in a scratch worktree that holds what a run would start from. */
export function askPlanner(context: DispatchContext, choice: Choice, drafting: Drafting): Promise<Drafted> {
  const name = PLANNER_PREFIX + randomHex(6);
  // The lock tells `team doctor` that the worktree is in use.
  return withLock(lockPath(context.team, name), () => draftIn(name, context, choice, drafting));
}

async function draftIn(
  name: string,
  context: DispatchContext,
  { host, model }: Choice,
  drafting: Drafting,
): Promise<Drafted> {
  const { team, project, options } = context;
  const { repo } = team;
  const limits = limitsOf(project);
  const commit = (await readHead(repo)).commit as string;
  const tree = await treeOf(repo.objects, commit);
  const path = join(worktreeFolder(project), name);
  const log = localPath(repo, "plans", `${name}.log`);
  const sheet = join(path, STATE_FOLDER, `${name}.md`);
  const result = join(path, STATE_FOLDER, `${name}.json`);
  const conversation = new Conversation(
    host,
    {
      access: accessOf({ ...drafting.planner, class: "planner" }, { write: [], commands: [] }),
      schema: ANSWER,
      model,
      program: {
        cwd: path,
        env: { ...withoutRepository(repo.env), TEAM_TASK: "plan", TEAM_HANDOFF: sheet, TEAM_RESULT: result },
        timeoutSeconds: options.timeout ?? limits.timeout,
        signal: team.signal,
        log,
        onOutput: drafting.onOutput,
      },
    },
    { budget: new Budget(budgetLimits(context)), retries: limits.retries, onNotice: options.onNotice },
  );
  warnIfUnpriced(context, host);

  async function tell(prompt: string): Promise<Record<string, unknown>> {
    rmSync(result, { force: true });
    const { failure, answer } = await conversation.tell(prompt);
    if (team.signal?.aborted) throw new TeamError("INTERRUPTED", {});
    if (failure) throw new TeamError("PLANNER_FAILED", { host: host.name, log }, { detail: failure });
    const given = host.answers ? answer : parseJson((readIfPresent(result) ?? "").trim());
    return isRecord(given) ? given : {};
  }

  async function problemsOf(plan: Plan): Promise<Problem[]> {
    if (Array.isArray(plan.tasks) && plan.tasks.some((task) => task?.run)) return [problem("DRAFT_RUNS")];
    try {
      await readPlan(team, planSource(team, plan), { project, tree, artifacts: TRIAL_ARTIFACTS });
      return plan.tasks.flatMap(({ id, host: name }) => {
        const choice = name ? chooseHost(project, repo.env, [{ host: name }]) : { host };
        return "unavailable" in choice ? problem("DRAFT_HOST", { task: id, why: choice.unavailable }) : [];
      });
    } catch (error) {
      if (!hasCode(error, "INVALID_PLAN")) throw error;
      // The planner never saw the text that the lines count in.
      return (error as TeamError).problems.map(({ code, summary }) => ({ code, summary }));
    }
  }

  try {
    await makeWorktreeAt(repo, { path, commit });
    let { instruction } = drafting;
    let prompt = plannerPrompt({
      ...drafting,
      governance: readIfPresent(join(project.settings ?? project.root, STATE_FOLDER, "governance.md")),
      schema: host.answers ? undefined : hostSchema(ANSWER),
    });
    replaceFile(sheet, prompt);
    for (let repairs = 0; ; ) {
      const answer = await tell(prompt);
      const questions = [answer.questions ?? []].flat().flatMap((each) => oneLine(String(each)) || []);
      if (questions.length > 0) {
        const answered = await drafting.consult(questions);
        if (!answered) return { questions, usage: conversation.usage };
        prompt = `## The person has answered\n${answered.slice(instruction.length)}\n\nNow give the plan.`;
        instruction = answered;
        continue;
      }
      const plan = isRecord(answer.plan) ? ({ goal: "", ...answer.plan, instruction } as Plan) : undefined;
      const problems = plan ? await problemsOf(plan) : [problem("ANSWER_MISSING")];
      if (problems.length === 0) return { plan, questions, usage: conversation.usage };
      if (!host.resubmits || repairs++ === RESUBMISSIONS) throw new TeamError("DRAFT_INVALID", { log }, { problems });
      options.onNotice?.(say("hosts.sentBack", { reason: oneLine(problems[0]?.summary ?? "", 160) }));
      prompt = refusalPrompt(problems.map(describeProblem).join("\n"));
    }
  } finally {
    await removeWorktree(repo, path);
    removeIfEmpty(dirname(path));
  }
}
