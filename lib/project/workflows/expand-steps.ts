import type { Choices, Part, RecipeTask, StepFile, TaskSpec } from "../../generated/types.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { isGlob, matches } from "../../protocol/globs.ts";
import { buildGraph, endsOf } from "../../protocol/graph.ts";
import { isAdvice } from "../../protocol/step-checks.ts";
import { folded } from "../../protocol/text.ts";
import { labelOf } from "./choices.ts";
import { ROLE_LISTS, type Workflow } from "./workflow.ts";

export interface Recipe {
  workflow: Workflow;
  choices: Choices;
  /** The roles that `--with` named. */
  invited: string[];
  /** The project's own checks. They stand for `{checks}` unless the person has named others. */
  checks?: string[];
  /** The person's words for these steps, where they are not the run's goal. */
  note?: string;
}

/** The tasks that some steps add after `earlier`. Whether they make a valid plan is for the plan's checks to say. */
export function expandSteps(recipe: Recipe, names: string[], earlier: TaskSpec[]): [TaskSpec[], Problem[]] {
  const tasks = [...earlier];
  const problems: Problem[] = [];
  const invitable = new Set<string>();
  for (const name of names) {
    const step = recipe.workflow.steps.get(name) as StepFile;
    for (const role of invitableIn(recipe, step)) invitable.add(role);
    const asks = step.asks ?? [];
    if (asks.length > 0 && asks.every((list) => membersOf(recipe, step, list).length === 0))
      problems.push(
        problem("CHOICE_MISSING", { step: name, options: asks.flatMap((list) => optionsFor(recipe, list)) }),
      );
    tasks.push(...expandStep(recipe, name, step, tasks, problems));
  }
  for (const role of recipe.invited.filter((each) => !invitable.has(each)))
    problems.push(problem("ROLE_NOT_INVITED", { role, known: invitable.size > 0 ? [...invitable] : "-" }));
  return [tasks.slice(earlier.length), problems];
}

function optionsFor({ workflow }: Recipe, list: string): string[] {
  if (!ROLE_LISTS.includes(list)) return [`--part ${list}:NAME=GLOB`];
  const traits = Object.entries(workflow.traits ?? {}).filter(([, { group }]) => group);
  return list === "with" ? ["--with ROLE"] : traits.map(([name]) => `--trait ${name}`);
}

function hasAny({ choices }: Recipe, traits: string[]): boolean {
  return traits.some((trait) => choices.traits?.includes(trait));
}

function appearing(recipe: Recipe, { tasks = [] }: StepFile): RecipeTask[] {
  return tasks.filter((task) => (!task.if || hasAny(recipe, task.if)) && !hasAny(recipe, task.unless ?? []));
}

function rolesOfTraits({ workflow, choices }: Recipe, key: "group" | "optional"): string[] {
  return (choices.traits ?? []).flatMap((trait) => workflow.traits?.[trait]?.[key] ?? []);
}

const discusses = ({ tasks = [] }: StepFile): boolean => tasks.some(({ each }) => each === "group");

function invitableIn(recipe: Recipe, step: StepFile): string[] {
  return [
    ...(discusses(step) ? [...rolesOfTraits(recipe, "group"), ...rolesOfTraits(recipe, "optional")] : []),
    ...appearing(recipe, step).flatMap(({ each, among }) =>
      each === "with" ? (among ?? step.rules?.calls ?? []) : [],
    ),
  ];
}

function membersOf(recipe: Recipe, step: StepFile, list: string): Part[] {
  const { workflow, choices, invited } = recipe;
  if (ROLE_LISTS.includes(list)) {
    const optional = rolesOfTraits(recipe, "optional");
    const group = [...rolesOfTraits(recipe, "group"), ...invited.filter((role) => optional.includes(role))];
    // A role that joins the discussion is not called as an adviser too.
    const called = invited.filter(
      (role) => step.rules?.calls?.includes(role) && !(discusses(step) && group.includes(role)),
    );
    return [...new Set(list === "group" ? group : called)].map((name) => ({ kind: list, name, paths: [] }));
  }
  const named = (choices.parts ?? []).filter(({ kind }) => kind === list);
  const rule = workflow.parts?.[list];
  if (named.length > 0 || (rule?.if && !hasAny(recipe, rule.if))) return named;
  return Object.entries(rule?.default ?? {}).map(([name, paths]) => ({ kind: list, name, paths }));
}

/** Puts values into every text of a task, but for the shell's `${name}`. A lone placeholder in a list takes a whole list. */
function fill(value: unknown, values: Record<string, string | string[]>): unknown {
  const lookUp = (name: string): string | string[] | undefined =>
    Object.hasOwn(values, name) ? values[name] : undefined;
  if (typeof value === "string")
    return value.replace(/(?<!\$)\{(\w+)\}/g, (whole, name: string) => [lookUp(name) ?? whole].flat().join(", "));
  if (Array.isArray(value))
    return value.flatMap((item) => lookUp(/^\{(\w+)\}$/.exec(String(item))?.[1] ?? "") ?? [fill(item, values)]);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item, values)]));
}

function expandStep(
  recipe: Recipe,
  name: string,
  step: StepFile,
  earlier: TaskSpec[],
  problems: Problem[],
): TaskSpec[] {
  const instances = appearing(recipe, step).flatMap(({ each, among, if: _if, unless: _unless, ...task }) =>
    (each ? membersOf(recipe, step, each) : [undefined])
      .filter((part) => !among || among.includes(part?.name ?? ""))
      .map((part) => ({ task, part, id: task.id.replaceAll("{part}", part?.name ?? "") })),
  );
  // A step that comes again, or shares an id with an earlier one, numbers all its tasks.
  const taken = new Set(earlier.map(({ id }) => folded(id)));
  let suffix = "";
  for (let round = 2; instances.some(({ id }) => taken.has(folded(id + suffix))); round++) suffix = `-${round}`;

  const owner = earlier.findLast((task) => task.role && !isAdvice(task))?.role ?? step.rules?.owners?.[0] ?? "";
  const kinds = Object.keys(recipe.workflow.parts ?? {});
  const lists = Object.fromEntries(
    [...ROLE_LISTS, ...kinds].map((list) => [list, membersOf(recipe, step, list).map((member) => member.name)]),
  );
  const checks = recipe.choices.checks?.length ? recipe.choices.checks : (recipe.checks ?? []);
  const tasks = instances.map(({ task, part, id }): TaskSpec => {
    if (part?.paths.length === 0 && task.write?.includes("{paths}"))
      problems.push(problem("PART_PATHS_MISSING", { part: labelOf(part) }));
    const values = { part: part?.name ?? "", paths: part?.paths ?? [], checks };
    const spec = fill(task, { ...lists, ...values, id: (id + suffix).replace(/^TASK-/, ""), owner }) as TaskSpec;
    const goal = spec.goal && recipe.note ? `${spec.goal}\n\nThe person adds: ${recipe.note}` : spec.goal;
    return { ...spec, id: id + suffix, goal, step: name };
  });
  const resolve = (reference: string, outside = earlier): string[] => {
    const own = instances.filter(({ id }) => matches(reference, id)).map(({ id }) => id + suffix);
    if (own.length > 0) return own;
    return isGlob(reference) ? outside.map(({ id }) => id).filter((id) => matches(reference, id)) : [reference];
  };
  for (const task of tasks) {
    for (const key of ["needs", "reviews", "advises"] as const) {
      // A task that is already in the plan cannot be given a new adviser.
      const ids = task[key]?.flatMap((reference) => resolve(reference, key === "advises" ? [] : earlier));
      if (ids) task[key] = ids.filter((id) => id !== task.id);
    }
    // A review pins what it reviews and not what it needs, so the documents of those become its inputs.
    const needed = task.reviews?.length ? earlier.filter(({ id }) => task.needs?.includes(id)) : [];
    const documents = needed.flatMap(({ outputs = [] }) => outputs);
    if (documents.length > 0) task.inputs = [...(task.inputs ?? []), ...documents];
    if (task.reworkTo) task.reworkTo = resolve(task.reworkTo)[0];
    if (task.when?.task) task.when.task = resolve(task.when.task)[0];
  }
  connect(tasks, endsOf(buildGraph(earlier)));
  return tasks;
}

/** A step begins where the plan ended. An adviser starts from what its caller starts from, and the caller waits for it. */
function connect(tasks: TaskSpec[], ends: string[]): void {
  const own = new Map(tasks.map((task) => [task.id, task]));
  const basisOf = ({ needs = [], reviews = [] }: TaskSpec): string[] => [...needs, ...reviews];
  for (const task of tasks) {
    if (!isAdvice(task) && !basisOf(task).some((id) => own.has(id)))
      task.needs = [...new Set([...(task.needs ?? []), ...ends])];
  }
  const callersOf = (task: TaskSpec): TaskSpec[] => (task.advises ?? []).flatMap((id) => own.get(id) ?? []);
  const owners = (task: TaskSpec): TaskSpec[] => {
    const reached = new Set(callersOf(task));
    for (const caller of reached) for (const further of callersOf(caller)) reached.add(further);
    return [...reached].filter((each) => !isAdvice(each));
  };
  for (const task of tasks.filter(isAdvice)) task.needs ??= [...new Set(owners(task).flatMap(basisOf))];
  for (const task of tasks)
    for (const caller of callersOf(task)) caller.needs = [...new Set([...(caller.needs ?? []), task.id])];
}
