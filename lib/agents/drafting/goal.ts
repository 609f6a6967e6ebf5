// From a person's words, or their task list, to a plan.
import { rmSync } from "node:fs";
import { localPath } from "../../clone/local.ts";
import { requirePerson, type Team } from "../../clone/team.ts";
import type { Plan } from "../../generated/types.ts";
import { requireNoSecretIn } from "../../journal/secret-words.ts";
import { agentWords, type Words } from "../../messages/agent-words.ts";
import { TeamError } from "../../messages/errors.ts";
import { type Project, requireOwnProject } from "../../project/config.ts";
import { projectChecks } from "../../project/environment/detect.ts";
import type { Source } from "../../project/reading/source.ts";
import { resolveMentions } from "../../project/roles/names.ts";
import type { Role } from "../../project/roles/role-file.ts";
import { loadRoster } from "../../project/roles/roster.ts";
import { loadWorkflow } from "../../project/workflows/workflow.ts";
import { storedJson } from "../../protocol/paths.ts";
import { sha256 } from "../../protocol/pins.ts";
import { readJson, replaceFile } from "../../system/files.ts";
import type { AgentOptions } from "../dispatch/assignment.ts";
import { type Choice, chooseHost, type Preference, type Setting } from "../hosts/choice.ts";
import { type CheckChoices, unknownChecks, withChecks } from "./plan-checks.ts";
import { askPlanner, type Drafted } from "./planner.ts";
import { quickPlan, usualRole } from "./quick-plan.ts";

/** What follows the goal in an instruction, once a question has been answered. */
const QUESTION = "\n\nThe planner asked: ";

export interface DraftOptions extends AgentOptions {
  /** The person's words, which become the plan's `instruction` as they are. Or what `readTaskList` gave. */
  goal: string | Source;
  /** No planner: implement, then review. */
  quick?: boolean;
  /** Commands that every implementer's work must pass, beside the project's own. */
  checks?: string[];
  /** Whether team may run the checks that the planner thought of. Without a yes, they are only suggested to agents. */
  trustChecks?: boolean | ((commands: string[]) => Promise<boolean>);
  /** To the questions that the last draft of this goal ended with: one each, or one for all. */
  answers?: string[];
  /** Asks the person now. Without it, or without an answer, the draft ends with its questions. */
  ask?: (question: string) => Promise<string>;
  /** The planner starts on this host. */
  onStart?: (host: string) => void;
  onOutput?: (text: string) => void;
}

export interface PlanDraft extends Drafted {
  /** Where the plan is kept, on this machine. */
  file?: string;
}

/** A goal, as it stands in its project. */
export interface Request {
  project: Project;
  instruction: string;
  list?: Source;
  words: Words;
  /** The project's own checks. */
  checks: string[];
  /** Starts the path of each file that this clone keeps about it. */
  stem: string;
}

/** Turns a person's words into a valid plan, or into the questions that stand in its way. It starts nothing. */
export async function draftPlan(team: Team, options: DraftOptions): Promise<PlanDraft> {
  requirePerson(team, "plan");
  const request = await requestOf(team, options);
  const drafted = await draft(team, request, options);
  return drafted.plan ? { ...drafted, ...(await completePlan(request, drafted.plan, options)) } : drafted;
}

export async function requestOf(team: Team, { goal }: DraftOptions): Promise<Request> {
  const project = await requireOwnProject(team.repo, team.checkout);
  const list = typeof goal === "string" ? undefined : goal;
  const text = typeof goal === "string" ? goal : goal.text;
  const words = await agentWords(project.config.language, text);
  return {
    project,
    instruction: list ? words("list.instruction", { file: list.file }) : text,
    list,
    words,
    checks: await projectChecks(project, team.repo.env),
    stem: localPath(team.repo, "plans", sha256(text).slice(0, 12)),
  };
}

/** Whether a plan was drafted from this request. */
export function comesFrom({ instruction }: Request, plan: Plan): boolean {
  return plan.instruction === instruction || Boolean(plan.instruction?.startsWith(instruction + QUESTION));
}

/** The tasks, still with whatever checks the planner named. Only `completePlan` makes a plan that may be started. */
export async function draft(team: Team, request: Request, options: DraftOptions): Promise<Drafted> {
  const { project, instruction, list, words } = request;
  // The start would refuse these words too, but only after the planner has been paid.
  await requireNoSecretIn(team, "HEAD", [instruction, options.answers]);
  const roster = loadRoster(project);
  // An @ in a list, or in its file's name, is not a role.
  const { roles: mentioned, problems } = resolveMentions(roster, list ? "" : instruction);
  if (problems.length > 0) throw new TeamError("GOAL_ROLES", {}, { problems });
  const advisers = loadWorkflow(project)?.rules?.advisers ?? [];
  // Under a workflow, an adviser may own no task.
  const roles = roster.roles.filter(({ name }) => !advisers.includes(name));
  if (!options.quick)
    return plannedDraft(team, request, options, {
      planner: usualRole(roster.roles, "planner", mentioned),
      roles,
      mentioned,
    });
  if (list) throw new TeamError("LIST_NOT_QUICK", { file: list.file });
  return { plan: quickPlan(instruction, roles, mentioned, words), questions: [] };
}

/** Settles a draft's checks, and stores it. */
export async function completePlan(
  { project, checks, stem }: Request,
  drafted: Plan,
  { checks: own = [], trustChecks }: DraftOptions,
  failing: Pick<CheckChoices, "toFix" | "skipped"> = {},
): Promise<{ plan: Plan; file: string }> {
  const required = [...checks, ...own];
  const listed = project.config.commands ?? [];
  const unknown = unknownChecks(drafted, [...required, ...listed]);
  const isTrusted =
    unknown.length > 0 && (typeof trustChecks === "function" ? await trustChecks(unknown) : trustChecks);
  const plan = withChecks(drafted, { required, trusted: isTrusted ? [...listed, ...unknown] : listed, ...failing });
  replaceFile(`${stem}.json`, storedJson(plan));
  return { plan, file: `${stem}.json` };
}

async function plannedDraft(
  team: Team,
  request: Request,
  options: DraftOptions,
  cast: { planner: Role; roles: Role[]; mentioned: Role[] },
): Promise<Drafted> {
  const { project, list, words } = request;
  const { answers = [], ask, onOutput } = options;
  const choice = requireHost(team, project, [options, cast.planner]);
  const pendingFile = `${request.stem}.questions.json`;
  let { instruction } = request;
  if (answers.length > 0) {
    const pending = readJson<{ instruction: string; questions: string[] }>(pendingFile);
    if (!pending) throw new TeamError("NOTHING_ASKED", { goal: list?.file ?? instruction });
    instruction = withAnswers(pending.instruction, pending.questions, answers);
  }
  async function consult(questions: string[]): Promise<string | undefined> {
    replaceFile(pendingFile, storedJson({ instruction, questions }));
    const given: string[] = [];
    for (const question of questions) {
      const answer = await ask?.(question);
      if (!answer) return undefined;
      given.push(answer);
    }
    await requireNoSecretIn(team, "HEAD", given);
    instruction = withAnswers(instruction, questions, given);
    return instruction;
  }
  options.onStart?.(choice.host.name);
  const checks = [...request.checks, ...(options.checks ?? [])];
  const drafting = { ...cast, instruction, list, words, checks, consult, onOutput };
  const drafted = await askPlanner({ team, project, options }, choice, drafting);
  if (drafted.plan) rmSync(pendingFile, { force: true });
  return drafted;
}

function withAnswers(instruction: string, questions: string[], answers: string[]): string {
  const pairs =
    answers.length === questions.length
      ? questions.map((question, index) => [question, answers[index]])
      : [[questions.join(" "), answers.join("\n")]];
  return instruction + pairs.map(([question, answer]) => `${QUESTION}${question}\nAnswer: ${answer}`).join("");
}

export function requireHost({ repo }: Team, project: Setting, wanted: Preference[]): Choice {
  const choice = chooseHost(project, repo.env, wanted);
  if ("unavailable" in choice) throw new TeamError("NO_HOST", { why: choice.unavailable });
  return choice;
}
