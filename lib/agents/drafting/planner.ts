import { rmSync } from "node:fs";
import { join } from "node:path";
import { localPath } from "../../clone/local.ts";
import { type Copies, secretsInAnswer, secretsOf, withoutSecrets } from "../../clone/secrets.ts";
import { lockPath } from "../../clone/team.ts";
import { joined, section } from "../../commands/brief/markdown.ts";
import { planSource, readPlan } from "../../commands/start/plan-input.ts";
import { schema as planSchema } from "../../generated/plan.js";
import type { Plan, Usage } from "../../generated/types.ts";
import { treeOf } from "../../git/commits.ts";
import { readHead } from "../../git/refs.ts";
import { say } from "../../messages/catalogue.ts";
import { describeProblem, hasCode, type Problem, problem, TeamError } from "../../messages/errors.ts";
import { limitsOf } from "../../project/config.ts";
import { TRIAL_ARTIFACTS } from "../../project/plans/check-plan.ts";
import { isRecord, tidy } from "../../project/validation.ts";
import { worktreeFolder } from "../../project/worktree-folder.ts";
import { STATE_FOLDER } from "../../protocol/paths.ts";
import { oneLine } from "../../protocol/text.ts";
import { readIfPresent, replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import type { Environment } from "../../system/program.ts";
import { randomHex } from "../../system/random.ts";
import { inWorktreeAt } from "../../worktrees/checks.ts";
import { includedPaths } from "../../worktrees/copy-list.ts";
import { worktreeEnvironment } from "../../worktrees/variables.ts";
import { Budget } from "../conversation/budget.ts";
import { Conversation, RESUBMISSIONS } from "../conversation/conversation.ts";
import { refusalPrompt } from "../conversation/prompt.ts";
import { budgetLimits, type DispatchContext, warnIfUnpriced } from "../dispatch/assignment.ts";
import { accessOf } from "../hosts/access.ts";
import { type Choice, chooseHost } from "../hosts/choice.ts";
import { parseJson } from "../hosts/json-lines.ts";
import { LIST_COPY, type PlannerBriefing, plannerPrompt, plannerSchema } from "./planner-prompt.ts";

/** Starts the name of a planner's worktree, and of its lock. */
export const PLANNER_PREFIX = "planning-";

export interface Drafted {
  /** Absent while there are questions. */
  plan?: Plan;
  questions: string[];
  /** The open items of a task list that no task covers, each with the reason. */
  leftOut?: string[];
  usage?: Usage;
}

export interface Drafting extends PlannerBriefing {
  /** Puts the planner's questions to the person. Returns the instruction with their answers, if they gave any. */
  consult(questions: string[]): Promise<string | undefined>;
  onOutput?(text: string): void;
}

/** Has the planner draft a plan, in a scratch worktree that holds what a run would start from. */
export function askPlanner(context: DispatchContext, choice: Choice, drafting: Drafting): Promise<Drafted> {
  const name = PLANNER_PREFIX + randomHex(6);
  const { team, project } = context;
  const path = join(worktreeFolder(project), name);
  // The lock tells `team doctor` that the worktree is in use.
  return withLock(lockPath(team, name), async () => {
    const commit = (await readHead(team.repo)).commit as string;
    return inWorktreeAt(team, { path, commit }, async (worktree) => {
      const env = await worktreeEnvironment(team, worktree);
      const copies = { checkout: team.checkout, copied: await includedPaths(team, path), commit };
      return draftIn(
        { name, path, env, copies, tree: await treeOf(team.repo.objects, commit) },
        context,
        choice,
        drafting,
      );
    });
  });
}

const sentencesIn = (value: unknown): string[] => [value ?? []].flat().flatMap((each) => oneLine(String(each)) || []);

/** Not every host holds an answer to its schema, and `choices` would hand commands to later steps of a workflow. */
function asDraft(answer: object, instruction: string): Plan {
  const { choices, ...plan } = tidy(answer, planSchema.outline) as Partial<Plan>;
  return { goal: "", ...plan, instruction, drafted: true } as Plan;
}

async function draftIn(
  { name, path, env, copies, tree }: { name: string; path: string; env: Environment; copies: Copies; tree: string },
  context: DispatchContext,
  { host, model }: Choice,
  drafting: Drafting,
): Promise<Drafted> {
  const { team, project, options } = context;
  const { repo } = team;
  const { list, words } = drafting;
  const onNotice = (text: string): void => options.onNotice?.(`${say("plan.label")}: ${text}`);
  const limits = limitsOf(project);
  const log = localPath(repo, "plans", `${name}.log`);
  const sheet = join(path, STATE_FOLDER, `${name}.md`);
  const result = join(path, STATE_FOLDER, `${name}.json`);
  const conversation = new Conversation(
    host,
    {
      access: accessOf({ ...drafting.planner, class: "planner" }, { write: [], commands: [] }),
      schema: plannerSchema(list !== undefined),
      model,
      program: {
        cwd: path,
        env: { ...env, TEAM_TASK: "plan", TEAM_HANDOFF: sheet, TEAM_RESULT: result },
        timeoutSeconds: options.timeout ?? limits.timeout,
        signal: team.signal,
        log,
        onOutput: drafting.onOutput,
      },
    },
    { budget: new Budget(budgetLimits(context)), retries: limits.retries, onNotice },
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
    // The instruction is the person's own words.
    const leaks = await secretsInAnswer(repo, copies, { ...plan, instruction: undefined });
    if (leaks.length > 0) return leaks;
    try {
      await readPlan(team, planSource(team, plan), { project, tree, artifacts: TRIAL_ARTIFACTS });
      return plan.tasks.flatMap(({ id, host: name, source, kind = "work", reviews }) => {
        if (list && kind === "work" && !reviews && !source) return problem("DRAFT_SOURCE", { task: id });
        const choice = name ? chooseHost(project, repo.env, [{ host: name }]) : { host };
        return "unavailable" in choice ? problem("DRAFT_HOST", { task: id, why: choice.unavailable }) : [];
      });
    } catch (error) {
      if (!hasCode(error, "INVALID_PLAN")) throw error;
      // The planner never saw the text that the lines count in.
      return (error as TeamError).problems.map(({ code, summary }) => ({ code, summary }));
    }
  }

  let { instruction } = drafting;
  const governance = readIfPresent(join(project.settings ?? project.root, STATE_FOLDER, "governance.md"));
  let prompt = plannerPrompt(drafting, governance, host.answers ? undefined : result);
  if (list) replaceFile(join(path, LIST_COPY), list.text);
  replaceFile(sheet, prompt);
  for (let repairs = 0; ; ) {
    const answer = await tell(prompt);
    // With their answers, the questions become part of the instruction, which is committed.
    const questions = sentencesIn(answer.questions).map((text) => withoutSecrets(text, secretsOf(copies)));
    const leftOut = list && sentencesIn(answer.leftOut);
    if (questions.length > 0) {
      const answered = await drafting.consult(questions);
      if (!answered) return { questions, usage: conversation.usage };
      prompt = joined(
        section(words("planner.answered"), answered.slice(instruction.length).trim(), words("planner.goOn")),
      );
      instruction = answered;
      continue;
    }
    if (list && answer.nothingOpen && !answer.plan)
      throw new TeamError(
        "NOTHING_OPEN",
        { file: list.file },
        { detail: [...sentencesIn(answer.nothingOpen), ...(leftOut ?? [])].join("\n") },
      );
    const plan = isRecord(answer.plan) ? asDraft(answer.plan, instruction) : undefined;
    const problems = plan ? await problemsOf(plan) : [problem("ANSWER_MISSING")];
    if (problems.length === 0) return { plan, questions, leftOut, usage: conversation.usage };
    if (!host.resubmits || repairs++ === RESUBMISSIONS) throw new TeamError("DRAFT_INVALID", { log }, { problems });
    onNotice(say("hosts.sentBack", { reason: oneLine(problems[0]?.summary ?? "", 160) }));
    prompt = refusalPrompt(words, problems.map(describeProblem).join("\n"));
  }
}
