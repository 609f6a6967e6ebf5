import { rmSync } from "node:fs";
import { relative, resolve } from "node:path";
import { localPath } from "../../clone/local.ts";
import { agreeToServe, serves } from "../../clone/serving.ts";
import { lockPath, requirePerson, type Team } from "../../clone/team.ts";
import { treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { readHead, readRef, swapRef } from "../../git/refs.ts";
import { dirtyPaths } from "../../git/staging.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { unlandedRuns } from "../../history/run-list.ts";
import { loadRun } from "../../history/snapshot.ts";
import { writeStart } from "../../journal/first-event.ts";
import { requireNoSecretIn } from "../../journal/secret-words.ts";
import { catchUp, noteLatestRun } from "../../journal/selection.ts";
import { explain } from "../../messages/catalogue.ts";
import { isFileFault, TeamError } from "../../messages/errors.ts";
import { type Project, requireOwnProject } from "../../project/config.ts";
import { parseSource } from "../../project/reading/parse.ts";
import type { Source } from "../../project/reading/source.ts";
import { branchName, runRef } from "../../protocol/paths.ts";
import { sha256 } from "../../protocol/pins.ts";
import { readJson, replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { isRunning, type ProcessId, thisProcess } from "../../system/processes.ts";
import { randomHex, randomId } from "../../system/random.ts";
import { requireVerifiableHeader } from "../../verify/project-identity.ts";
import { settle } from "../settle/settle.ts";
import { type Status, statusOf } from "../show/status.ts";
import { withDependencyFiles } from "./dependencies.ts";
import { artifactsFolder, freezeHeader } from "./header.ts";
import { type PlanInput, planSource, readPlan } from "./plan-input.ts";

export interface StartOptions {
  plan: PlanInput;
  /** Takes uncommitted changes to the plan's inputs into the run. */
  includeDirty?: boolean;
  /** Continues an unlanded run of the same plan, if there is one. */
  reuse?: boolean;
  /** A Manager is starting it, not a person: the plan needs the person's words in `instruction`, or a standing grant. */
  manager?: boolean;
  /** Publishes the run, for workers on other machines: on this remote or, with true, on the default one. */
  shared?: string | boolean;
}

export interface Started extends Status {
  /** False when an existing run was taken up. */
  created: boolean;
  /** Uncommitted files that the run does not see. */
  dirty: string[];
  /** Where a shared run is published. */
  remote?: string;
}

/** A start that was cut short, and the run that it may have made. */
interface Intent extends ProcessId {
  run: string;
  remote?: string;
}

/** What a start has found out before it makes a run. */
interface Request extends Pick<StartOptions, "includeDirty" | "manager"> {
  project: Project;
  source: Source;
  parsed: unknown;
  /** Names the plan as it was given. */
  planKey: string;
  dirty: string[];
  writer: ObjectWriter;
  remote?: string;
}

export async function start(team: Team, { plan, reuse, shared, ...options }: StartOptions): Promise<Started> {
  const { repo } = team;
  requirePerson(team, "start");
  const project = await requireOwnProject(repo, team.checkout);
  const [{ source, parsed }, dirty, writer] = await Promise.all([
    parsePlan(team, plan),
    dirtyPaths(repo),
    ObjectWriter.open(repo),
  ]);
  const planKey = sha256(JSON.stringify(parsed) ?? "");
  const remote = shared
    ? await (await import("../../journal/remote/link.ts")).chooseRemote(repo, shared === true ? "" : shared)
    : undefined;
  const request = { ...options, project, source, parsed, planKey, dirty, writer, remote };
  // Two `team run PLAN` at once must come to one run.
  const { run, ...found } = await withLock(lockPath(team, `start-${planKey}`), async () => {
    const earlier = (await interruptedStart(team, request)) ?? (reuse ? await runOfPlan(team, request) : undefined);
    return earlier ? { run: earlier, created: false, dirty: [] } : createRun(team, request);
  });
  noteLatestRun(team, run);
  agreeToServe(team, await loadRun(team, run));
  const status = await statusOf(team, await settle(team, run));
  team.afterAnswer(() => rmSync(intentFile(team, request), { force: true }));
  return { ...status, ...found, remote };
}

async function parsePlan(team: Team, plan: PlanInput): Promise<Pick<Request, "source" | "parsed">> {
  try {
    const source = planSource(team, plan);
    return { source, parsed: await parseSource(source) };
  } catch (error) {
    if (!isFileFault(error) || typeof plan !== "string") throw error;
    // `team validate` may not know such a file for a plan, and would skip it.
    throw Object.assign(error, { action: explain("INVALID_PLAN", { file: plan }).action });
  }
}

async function createRun(team: Team, request: Request): Promise<Pick<Started, "run" | "created" | "dirty">> {
  const { repo } = team;
  const { project, source, parsed, planKey, dirty, writer, includeDirty, manager, remote } = request;
  const { commit: head, ref } = await readHead(repo);
  if (!head) throw new TeamError("NOT_INITIALISED", {});
  const id = randomId("RUN");
  const tree = await treeOf(repo.objects, head);
  const artifacts = artifactsFolder(String((parsed as { goal?: unknown } | null)?.goal ?? ""), id);
  const checked = await readPlan(team, source, { project, tree, artifacts, dirty }, parsed);
  await requireNoSecretIn(team, head, [checked.plan.goal, checked.plan.instruction]);
  const authority = manager
    ? await (await import("../authorize/enforce.ts")).managerAuthority(team, project, checked)
    : undefined;
  const inputs = new Set(checked.plan.tasks.flatMap((task) => task.inputs ?? []));
  const dirtyInputs = dirty.filter((path) => inputs.has(path));
  if (dirtyInputs.length > 0 && !includeDirty)
    throw new TeamError("DIRTY_INPUTS", { file: source.file, paths: dirtyInputs });

  const base = { commit: head, branch: ref && branchName(ref) };
  const header = {
    ...(await withDependencyFiles(team, freezeHeader(project, checked, { id, base, artifacts }, writer), checked.plan)),
    source: planKey,
    authority,
    ...(remote && { published: true }),
  };
  await requireVerifiableHeader(repo.objects, tree, header);
  const snapshot = await writeStart(writer, header, checked.plan, await treeWithDirty(team, tree, dirtyInputs));
  replaceFile(intentFile(team, request), JSON.stringify({ ...thisProcess, run: id, remote } satisfies Intent));
  const swap = { event: "start", to: snapshot.tip } as const;
  if (remote)
    await (await import("../../journal/remote/publish.ts")).publish(team, id, async () => ({ snapshot, swap }), remote);
  else await swapRef(repo, runRef(id), swap.to, undefined);
  const planFile = relative(team.checkout, resolve(team.cwd, source.file));
  return { run: id, created: true, dirty: dirty.filter((path) => !inputs.has(path) && path !== planFile) };
}

function intentFile({ repo }: Team, { planKey }: Request): string {
  return localPath(repo, "starting", planKey);
}

async function interruptedStart(team: Team, request: Request): Promise<string | undefined> {
  const intent = readJson<Intent>(intentFile(team, request));
  if (!intent || intent.remote !== request.remote || isRunning(intent)) return undefined;
  // Its push may have arrived.
  if (intent.remote) await catchUp(team, intent.run, intent.remote);
  return (await readRef(team.repo, runRef(intent.run))) ? intent.run : undefined;
}

async function runOfPlan(team: Team, { planKey, remote }: Request): Promise<string | undefined> {
  const [only, other] = (await unlandedRuns(team)).filter(
    // A run that came from elsewhere may claim to be of any plan.
    (each) => each.run.header.source === planKey && serves(team, each) && (!remote || each.run.header.published),
  );
  if (only && other)
    throw new TeamError("SEVERAL_RUNS", { run: only.state.run }, { detail: `${only.state.run}\n${other.state.run}` });
  if (only) await catchUp(team, only.state.run, remote);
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
