import { rmSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { StartEvent } from "../generated/types.ts";
import { describeChanges } from "../git/changes.ts";
import { treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import { readHead, readRef, swapRef } from "../git/refs.ts";
import { diffTrees } from "../git/trees.ts";
import { dirtyPaths } from "../git/worktrees.ts";
import { ObjectWriter } from "../git/writer.ts";
import { TeamError } from "../messages/errors.ts";
import { requireOwnProject } from "../project/config.ts";
import { parseSource } from "../project/documents.ts";
import { decideStart } from "../protocol/decide.ts";
import { compileRun } from "../protocol/graph.ts";
import { branchName, runRef } from "../protocol/layout.ts";
import { sha256 } from "../protocol/pins.ts";
import { readIfPresent, replaceFile } from "../system/files.ts";
import { isRunning, type ProcessId, thisProcess } from "../system/processes.ts";
import { randomHex, randomId } from "../system/random.ts";
import { stamp, writeEvent } from "./events.ts";
import { artifactsFolder, freezeHeader } from "./header.ts";
import { localPath } from "./local.ts";
import { type PlanInput, planSource, readPlan } from "./plan-input.ts";
import { noteLatestRun, unlandedRuns } from "./selection.ts";
import { settle } from "./settle.ts";
import { type Status, statusOf } from "./status.ts";
import { requirePerson, type Team } from "./team.ts";

export interface StartOptions {
  plan: PlanInput;
  /** Takes uncommitted changes to the plan's inputs into the run. */
  includeDirty?: boolean;
  /** Continues an unlanded run of the same plan, if there is one. */
  reuse?: boolean;
}

export interface Started extends Status {
  /** False when an existing run was taken up. */
  created: boolean;
  /** Uncommitted files that the run does not see. */
  dirty: string[];
}

/** A start that was cut short, and the run that it may have made. */
interface Intent extends ProcessId {
  run: string;
}

export async function start(team: Team, { plan: input, includeDirty, reuse }: StartOptions): Promise<Started> {
  const { repo } = team;
  requirePerson(team, "start");
  const project = await requireOwnProject(repo, team.checkout);
  const source = planSource(team, input);
  const head = await readHead(repo);
  if (!head.commit) throw new TeamError("NOT_INITIALISED", {});
  const [parsed, dirty, writer] = await Promise.all([parseSource(source), dirtyPaths(repo), ObjectWriter.open(repo)]);
  const planKey = sha256(JSON.stringify(parsed) ?? "");
  const intentFile = localPath(repo, "starting", planKey);
  const earlier = (await interruptedStart(team, intentFile)) ?? (reuse ? await runOfPlan(team, planKey) : undefined);
  const finishStart = async (run: string, left: string[]): Promise<Started> => {
    noteLatestRun(team, run);
    const status = await statusOf(team, await settle(team, run));
    rmSync(intentFile, { force: true });
    return { ...status, created: run !== earlier, dirty: left };
  };
  if (earlier) return finishStart(earlier, []);

  const id = randomId("RUN");
  const tree = await treeOf(repo.objects, head.commit);
  const artifacts = artifactsFolder(String((parsed as { goal?: unknown } | null)?.goal ?? ""), id);
  const checked = await readPlan(team, source, { project, tree, artifacts, dirty }, parsed);
  const inputs = new Set(checked.plan.tasks.flatMap((task) => task.inputs ?? []));
  const dirtyInputs = dirty.filter((path) => inputs.has(path));
  if (dirtyInputs.length > 0 && !includeDirty)
    throw new TeamError("DIRTY_INPUTS", { file: source.file, paths: dirtyInputs });

  const base = { commit: head.commit, branch: head.ref && branchName(head.ref) };
  const header = { ...freezeHeader(project, checked, { id, base, artifacts }, writer), source: planKey };
  const withDirty = await treeWithDirty(team, tree, dirtyInputs);
  const carried = await describeChanges(repo.objects, withDirty, await diffTrees(repo.objects, tree, withDirty));
  const event = stamp<StartEvent>(writer, { type: "start", ...(carried.length > 0 && { carried }) });
  const decision = decideStart(compileRun(header, checked.plan), event);
  const { tip } = await writeEvent(writer, { tip: head.commit, tree: withDirty }, event, decision, {});
  replaceFile(intentFile, JSON.stringify({ ...thisProcess, run: id } satisfies Intent));
  await swapRef(repo, runRef(id), tip, undefined);
  const planFile = relative(team.checkout, resolve(team.cwd, source.file));
  return finishStart(
    id,
    dirty.filter((path) => !inputs.has(path) && path !== planFile),
  );
}

async function interruptedStart({ repo }: Team, intentFile: string): Promise<string | undefined> {
  const intent: Intent | null = JSON.parse(readIfPresent(intentFile) ?? "null");
  return intent && !isRunning(intent) && (await readRef(repo, runRef(intent.run))) ? intent.run : undefined;
}

async function runOfPlan(team: Team, planKey: string): Promise<string | undefined> {
  const [only, other] = (await unlandedRuns(team)).filter(({ run }) => run.header.source === planKey);
  if (only && other)
    throw new TeamError("SEVERAL_RUNS", { run: only.state.run }, { detail: `${only.state.run}\n${other.state.run}` });
  return only?.state.run;
}

/** A tree with some files as the checkout has them. The user's index is not touched. */
async function treeWithDirty({ repo }: Team, tree: string, paths: string[]): Promise<string> {
  if (paths.length === 0) return tree;
  const env = { GIT_INDEX_FILE: `${repo.gitDir}/index.team-${randomHex(4)}` };
  try {
    await git(repo, ["read-tree", tree], { env });
    await git(repo, ["update-index", "--add", "--remove", "-z", "--stdin"], { env, input: `${paths.join("\0")}\0` });
    return await git(repo, ["write-tree"], { env });
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}
