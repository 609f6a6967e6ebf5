import { schema } from "../../generated/plan.js";
import type { FrozenRole, Plan, TaskSpec } from "../../generated/types.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { ARTIFACTS_FOLDER } from "../../protocol/artifact-index.ts";
import { cleanPath } from "../../protocol/globs.ts";
import { planProblems } from "../../protocol/plan-checks.ts";
import type { Project } from "../config.ts";
import type { Roster } from "../roles/names.ts";
import { resolveRole } from "../roles/names.ts";
import type { Role } from "../roles/role-file.ts";
import { freezeRole, loadRoster } from "../roles/roster.ts";
import { isRecord, schemaProblems, tidy } from "../validation.ts";
import { loadWorkflow, planRules } from "../workflows/workflow.ts";
import { expandAutoReviews, isAuto } from "./auto-review.ts";
import { handoffToProblems } from "./handoff-to.ts";

const MOST_TASKS = 10_000;

/** Stands in a plan's paths for the run's own folder of documents. */
export const ARTIFACTS_VARIABLE = "$TEAM_ARTIFACTS";

export interface CheckedPlan {
  plan: Plan;
  /** The roles that it uses. */
  roles: FrozenRole[];
  problems: Problem[];
}

/** Stands for the artifacts folder in a plan that has no run yet. */
export const TRIAL_ARTIFACTS = `${ARTIFACTS_FOLDER}/run`;

export interface PlanContext {
  artifacts: string;
  /** Roles that the run has already frozen. They win over the files. */
  frozen?: FrozenRole[];
  /** Turns folders and globs among the inputs into file names, and says which inputs are unusable. */
  settleInputs?: (plan: Plan) => Promise<Problem[]>;
}

/** Brings a parsed plan into its stored form, and finds all its problems at once. */
export async function checkPlan(
  project: Project,
  value: unknown,
  { artifacts, frozen = [], settleInputs }: PlanContext,
): Promise<CheckedPlan> {
  if (isRecord(value) && Array.isArray(value.tasks) && value.tasks.length > MOST_TASKS) {
    return {
      plan: { goal: "", tasks: [] },
      roles: [],
      problems: [{ ...problem("TOO_MANY_TASKS", { limit: MOST_TASKS }), at: ["tasks"] }],
    };
  }
  const draft = tidy(value, schema.outline);
  const malformed = schemaProblems(schema, draft);
  const plan = usablePart(draft, malformed);
  for (const task of plan.tasks) normalize(task, artifacts);
  const inputProblems = (await settleInputs?.(plan)) ?? [];
  const roster = loadRoster(project);
  const written = plan.tasks.length;
  const { origins, problems: autoProblems } = expandAutoReviews(roster, plan);
  const { roles, problems: unknownRoles } = freezeRoles(roster, plan, frozen);
  // A replan is held to the rules that its run froze.
  const workflow = frozen.length === 0 ? loadWorkflow(project) : undefined;
  const rest = planProblems(plan, roles, workflow && planRules(workflow)).filter(
    ({ code }) => code !== "ROLE_NOT_FROZEN",
  );
  const problems = [malformed, autoProblems, unknownRoles, handoffToProblems(roster, plan), inputProblems, rest].flat();
  return { plan, roles, problems: origins.length > 0 ? asWritten(problems, written, origins) : problems };
}

/** Moves the problems of added tasks to the tasks that they came from, once each. */
function asWritten(problems: readonly Problem[], written: number, origins: readonly number[]): Problem[] {
  const moved = problems.map((found): Problem => {
    const [top, index, ...rest] = found.at ?? [];
    const origin = top === "tasks" ? origins[Number(index) - written] : undefined;
    return origin === undefined ? found : { ...found, at: ["tasks", origin, ...rest] };
  });
  return [...new Map(moved.map((found) => [`${found.at} ${found.summary}`, found])).values()];
}

/** Leaves out the values that miss the schema, so that the graph can still be checked. */
function usablePart(draft: unknown, problems: readonly Problem[]): Plan {
  const { $schema, ...plan } = isRecord(draft) ? draft : {};
  const tasks = (Array.isArray(plan.tasks) ? plan.tasks : []).map((task) => (isRecord(task) ? task : {}));
  for (const { at: [top = "", index = 0, key] = [] } of problems) {
    if (top !== "tasks") delete plan[top];
    else if (key !== undefined && key !== "id") delete tasks[Number(index)]?.[key];
  }
  for (const [index, task] of tasks.entries()) if (typeof task.id !== "string") task.id = `tasks[${index}]`;
  return { ...plan, tasks } as unknown as Plan;
}

function normalize(task: TaskSpec, artifacts: string): void {
  const clean = (paths: string[]): string[] =>
    paths.map((path) => cleanPath(path.replaceAll(ARTIFACTS_VARIABLE, artifacts)));
  for (const key of ["inputs", "outputs", "write"] as const) if (task[key]) task[key] = clean(task[key]);
  if (task.when?.changed) task.when.changed = clean(task.when.changed);
  if (task.reviews?.length) task.kind ??= "review";
}

function freezeRoles(roster: Roster, plan: Plan, frozen: FrozenRole[]): Omit<CheckedPlan, "plan"> {
  const roles = new Map(frozen.map((role) => [role.ref, role]));
  const resolved = new Map<string, Role | Problem>();
  const problems: Problem[] = [];
  for (const [index, task] of plan.tasks.entries()) {
    if (!task.role || task.kind === "gate" || isAuto(task.role) || roles.has(task.role)) continue;
    const found = resolved.get(task.role) ?? resolveRole(roster, task.role);
    resolved.set(task.role, found);
    if ("code" in found) {
      problems.push({ ...found, at: ["tasks", index, "role"] });
      continue;
    }
    task.role = found.ref;
    if (!roles.has(found.ref)) roles.set(found.ref, freezeRole(found));
  }
  return { roles: [...roles.values()], problems };
}
