import type { Plan, TaskSpec } from "../../generated/types.ts";
import { describeProblem, type Problem, problem } from "../../messages/errors.ts";
import { isGlob, isTooComplex, matchesAny, shapeOf } from "../../protocol/globs.ts";
import { buildGraph, endsOf } from "../../protocol/graph.ts";
import { shapesCollide } from "../../protocol/scope.ts";
import { folded } from "../../protocol/text.ts";
import type { Roster } from "../roles/names.ts";
import type { Role } from "../roles/role-file.ts";
import { generalRole, globsOf, isRouted } from "../roles/routing.ts";
import { idPrefix, taskIdFor } from "./task-ids.ts";

export interface Expansion {
  /** For each task that was added, the index of the task that it came from. */
  origins: number[];
  problems: Problem[];
}

/**
 * Turns each review with `role: auto` into one review for every reviewer whose scope it may touch, each skipped unless
 * it does. The task itself stays, as the general reviewer's look at whatever those leave uncovered.
 */
export function expandAutoReviews(roster: Roster, plan: Plan): Expansion {
  const expansion: Expansion = { origins: [], problems: [] };
  const autos = [...plan.tasks.entries()].filter(([, { role, kind }]) => isAuto(role) && kind !== "gate");
  if (autos.length === 0) return expansion;
  const graph = buildGraph(plan.tasks);
  const ends = new Set(endsOf(graph));
  const specs = new Map(plan.tasks.map((task) => [task.id, task]));
  const taken = new Set(plan.tasks.map(({ id }) => folded(id)));
  for (const [index, task] of autos) {
    expansion.problems.push(...obstacles(roster, task).map((found) => ({ ...found, at: ["tasks", index, "role"] })));
    if (task.kind !== "review") continue;
    const writable = (task.reviews ?? []).flatMap((id) =>
      [specs.get(id)?.write ?? [], specs.get(id)?.outputs ?? []].flat(),
    );
    const general = generalRole(roster, "reviewer");
    const called = roster.roles.filter(
      (role) => isRouted(role) && role !== general && mayConcern(role, task, writable),
    );
    const added = called.map((role) => reviewBy(role, task, taskIdFor(task.id, role, taken)));
    const ids = added.map(({ id }) => id);
    plan.tasks.push(...added);
    expansion.origins.push(...ids.map(() => index));
    for (const id of graph.dependents.get(task.id) ?? []) {
      const later = specs.get(id) as TaskSpec;
      later.needs = [...(later.needs ?? []), ...ids];
    }
    task.role = general?.ref ?? "reviewer";
    // A plan ends in one task that always runs.
    if (ends.has(task.id)) task.needs = [...(task.needs ?? []), ...ids];
    else leaveUncovered(task, called);
  }
  return expansion;
}

/** Whether a review was added for another one, which waits for it only so that the plan has one end. */
export function isPartOf(part: TaskSpec | undefined, whole: TaskSpec): boolean {
  return (
    part?.kind === "review" &&
    whole.kind === "review" &&
    part.goal === whole.goal &&
    part.id.startsWith(idPrefix(whole.id))
  );
}

export function isAuto(role: string | undefined): boolean {
  return role?.trim().toLowerCase() === "auto";
}

/** An unreadable file with a scope may be the very reviewer that the change calls for. */
function obstacles({ unreadable }: Roster, { kind, id }: TaskSpec): Problem[] {
  if (kind !== "review") return [problem("AUTO_NOT_REVIEW", { task: id })];
  return unreadable
    .filter(({ hasScope }) => hasScope)
    .map(({ file, problems }) =>
      problem("ROLE_UNREADABLE", { role: file, why: problems.map(describeProblem).join(" ") }),
    );
}

function ownInputs(role: Role, { inputs = [] }: TaskSpec): string[] {
  return inputs.filter((path) => matchesAny(globsOf(role), path));
}

function mayConcern(role: Role, task: TaskSpec, writable: readonly string[]): boolean {
  // Without wildcards, a pattern may name a folder.
  const shapes = (patterns: readonly string[]) =>
    patterns
      .filter((each) => !each.startsWith("!") && !isTooComplex(each))
      .map((each) => shapeOf(isGlob(each) ? each : `${each}/**`));
  const scope = shapes(globsOf(role));
  const mayChange = shapesCollide(shapes(writable), scope);
  return mayChange || (!task.reviews?.length && ownInputs(role, task).length > 0);
}

function reviewBy(role: Role, task: TaskSpec, id: string): TaskSpec {
  const { outputs, ...shared } = structuredClone(task);
  if (!task.reviews?.length) return { ...shared, id, role: role.ref, inputs: ownInputs(role, task) };
  return { ...shared, id, role: role.ref, when: task.when ?? { changed: globsOf(role) } };
}

/** A task with a document to write, or a condition of its own, runs as it was written. */
function leaveUncovered(task: TaskSpec, called: readonly Role[]): void {
  if (task.when || task.outputs?.length || !task.reviews?.length) return;
  // One list of globs cannot take back an exclusion, so a scope with holes covers nothing here.
  const whole = called.map(globsOf).filter((globs) => !globs.some((glob) => glob.startsWith("!")));
  if (whole.length > 0) task.when = { changed: ["**", ...new Set(whole.flat().map((glob) => `!${glob}`))] };
}
