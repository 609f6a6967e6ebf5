import type { FrozenRole, FrozenWorkflow, StepRules } from "../generated/types.ts";
import { type Problem, problem, TeamError } from "../messages/errors.ts";
import { ancestorsOf, descendantsOf, type Graph, type Run, type Task } from "./graph.ts";
import { suggestion } from "./suggest.ts";

export type PlanRules = Omit<FrozenWorkflow, "receivers">;

/** A problem, and the key of its task that it lies in. */
type Found = [Problem, key: string];

export function isAdvice({ advises = [] }: Pick<Task, "advises">): boolean {
  return advises.length > 0;
}

/** What stands against a task's place in the workflow: who owns it, who calls it, and what comes before it. */
export function stepProblems(graph: Graph, roles: readonly FrozenRole[], task: Task, workflow?: PlanRules): Found[] {
  const role = roles.find(({ ref }) => ref === task.role)?.name;
  const names = { task: task.id, role: role ?? "" };
  const found: Found[] = [];
  if (task.escalatedBy) found.push([problem("UNKNOWN_KEY", { key: "escalatedBy", hint: "" }), "escalatedBy"]);
  const mayRepair = workflow?.steps[task.step ?? ""]?.repairers?.includes(names.role) ?? false;
  if (isAdvice(task)) found.push(...adviceProblems(graph, task, mayRepair));
  else if (task.challenges) found.push([problem("CHALLENGE_UNHEARD", names), "challenges"]);
  if (!workflow) return found;

  const { rules, steps } = workflow;
  const rulesOf = (step = ""): StepRules | undefined => (Object.hasOwn(steps, step) ? steps[step] : undefined);
  const { step } = task;
  const own = rulesOf(step);
  if (step && !own)
    found.push([problem("NOT_IN_WORKFLOW", { name: step, hint: suggestion(step, Object.keys(steps)) }), "step"]);
  if (step && own) found.push(...orderProblems(graph, task, step, own));
  if (!role) return found;

  for (const caller of (task.advises ?? []).flatMap((id) => graph.tasks.get(id) ?? [])) {
    const allowed = rulesOf(caller.step)?.[task.challenges ? "discussion" : "calls"] ?? [];
    if (!allowed.includes(role))
      found.push([problem("CALL_NOT_ALLOWED", { role, task: caller.id, allowed: listed(allowed) }), "role"]);
  }
  if (isAdvice(task)) return found;
  const owners = own?.owners ?? own?.returnsTo?.flatMap((each) => rulesOf(each)?.owners ?? []) ?? [];
  if (rules.advisers?.includes(role)) found.push([problem("ADVISER_OWNS", names), "role"]);
  else if (step && owners.length > 0 && !owners.includes(role))
    found.push([problem("NOT_STEP_OWNER", { role, step, owners: [...new Set(owners)] }), "role"]);
  return found;
}

const listed = (names: string[]): string[] => (names.length > 0 ? names : ["-"]);

function adviceProblems(graph: Graph, task: Task, mayRepair: boolean): Found[] {
  const found: Found[] = [];
  if (task.kind !== "work" || task.outputs.length > 0 || (task.write.length > 0 && !mayRepair))
    found.push([problem("ADVISER_ACTS", { task: task.id }), "advises"]);
  for (const caller of (task.advises ?? []).flatMap((id) => graph.tasks.get(id) ?? [])) {
    if (caller.kind === "gate" || !caller.needs.includes(task.id))
      found.push([problem("ADVICE_UNHEARD", { task: task.id, caller: caller.id }), "advises"]);
  }
  if (task.challenges && task.needs.length + task.inputs.length === 0)
    found.push([problem("NOTHING_TO_CHALLENGE", { task: task.id }), "challenges"]);
  return found;
}

function orderProblems(graph: Graph, task: Task, step: string, rules: StepRules): Found[] {
  const { after = [], before = [], through } = rules;
  if (after.length + before.length === 0) return [];
  const upstreamOf = ({ id }: Task): Task[] =>
    [...ancestorsOf(graph, id)].flatMap((each) => graph.tasks.get(each) ?? []);
  const upstream = upstreamOf(task);
  const late = upstream.find((each) => before.includes(each.step ?? ""))?.step;
  const found: Found[] = [];
  if (after.length > 0 && !hasTaken(upstream, after))
    found.push([problem("STEP_TOO_EARLY", { task: task.id, step, after }), "step"]);
  else if (through && !upstream.some((each) => hasTaken([each], [through]) && hasTaken(upstreamOf(each), after)))
    found.push([problem("STEP_TOO_EARLY", { task: task.id, step, after: [through] }), "step"]);
  if (late) found.push([problem("STEP_TOO_LATE", { task: task.id, step, other: late }), "step"]);
  return found;
}

/** A run that goes step by step is complete after each one, but may land only where its workflow lets it end. */
export function owedStep(run: Run): { step: string; next: string } | undefined {
  const steps = run.header.workflow?.steps ?? {};
  for (const { id, step = "" } of run.plan.tasks) {
    const [next, ...others] = steps[step]?.followedBy ?? [];
    if (!next) continue;
    const later = [...descendantsOf(run, id)].flatMap((each) => run.tasks.get(each) ?? []);
    if (!hasTaken(later, [next, ...others])) return { step, next };
  }
  return undefined;
}

export function requireLastStep(run: Run): void {
  const owed = owedStep(run);
  if (owed) throw new TeamError("STEP_OWED", { ...owed, run: run.header.id });
}

/** Advice alone, or a task that may be skipped, does not show that a step was taken. */
function hasTaken(tasks: Task[], steps: string[]): boolean {
  return tasks.some((task) => steps.includes(task.step ?? "") && !isAdvice(task) && !task.when);
}
