import type { AddedTask, FrozenRole, Plan, RunHeader, TaskSpec } from "../generated/types.ts";
import { TeamError } from "../messages/errors.ts";
import { withWording } from "./added-tasks.ts";

const DEFAULT_MAX_REWORK = 2;

/** A task with its defaults filled in. `needs` also holds what `reviews` and `when` imply. */
export type Task = TaskSpec &
  Required<Pick<TaskSpec, "kind" | "needs" | "inputs" | "outputs" | "write" | "checks" | "reviews">>;

export interface Graph {
  tasks: Map<string, Task>;
  /** Each task comes after its needs. Tasks in or behind a cycle are missing. */
  order: Task[];
  dependents: Map<string, string[]>;
}

/** All that is fixed about a run. */
export interface Run extends Graph {
  header: RunHeader;
  plan: Plan;
  final: string;
  maxRework: number;
  /** Tasks that a conflict, an escalation or a person's words added. Until they are done, nothing else starts. */
  added: (TaskSpec & Pick<AddedTask, "follows">)[];
}

/** Most tasks leave most lists out, and a plan may have 10,000 tasks. */
const NONE = Object.freeze([]) as never[];

function withDefaults(spec: TaskSpec): Task {
  const { kind = "work", inputs = NONE, outputs = NONE, write = NONE, checks = NONE, reviews = NONE, when } = spec;
  const { needs: named = NONE } = spec;
  const isPlain = named.length < 2 && reviews.length === 0 && !when;
  const needs = isPlain ? named : [...new Set([...named, ...reviews, ...(when?.task ? [when.task] : [])])];
  // A spread would give each task a shape of its own, and slow every loop over a large plan.
  return Object.assign({ kind, inputs, outputs, write, checks, reviews, needs }, spec, { kind, needs });
}

export function buildGraph(specs: readonly TaskSpec[]): Graph {
  const tasks = new Map<string, Task>();
  const dependents = new Map<string, string[]>();
  specs.forEach((spec) => {
    if (tasks.has(spec.id)) return;
    tasks.set(spec.id, withDefaults(spec));
    dependents.set(spec.id, []);
  });
  // Only for tasks with several needs. Any other is in order as soon as it is reached.
  const unmet = new Map<string, number>();
  const order: Task[] = [];
  tasks.forEach((task) => {
    const count = task.needs.reduce((known, need) => (dependents.get(need)?.push(task.id) ? known + 1 : known), 0);
    if (count === 0) order.push(task);
    if (count > 1) unmet.set(task.id, count);
  });
  const meetNeed = (id: string): void => {
    const left = unmet.get(id) ?? 1;
    if (left === 1) order.push(tasks.get(id) as Task);
    else unmet.set(id, left - 1);
  };
  for (let index = 0; index < order.length; index++) dependents.get((order[index] as Task).id)?.forEach(meetNeed);
  return { tasks, order, dependents };
}

/** The tasks that nothing needs. */
export function endsOf({ dependents }: Graph): string[] {
  return [...dependents.keys()].filter((id) => dependents.get(id)?.length === 0);
}

export function compileRun(header: RunHeader, plan: Plan, stored: AddedTask[] = []): Run {
  const added = stored.map((task) => withWording(header, task));
  const graph = buildGraph([...added, ...plan.tasks]);
  const final = plan.final ?? (endsOf(graph).at(-1) as string);
  return { ...graph, header, plan, added, final, maxRework: plan.maxRework ?? DEFAULT_MAX_REWORK };
}

export function taskOf(run: Run, id: string): Task {
  const task = run.tasks.get(id);
  if (!task) throw new TeamError("UNKNOWN_TASK", { task: id, run: run.header.id });
  return task;
}

export function roleOf(run: Run, task: Task): FrozenRole | undefined {
  return run.header.roles.find((role) => role.ref === task.role);
}

export function ancestorsOf(graph: Graph, ...ids: string[]): Set<string> {
  return reach(ids, (id) => graph.tasks.get(id)?.needs);
}

/** A task after its ancestors, each after its own needs. */
export function lineageOf(graph: Graph, task: Task): Task[] {
  const ancestors = ancestorsOf(graph, task.id);
  return ancestors.size === 0 ? [task] : [...graph.order.filter(({ id }) => ancestors.has(id)), task];
}

export function descendantsOf(graph: Graph, ...ids: string[]): Set<string> {
  return reach(ids, (id) => graph.dependents.get(id));
}

function reach(from: string[], next: (id: string) => string[] | undefined): Set<string> {
  const found = new Set(from.flatMap((id) => next(id) ?? []));
  for (const id of found) for (const further of next(id) ?? []) found.add(further);
  return found;
}
