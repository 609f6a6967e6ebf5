import { lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Team } from "../../clone/team.ts";
import type { Plan } from "../../generated/types.ts";
import { hazardOf } from "../../git/changes.ts";
import { spelledAsIn } from "../../git/spelling.ts";
import { entryAt, FILE_MODE, FOLDER_MODE, filesUnder, LINK_MODE, SUBMODULE_MODE } from "../../git/trees.ts";
import { type Problem, problem, TeamError } from "../../messages/errors.ts";
import type { Project } from "../../project/config.ts";
import { type CheckedPlan, checkPlan, type PlanContext } from "../../project/plans/check-plan.ts";
import { locate, parseSource } from "../../project/reading/parse.ts";
import { readSource, SIZE_LIMITS, type Source } from "../../project/reading/source.ts";
import { isGlob, isTooComplex, leavesProject, matches, matchesAny } from "../../protocol/globs.ts";
import { ancestorsOf, buildGraph } from "../../protocol/graph.ts";
import { storedJson } from "../../protocol/paths.ts";
import { isProtocolPath } from "../../protocol/scope.ts";
import { ifPresent } from "../../system/files.ts";
import { ignoredPathProblems } from "./ignored-paths.ts";

/** The path of a JSON or YAML file, or the plan itself. */
export type PlanInput = string | Plan;

export interface PlanSetting extends Omit<PlanContext, "settleInputs"> {
  project: Project;
  /** The tree that inputs are looked up in. */
  tree: string;
  /** Uncommitted paths, which count as present. */
  dirty?: readonly string[];
  /** In a replan: the plan in force, and the trees in which its inputs may have been looked up. */
  earlier?: { plan: Plan; trees: readonly string[] };
}

export function planSource({ cwd }: Team, plan: PlanInput): Source {
  return typeof plan === "string"
    ? readSource(resolve(cwd, plan), plan, SIZE_LIMITS.plan)
    : { file: "plan", text: storedJson(plan) };
}

/** A plan in its stored form, or an error that lists every problem with its line. */
export async function readPlan(
  team: Team,
  source: Source,
  setting: PlanSetting,
  parsed?: unknown,
): Promise<Omit<CheckedPlan, "problems">> {
  const settleInputs = (plan: Plan): Promise<Problem[]> => settle(team, plan, setting);
  const { problems, ...checked } = await checkPlan(setting.project, parsed ?? (await parseSource(source)), {
    ...setting,
    settleInputs,
  });
  if (problems.length === 0) problems.push(...(await ignoredPathProblems(team, checked.plan, setting.tree)));
  if (problems.length > 0)
    throw new TeamError("INVALID_PLAN", { file: source.file }, { problems: await locate(source, problems) });
  return checked;
}

/** Gives the plan's paths the Unicode form that git has them in. */
async function respell({ repo }: Team, plan: Plan, { tree, dirty }: PlanSetting): Promise<void> {
  for (const { inputs, outputs, write, when } of plan.tasks) {
    for (const paths of [inputs, outputs, write, when?.changed].filter((each) => each !== undefined))
      for (const [index, path] of paths.entries()) paths[index] = await spelledAsIn(repo.objects, tree, path, dirty);
  }
}

async function settle(team: Team, plan: Plan, setting: PlanSetting): Promise<Problem[]> {
  await respell(team, plan, setting);
  const graph = buildGraph(plan.tasks);
  const problems: Problem[] = [];
  const expansions = new Map<string, string[]>();
  const obstacles = new Map<string, Problem | undefined>();
  const frozenInputs = new Map(setting.earlier?.plan.tasks.map(({ id, inputs }) => [id, inputs]));
  for (const [index, task] of plan.tasks.entries()) {
    if (!task.inputs) continue;
    const frozen = frozenInputs.get(task.id);
    if (frozen && (await onceNamed(team, setting, task.inputs, frozen, plan))) {
      task.inputs = frozen;
      continue;
    }
    const upstream = (): string[][] =>
      [...ancestorsOf(graph, task.id)].map((id) =>
        [graph.tasks.get(id)?.outputs ?? [], graph.tasks.get(id)?.write ?? []].flat(),
      );
    const files = new Set<string>();
    for (const [item, input] of task.inputs.entries()) {
      const report = (found: Problem): number => problems.push({ ...found, at: ["tasks", index, "inputs", item] });
      if (isUnsound(input)) {
        files.add(input);
        continue;
      }
      const found = expansions.get(input) ?? (await filesNamedBy(team, setting, input));
      expansions.set(input, found);
      const isName = !isGlob(input) && (found.length === 0 || found[0] === input);
      if (!obstacles.has(input)) obstacles.set(input, await firstUnusable(team, setting, isName ? [input] : found));
      const unusable = obstacles.get(input);
      if (unusable) report(unusable);
      else if (!isName && plan.mode === "strict") report(problem("STRICT_GLOB", { path: input }));
      else if (found.length === 0 && !upstream().some((scope) => matchesAny(scope, input)))
        report(problem("INPUT_MISSING", { path: input }));
      for (const path of isName ? [input] : found) files.add(path);
    }
    task.inputs = [...files];
  }
  return problems;
}

/** Whether these inputs gave the frozen files before a sync, and so are written as they were then. */
async function onceNamed(
  team: Team,
  setting: PlanSetting,
  inputs: string[],
  frozen: string[],
  { mode }: Plan,
): Promise<boolean> {
  if (mode === "strict" || inputs.some(isUnsound)) return false;
  for (const tree of setting.earlier?.trees ?? []) {
    const files = new Set<string>();
    for (const input of inputs) {
      const found = await filesNamedBy(team, { ...setting, tree }, input);
      for (const path of found.length > 0 || isGlob(input) ? found : [input]) files.add(path);
    }
    if (files.size === frozen.length && frozen.every((path) => files.has(path))) return true;
  }
  return false;
}

/** These are for the plan's own checks to report. */
function isUnsound(input: string): boolean {
  return leavesProject(input) || isTooComplex(input) || isProtocolPath(input) || input.startsWith("!");
}

/** The file of this name, or the plain files in a folder or behind a glob. */
async function filesNamedBy({ repo }: Team, { tree, dirty = [] }: PlanSetting, input: string): Promise<string[]> {
  const entry = isGlob(input) ? undefined : await entryAt(repo.objects, tree, input);
  if (entry && entry.mode !== FOLDER_MODE) return [input];
  const folder = isGlob(input) ? input.replace(/\/?[^/]*[*?{].*/s, "") : input;
  const committed = (await filesUnder(repo.objects, tree, folder))
    .filter(({ after }) => after?.mode !== LINK_MODE && after?.mode !== SUBMODULE_MODE)
    .map(({ path }) => path);
  return [...new Set([...committed, ...dirty])].filter((path) => matches(input, path) && !isProtocolPath(path)).sort();
}

async function firstUnusable(team: Team, { tree }: PlanSetting, paths: string[]): Promise<Problem | undefined> {
  for (const path of paths) {
    const found = await unusableInput(team, tree, path);
    if (found) return found;
  }
  return undefined;
}

/** An input must be the project's own bytes: what a link or another project holds can change unseen. */
export async function unusableInput(
  { repo, checkout }: Team,
  tree: string,
  path: string,
): Promise<Problem | undefined> {
  const segments = path.split("/");
  for (let depth = 1; depth <= segments.length; depth++) {
    const part = segments.slice(0, depth).join("/");
    const mode = (await entryAt(repo.objects, tree, part))?.mode;
    const onDisk = ifPresent(() => lstatSync(join(checkout, part)));
    if (mode === LINK_MODE || onDisk?.isSymbolicLink()) return problem("INPUT_LINKED", { path });
    if (onDisk?.isFile() && onDisk.nlink > 1) return problem("INPUT_HARD_LINKED", { path });
    if (mode === SUBMODULE_MODE || ifPresent(() => lstatSync(join(checkout, part, ".git"))))
      return problem("NESTED_PROJECT", { path });
  }
  const file = { mode: FILE_MODE, oid: "" };
  const { barred } = await hazardOf(repo.objects, tree, { path, before: file, after: file });
  return barred && problem("NESTED_PROJECT", { path });
}
