import { rmSync } from "node:fs";
import { localPath } from "../../clone/local.ts";
import { serves } from "../../clone/serving.ts";
import { requirePerson, type Team } from "../../clone/team.ts";
import { init } from "../../commands/configure/init.ts";
import type { Plan, RoleClass } from "../../generated/types.ts";
import { unlandedRuns } from "../../history/run-list.ts";
import { TeamError } from "../../messages/errors.ts";
import { findProject, type Project, requireOwnProject } from "../../project/config.ts";
import { suggestSetup } from "../../project/install-command.ts";
import { mentionOf, resolveMentions } from "../../project/roles/names.ts";
import type { Role } from "../../project/roles/role-file.ts";
import { loadRoster } from "../../project/roles/roster.ts";
import { loadWorkflow } from "../../project/workflows/workflow.ts";
import { storedJson } from "../../protocol/paths.ts";
import { sha256 } from "../../protocol/pins.ts";
import { oneLine } from "../../protocol/text.ts";
import { readJson, replaceFile } from "../../system/files.ts";
import { findProgram } from "../../system/places.ts";
import type { AgentOptions } from "../dispatch/assignment.ts";
import { type Choice, chooseHost, type Preference, type Setting } from "../hosts/choice.ts";
import { askPlanner, type Drafted } from "./planner.ts";

/** What follows the goal in an instruction, once a question has been answered. */
const QUESTION = "\n\nThe planner asked: ";

export interface DraftOptions extends AgentOptions {
  /** The person's words. They become the plan's `instruction` as they are. */
  goal: string;
  /** No planner: implement, then review. */
  quick?: boolean;
  /** Commands that every implementer's work must pass. */
  checks?: string[];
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

/** Turns a person's words into a valid plan, or into the questions that stand in its way. It starts nothing. */
export async function draftPlan(team: Team, options: DraftOptions): Promise<PlanDraft> {
  requirePerson(team, "plan");
  const { goal, checks = [] } = options;
  const project = await requireOwnProject(team.repo, team.checkout);
  const roster = loadRoster(project);
  const { roles: mentioned, problems } = resolveMentions(roster, goal);
  if (problems.length > 0) throw new TeamError("GOAL_ROLES", {}, { problems });
  const base = localPath(team.repo, "plans", sha256(goal).slice(0, 12));
  const advisers = loadWorkflow(project)?.rules?.advisers ?? [];
  // Under a workflow, an adviser may own no task.
  const roles = roster.roles.filter(({ name }) => !advisers.includes(name));
  const drafted = options.quick
    ? { plan: quickPlan(goal, roles, mentioned), questions: [] }
    : await plannedDraft(
        team,
        project,
        options,
        { planner: usualRole(roster.roles, "planner", mentioned), roles, mentioned },
        `${base}.questions.json`,
      );
  const { plan } = drafted;
  if (!plan) return drafted;
  for (const task of checks.length > 0 ? plan.tasks : []) {
    if (task.write && !task.reviews?.length) task.checks = [...new Set([...(task.checks ?? []), ...checks])];
  }
  replaceFile(`${base}.json`, storedJson(plan));
  return { ...drafted, file: `${base}.json` };
}

async function plannedDraft(
  team: Team,
  project: Project,
  options: DraftOptions,
  cast: { planner: Role; roles: Role[]; mentioned: Role[] },
  pendingFile: string,
): Promise<Drafted> {
  const { goal, answers = [], ask } = options;
  const choice = requireHost(team, project, [options, cast.planner]);
  let instruction = goal;
  if (answers.length > 0) {
    const pending = readJson<{ instruction: string; questions: string[] }>(pendingFile);
    if (!pending) throw new TeamError("NOTHING_ASKED", { goal });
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
    instruction = withAnswers(instruction, questions, given);
    return instruction;
  }
  options.onStart?.(choice.host.name);
  const drafting = { ...cast, instruction, consult, onOutput: options.onOutput };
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

/** The role that is named after a class, else the only one of that class, else one that the goal names. */
function usualRole(roles: Role[], roleClass: RoleClass, mentioned: Role[] = []): Role {
  const fitting = roles.filter((role) => role.class === roleClass);
  const [first, other] = fitting;
  if (!first) throw new TeamError("NO_USUAL_ROLE", { class: roleClass });
  const role =
    fitting.find(({ name }) => name === roleClass) ??
    (other ? mentioned.find((each) => fitting.includes(each)) : first);
  if (!role) throw new TeamError("SEVERAL_USUAL_ROLES", { class: roleClass, roles: fitting.map(mentionOf) });
  return role;
}

/** Roles that the goal names take the place of the usual ones. */
function quickPlan(goal: string, roles: Role[], mentioned: Role[]): Plan {
  const named = (...classes: RoleClass[]): Role[] => mentioned.filter((role) => classes.includes(role.class));
  const [builder = usualRole(roles, "implementer"), ...others] = named("implementer");
  const misfits = [...others, ...named("planner")];
  if (misfits.length > 0) throw new TeamError("NOT_QUICK", { roles: misfits.map(({ ref }) => ref), goal });
  const judges = named("reviewer", "verifier");
  const reviewId = (index: number): string => (index === 0 ? "TASK-review" : `TASK-review-${index + 1}`);
  const title = oneLine(goal, 200);
  return {
    goal: title,
    instruction: goal,
    tasks: [
      { id: "TASK-build", role: builder.ref, goal: title, write: ["**"] },
      ...(judges.length > 0 ? judges : [usualRole(roles, "reviewer")]).map(({ ref }, index) => ({
        id: reviewId(index),
        kind: "review" as const,
        role: ref,
        goal: "Review the change against the person's words",
        reviews: ["TASK-build"],
        ...(index > 0 && { needs: [reviewId(index - 1)] }),
      })),
    ],
  };
}

function requireHost({ repo }: Team, project: Setting, wanted: Preference[]): Choice {
  const choice = chooseHost(project, repo.env, wanted);
  if ("unavailable" in choice) throw new TeamError("NO_HOST", { why: choice.unavailable });
  return choice;
}

/** Makes a repository a project if it is none. Checks need their dependencies, so it also names the install command. */
export async function initForGoal(
  team: Team,
  options: Preference,
): Promise<{ project: string; setup?: string } | undefined> {
  const { checkout: root, repo } = team;
  if (await findProject(repo, root)) return undefined;
  // Nothing is committed for a goal that no host could take.
  requireHost(team, { root }, [options]);
  const suggested = suggestSetup(root)?.command;
  const setup = suggested && findProgram(suggested.split(" ")[0] as string, { root }, repo.env) && suggested;
  return { project: (await init(team, { setup })).project, setup };
}

/** The unlanded run that these words started, so that repeating a command goes on with it. */
export async function runOfGoal(team: Team, goal: string): Promise<string | undefined> {
  // A run from a remote can claim any words, and going on with it would run its commands.
  const runs = (await unlandedRuns(team)).filter((each) => serves(team, each));
  return runs.find(({ run: { plan } }) => plan.instruction === goal || plan.instruction?.startsWith(goal + QUESTION))
    ?.state.run;
}
