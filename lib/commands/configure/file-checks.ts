import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import type { Team } from "../../clone/team.ts";
import { schema as authorizationSchema } from "../../generated/authorization.js";
import { schema as projectSchema } from "../../generated/project.js";
import { schema as resultSchema } from "../../generated/result.js";
import type { WorkflowRules } from "../../generated/types.ts";
import { type Entry, FOLDER_MODE, fileAt, filesUnder, folderAt } from "../../git/trees.ts";
import { describeProblem, isFileFault, type Problem } from "../../messages/errors.ts";
import type { Project } from "../../project/config.ts";
import { AUTHORIZATION_FILE } from "../../project/grants.ts";
import { TRIAL_ARTIFACTS } from "../../project/plans/check-plan.ts";
import { trialProblems } from "../../project/plans/step-trials.ts";
import { parseSource, readDocument, readVersioned } from "../../project/reading/parse.ts";
import { decodeSource, SIZE_LIMITS, type Source } from "../../project/reading/source.ts";
import { isRoleFile, roleFileProblems } from "../../project/roles/role-file.ts";
import { loadRoster } from "../../project/roles/roster.ts";
import { isRecord } from "../../project/validation.ts";
import { workflowRoleProblems } from "../../project/workflows/freeze.ts";
import { isWorkflowFile, readWorkflow, type Workflow } from "../../project/workflows/workflow.ts";
import { documentRuleOf } from "../../protocol/document-rules.ts";
import { isWithin } from "../../protocol/globs.ts";
import { PROJECT_FILE, RUNS_FOLDER, STATE_FOLDER } from "../../protocol/paths.ts";
import { replaceFile } from "../../system/files.ts";
import { type PlanSetting, readPlan } from "../start/plan-input.ts";

const PLANS_FOLDER = `${STATE_FOLDER}/plans`;
const LANDED_FOLDER = `${STATE_FOLDER}/landed`;
const DATA_FILE = /\.(json|ya?ml)$/i;

/** A file on disk or in the index. */
export interface Candidate {
  /** From the top of the checkout. */
  path: string;
  read(limit?: number): Source | Promise<Source>;
  /** Its ASCII letters whatever its encoding, to tell what kind of file it is when it cannot be read. */
  skim?(): string;
  /** It was given as a plan, so it is judged as one whatever it looks like. */
  isPlan?: boolean;
}

/** What files are checked against. Each part is asked for once, and only if a file needs it. */
export interface Surroundings {
  project(): Promise<Project>;
  workflow(): Promise<Workflow | undefined>;
  /** Where a plan's inputs are looked up. */
  inputs(): Promise<Pick<PlanSetting, "tree" | "dirty">>;
  /** In an attempt's worktree, the rules that its run froze. They stand in for the workflow's. */
  frozen?: { rules?: WorkflowRules };
}

/** What `team validate` and pre-commit find in some files. Those that are none of team's are left out of `checked`. */
export async function checkFiles(
  team: Team,
  candidates: readonly Candidate[],
  given: Surroundings,
): Promise<{ checked: Candidate[]; problems: Problem[] }> {
  const { project, workflow, inputs } = given;
  const around = { ...given, project: once(project), workflow: once(workflow), inputs: once(inputs) };
  const checked: Candidate[] = [];
  // A fault in the project file or the workflow is met again with each file that needs it.
  const problems = new Map<string, Problem>();
  for (const candidate of candidates) {
    const found = await problemsOf(team, candidate, around).catch((error) =>
      isFileFault(error) ? error.problems : Promise.reject(error),
    );
    if (found) checked.push(candidate);
    for (const each of found ?? []) problems.set(describeProblem(each), each);
  }
  return { checked, problems: [...problems.values()] };
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

async function problemsOf(team: Team, candidate: Candidate, around: Surroundings): Promise<Problem[] | undefined> {
  const { path, read } = candidate;
  const asPlan = async (): Promise<Problem[]> => {
    const setting = { project: await around.project(), ...(await around.inputs()), artifacts: TRIAL_ARTIFACTS };
    return readPlan(team, await read(SIZE_LIMITS.plan), setting).then(() => []);
  };
  if (candidate.isPlan) return asPlan();
  if (isRoleFile(path)) return roleFileProblems(await read());
  if (isWorkflowFile(path)) {
    const workflow = await around.workflow();
    if (!workflow) return [];
    const project = await around.project();
    const unknownRoles = workflowRoleProblems(workflow, loadRoster(project));
    return unknownRoles.length > 0 ? unknownRoles : trialProblems(project, workflow, path);
  }
  if (path === PROJECT_FILE) return readVersioned(await read(), projectSchema).then(() => []);
  if (path === AUTHORIZATION_FILE) return readVersioned(await read(), authorizationSchema).then(() => []);
  const kind = await kindOfData(candidate);
  if (kind === "result") return readDocument(await read(), resultSchema).then(() => []);
  if (kind === "plan") return asPlan();
  const { rules } = around.frozen ?? (await around.workflow()) ?? {};
  if (!documentRuleOf(rules, path)) return undefined;
  const { file, text } = await read();
  const { artifactProblems } = await import("../../project/workflows/document-problems.ts");
  return artifactProblems(rules, path, text).map((each) => ({ ...each, file }));
}

/** Judges files as a tree holds them. */
export async function problemsInTree(
  team: Team,
  tree: string,
  paths: readonly string[],
  frozen?: Surroundings["frozen"],
): Promise<Problem[]> {
  const { objects } = team.repo;
  const source = async (path: string, limit?: number): Promise<Source> =>
    decodeSource(path, await objects.read(((await fileAt(objects, tree, path)) as Entry).oid), limit);
  const candidates = paths.map((path) => ({ path, read: (limit?: number) => source(path, limit) }));
  const { problems } = await checkFiles(team, candidates, {
    project: async () => ({
      root: team.checkout,
      config: await readVersioned(await source(PROJECT_FILE), projectSchema),
    }),
    workflow: () => workflowInTree(team, tree),
    inputs: async () => ({ tree }),
    frozen,
  });
  return problems;
}

/** A workflow is read from a folder, so its files are laid out in one. */
async function workflowInTree({ repo: { objects } }: Team, tree: string): Promise<Workflow | undefined> {
  const topmost = [...(await folderAt(objects, tree, STATE_FOLDER))].map(([name, after]) => ({
    path: `${STATE_FOLDER}/${name}`,
    after: after.mode === FOLDER_MODE ? undefined : after,
  }));
  const steps = await filesUnder(objects, tree, `${STATE_FOLDER}/steps`);
  const files = [...topmost, ...steps].filter(({ path }) => isWorkflowFile(path));
  if (files.length === 0) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "team-workflow-"));
  try {
    for (const { path, after } of files) if (after) replaceFile(join(folder, path), await objects.read(after.oid));
    return readWorkflow(join(folder, STATE_FOLDER), STATE_FOLDER);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Plans and results may lie anywhere, among a project's other JSON and YAML. Their name or their keys tell. */
async function kindOfData({ path, read, skim }: Candidate): Promise<"plan" | "result" | undefined> {
  const name = posix.basename(path).toLowerCase();
  if (!DATA_FILE.test(name) || isWithin(path, LANDED_FOLDER)) return undefined;
  if (isWithin(path, PLANS_FOLDER) || (!isWithin(path, RUNS_FOLDER) && /^(.+\.)?plan\.\w+$/.test(name))) return "plan";
  let text = "";
  let value: unknown;
  try {
    const source = await read(SIZE_LIMITS.plan);
    text = source.text;
    // Lock files are large, and this spares parsing them.
    if (!/\b(goal|tasks|summary|verdict)["']?\s*:/.test(text)) return undefined;
    value = await parseSource(source);
  } catch (error) {
    if (!isFileFault(error)) throw error;
    if (isWithin(path, RUNS_FOLDER)) return "result";
    text ||= skim?.() ?? "";
    return /\bgoal["']?\s*:/.test(text) && /\btasks["']?\s*:/.test(text) ? "plan" : undefined;
  }
  if (!isRecord(value)) return undefined;
  // A run's records are for verify to judge. Only an open attempt's result lies among them, without a handoff id.
  if (isWithin(path, RUNS_FOLDER)) return path.includes("/results/") && !("handoff" in value) ? "result" : undefined;
  const isTask = (task: unknown): boolean => isRecord(task) && ("goal" in task || ("id" in task && "role" in task));
  if ("tasks" in value) return "goal" in value || [value.tasks].flat().some(isTask) ? "plan" : undefined;
  const known = Object.keys(value).filter((key) => Object.hasOwn(resultSchema.outline.properties ?? {}, key));
  const isResult = "summary" in value && ("verdict" in value || known.length === Object.keys(value).length);
  return isResult || (/^(.+\.)?result\.\w+$/.test(name) && known.length > 0) ? "result" : undefined;
}
