import type { FrozenRole, Plan, TaskSpec } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { ancestorsOf, buildGraph, endsOf, type Graph, type Task } from "./graph.ts";
import { planPathProblems } from "./plan-paths.ts";
import { type PlanRules, stepProblems } from "./step-checks.ts";
import { suggestion } from "./suggest.ts";
import { folded } from "./text.ts";

/** A suggestion compares a name with every task, so only the first few slips get one. */
const MOST_SUGGESTIONS = 20;

const NOT_FOR: Record<Task["kind"], (keyof TaskSpec)[]> = {
  work: ["reviews", "reworkTo"],
  review: ["write"],
  gate: ["role", "write", "outputs", "checks", "run", "host", "model", "timeout", "isolate", "reviews"],
};

type Report = (found: Problem, task: string, ...at: (string | number)[]) => void;

/** Everything that is wrong with a plan that fits its schema. */
export function planProblems(plan: Plan, roles: readonly FrozenRole[], workflow?: PlanRules): Problem[] {
  const graph = buildGraph(plan.tasks);
  const indexes = new Map<string, number>();
  const problems: Problem[] = [];
  for (const [index, { id }] of plan.tasks.entries()) {
    // Ids become file and branch names, which some file systems compare without case.
    if (indexes.has(folded(id)))
      problems.push({ ...problem("DUPLICATE_TASK", { task: id }), at: ["tasks", index, "id"] });
    else indexes.set(folded(id), index);
  }
  const report: Report = (found, task, ...at) => {
    problems.push({ ...found, at: task ? ["tasks", indexes.get(folded(task)) ?? 0, ...at] : at });
  };
  const unknown = (id: string): Problem =>
    problem("NO_SUCH_TASK", {
      task: id,
      hint: problems.length < MOST_SUGGESTIONS ? suggestion(id, [...graph.tasks.keys()]) : "",
    });

  for (const spec of plan.tasks) {
    const task = graph.tasks.get(spec.id) as Task;
    for (const [id, ...at] of referencesOf(spec)) if (!graph.tasks.has(id)) report(unknown(id), task.id, ...at);
    if (task.role && !roles.some(({ ref }) => ref === task.role))
      report(problem("ROLE_NOT_FROZEN", { role: task.role }), task.id, "role");
    checkKind(graph, spec, task, report);
    checkCondition(graph, task, report);
    for (const [found, key] of stepProblems(graph, roles, task, workflow)) report(found, task.id, key);
  }
  checkCycles(graph, report);
  if (plan.final && !graph.tasks.has(plan.final)) report(unknown(plan.final), "", "final");
  else checkFinal(graph, plan.final, report);
  return [...problems, ...planPathProblems(plan, roles)];
}

function referencesOf({
  needs = [],
  reviews = [],
  advises = [],
  reworkTo,
  when,
}: TaskSpec): [string, ...(string | number)[]][] {
  const references: [string | undefined, ...(string | number)[]][] = [
    ...needs.map((id, item): [string, string, number] => [id, "needs", item]),
    ...reviews.map((id, item): [string, string, number] => [id, "reviews", item]),
    ...advises.map((id, item): [string, string, number] => [id, "advises", item]),
    [reworkTo, "reworkTo"],
    [when?.task, "when", "task"],
  ];
  return references.filter((reference): reference is [string, ...(string | number)[]] => reference[0] !== undefined);
}

function checkKind(graph: Graph, spec: TaskSpec, task: Task, report: Report): void {
  const { id, kind, reworkTo } = task;
  for (const key of NOT_FOR[kind]) {
    if ([spec[key] ?? []].flat().length > 0) report(problem("KEY_NOT_FOR_KIND", { key, kind }), id, key);
  }
  if (kind !== "gate" && !task.role) report(problem("ROLE_MISSING", { task: id }), id);
  if (kind === "review" && task.reviews.length + task.inputs.length === 0)
    report(problem("NOTHING_TO_REVIEW", { task: id }), id);
  for (const [item, reviewed] of task.reviews.entries()) {
    if ((graph.tasks.get(reviewed)?.kind ?? "work") !== "work")
      report(problem("NOT_WORK", { task: reviewed }), id, "reviews", item);
  }
  const target = graph.tasks.get(reworkTo ?? "");
  if (!target || kind === "work") return;
  if (target.kind !== "work") report(problem("NOT_WORK", { task: target.id }), id, "reworkTo");
  else if (!task.needs.includes(target.id) && !ancestorsOf(graph, id).has(target.id)) {
    report(problem("NOT_UPSTREAM", { task: id, target: target.id }), id, "reworkTo");
  }
}

function checkCondition(graph: Graph, task: Task, report: Report): void {
  if (!task.when) return;
  const { changed, task: source, fact, equals } = task.when;
  const isWellFormed = changed ? [source, fact, equals].every((value) => value === undefined) : source && fact;
  if (!isWellFormed) report(problem("CONDITION_FORM"), task.id, "when");
  if (changed && task.needs.length === 0)
    report(problem("CONDITION_WITHOUT_NEEDS", { task: task.id }), task.id, "when");
  if (graph.tasks.get(source ?? "")?.kind === "gate") report(problem("GATE_HAS_NO_FACTS"), task.id, "when", "task");
  // A fact also switches a review off through a chain of skipped sources.
  const deciders = new Set(source ? [source] : []);
  for (const id of task.kind === "review" ? deciders : []) {
    const decider = graph.tasks.get(id);
    for (const further of [decider?.when?.task ?? [], decider?.reviews ?? []].flat()) {
      if (decider?.when?.task === further || graph.tasks.get(further)?.when) deciders.add(further);
    }
  }
  const own = task.reviews.find((id) => deciders.has(id));
  if (own) report(problem("OWN_FACT", { task: own, review: task.id }), task.id, "when");
}

function checkCycles(graph: Graph, report: Report): void {
  const ordered = new Set(graph.order.map(({ id }) => id));
  const visited = new Set(ordered);
  for (const start of graph.tasks.keys()) {
    const trail: string[] = [];
    let id = start;
    while (!visited.has(id)) {
      visited.add(id);
      trail.push(id);
      id = graph.tasks.get(id)?.needs.find((need) => graph.tasks.has(need) && !ordered.has(need)) as string;
    }
    if (trail.includes(id))
      report(problem("CYCLE", { path: [...trail.slice(trail.indexOf(id)), id].join(" -> ") }), id, "needs");
  }
}

function checkFinal(graph: Graph, named: string | undefined, report: Report): void {
  const ends = endsOf(graph);
  const final = named ?? (ends.length === 1 ? ends[0] : undefined);
  if (!final) {
    if (ends.length > 1) report(problem("FINAL_MISSING", { tasks: ends.slice(0, 10) }), "", "tasks");
    return;
  }
  const upstream = ancestorsOf(graph, final);
  for (const id of graph.tasks.keys()) {
    if (id !== final && !upstream.has(id)) report(problem("NOT_LEADING_TO_FINAL", { task: id, final }), id, "id");
  }
  const { when, reviews } = graph.tasks.get(final) as Task;
  if (when || (reviews.length > 0 && reviews.every((id) => graph.tasks.get(id)?.when))) {
    report(problem("FINAL_SKIPPABLE", { task: final }), final, when ? "when" : "reviews");
  }
}
