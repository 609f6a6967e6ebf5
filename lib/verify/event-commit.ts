import { isDeepStrictEqual } from "node:util";
import { schema as eventSchema } from "../generated/event.js";
import { schema as planSchema } from "../generated/plan.js";
import { schema as headerSchema } from "../generated/run.js";
import type { Change, Pin, RunEvent, StartEvent } from "../generated/types.ts";
import { describeChanges, pinsAt, versionOf } from "../git/changes.ts";
import type { ObjectReader } from "../git/objects.ts";
import { type Difference, FILE_MODE, fileAt } from "../git/trees.ts";
import { objectId } from "../git/writer.ts";
import { judgeHandoff } from "../history/judge-handoff.ts";
import type { Snapshot } from "../history/snapshot.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { trailersOf } from "../protocol/commit-message.ts";
import { configurationProblems } from "../protocol/configuration.ts";
import { decide, decideStart } from "../protocol/decide.ts";
import type { Decision } from "../protocol/decision.ts";
import { isWithin } from "../protocol/globs.ts";
import { compileRun, type Run, taskOf } from "../protocol/graph.ts";
import { runFilePath, runFolder, sheetPath } from "../protocol/paths.ts";
import { sameVersion } from "../protocol/pins.ts";
import { planProblems } from "../protocol/plan-checks.ts";
import { recordedFiles } from "../protocol/recorded-files.ts";
import { recordOf, serializeState } from "../protocol/state.ts";
import { readTrailers, trailerLines } from "../protocol/trailers.ts";
import { type History, jsonAt, requireStored, storedAt } from "./history.ts";
import { headerProblems } from "./project-identity.ts";
import { stateId, withoutRows } from "./state-id.ts";
import { judgeSync } from "./sync-commit.ts";
import { refuse, type Site, underRules, violation } from "./violation.ts";

/** Git reads some other modes as folders, whose files the rules would not see. */
const KNOWN_MODE = /^(100[0-7]{3}|120000|160000)$/;

/** A commit that claims to be an event, and how it differs from its first parent. */
export interface EventCommit extends Site {
  tree: string;
  parents: string[];
  message: string;
  parentTree?: string;
  differences: Difference[];
  /** Its event.json, not yet validated. */
  event: unknown;
}

export interface Judged {
  event: RunEvent;
  decision: Decision;
  /** Merged paths that were taken as recorded. */
  unchecked: string[];
}

/** Decides a commit's event again, and requires the commit to hold that decision and nothing else. */
export async function judgeCommit(
  history: History,
  commit: EventCommit,
  before: Snapshot | undefined,
): Promise<Judged> {
  const { objects } = history;
  const eventPath = runFilePath(commit.run, "event");
  if (!commit.differences.some(({ path }) => path === eventPath)) throw violation(commit, problem("NOT_AN_EVENT"));
  const event = requireStored(commit, eventPath, commit.event, eventSchema);
  const parents = [commit.parents[0], ...(event.type === "sync" ? [event.base] : [])];
  // A sync may have one more, which `judgeSync` looks at.
  if (!isDeepStrictEqual(event.type === "sync" ? commit.parents.slice(0, 2) : commit.parents, parents))
    throw violation(commit, problem("WRONG_PARENTS"));
  const proposed = !before || event.type === "replan" ? await frozenIn(objects, commit, event, before) : undefined;
  const decision = before
    ? underRules(commit, () => decide(before.run, before.state, event, proposed))
    : await decideFirst(objects, commit, event as StartEvent, proposed as Run);

  const folder = runFolder(commit.run);
  const records = commit.differences.filter(({ path }) => isWithin(path, folder));
  const changes = commit.differences.filter(({ path }) => !isWithin(path, folder) && !decision.restores.has(path));
  const merged = before && event.type === "sync" ? await judgeSync(history, commit, event, before, changes) : undefined;
  refuse(commit, [
    ...(merged && event.type === "sync"
      ? [...merged.problems, ...untrue(event.changes, merged.changes)]
      : await observationProblems(objects, commit, event, before ?? decision, changes)),
    ...(await restoreProblems(objects, commit, decision)),
    ...(await recordProblems(objects, commit, event, decision, records)),
    ...trailerProblems(commit, event, decision),
    ...(merged?.standInProblems ?? []),
  ]);
  return { event, decision, unchecked: merged?.unchecked ?? [] };
}

async function frozenIn(
  objects: ObjectReader,
  commit: EventCommit,
  event: RunEvent,
  before: Snapshot | undefined,
): Promise<Pick<Run, "header" | "plan">> {
  if (!before && event.type !== "start") throw violation(commit, problem("NO_START"));
  return {
    header: await storedAt(objects, commit, runFilePath(commit.run, "run"), headerSchema),
    plan: await storedAt(objects, commit, runFilePath(commit.run, "plan"), planSchema),
  };
}

async function decideFirst(
  objects: ObjectReader,
  commit: EventCommit,
  event: StartEvent,
  { header, plan }: Pick<Run, "header" | "plan">,
): Promise<Decision> {
  if (header.id !== commit.run) throw violation(commit, problem("OTHER_RUN", { run: header.id }));
  if (header.base.commit !== commit.parents[0])
    throw violation(commit, problem("WRONG_BASE", { base: header.base.commit }));
  const inputs = new Set(plan.tasks.flatMap((task) => task.inputs ?? []));
  refuse(commit, [
    ...(await headerProblems(objects, commit.parentTree as string, header)),
    ...configurationProblems(header),
    ...planProblems(plan, header.roles, header.workflow),
    ...(event.carried ?? []).filter(({ path }) => !inputs.has(path)).map(stray),
  ]);
  return decideStart(compileRun(header, plan), event);
}

const stray = ({ path }: { path: string }): Problem => problem("STRAY_CHANGE", { path });

/** The paths at which an event's account differs from what the trees show. Order does not matter. */
function untrue<Item extends Pin | Change>(recorded: readonly Item[], observed: readonly Item[]): Problem[] {
  const seen = new Map(observed.map((item) => [item.path, item]));
  const told = new Set(recorded.map(({ path }) => path));
  const paths = new Set([
    ...recorded.filter((item) => !isDeepStrictEqual(item, seen.get(item.path))).map(({ path }) => path),
    ...[...seen.keys()].filter((path) => !told.has(path)),
  ]);
  return Array.from(paths, (path) => problem("EVIDENCE_FALSE", { path }));
}

/** Looks at the trees again with the functions that made the event's account of them. */
async function observationProblems(
  objects: ObjectReader,
  { tree }: EventCommit,
  event: RunEvent,
  { run, state }: Pick<Snapshot, "run" | "state">,
  differences: Difference[],
): Promise<Problem[]> {
  if (event.type !== "handoff" && event.type !== "start" && event.type !== "change") {
    if (differences.length > 0 || !("inputs" in event)) return differences.map(stray);
    return untrue(event.inputs, await pinsAt(objects, tree, taskOf(run, event.task).inputs));
  }
  const odd = differences.filter(({ after }) => after && !KNOWN_MODE.test(after.mode));
  if (odd.length > 0)
    return odd.map(({ path, after }) => problem("MALFORMED_TREE", { detail: `${after?.mode} ${path}` }));
  if (event.type === "start") return untrue(event.carried ?? [], await describeChanges(objects, tree, differences));
  if (event.type === "change") return untrue(event.changes, await describeChanges(objects, tree, differences));
  const task = taskOf(run, event.task);
  const { problems, changes, outputs } = await judgeHandoff(
    objects,
    { run, state },
    task,
    { tree, differences },
    event.result,
  );
  return [...problems, ...untrue(event.changes, changes), ...untrue(event.outputs, outputs)];
}

async function restoreProblems(
  objects: ObjectReader,
  { tree }: EventCommit,
  { restores }: Decision,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const [path, version] of restores) {
    const entry = await fileAt(objects, tree, path);
    if (!sameVersion(version, await versionOf(objects, entry))) problems.push(problem("NOT_WITHDRAWN", { path }));
  }
  return problems;
}

async function recordProblems(
  objects: ObjectReader,
  { tree }: EventCommit,
  event: RunEvent,
  decision: Decision,
  differences: Difference[],
): Promise<Problem[]> {
  const { run, state } = decision;
  const algorithm = tree.length === 40 ? "sha1" : "sha256";
  const statePath = runFilePath(state.run, "state");
  const files = recordedFiles(event, { ...decision, state: withoutRows(state) });
  const written = new Map(differences.map(({ path, after }) => [path, after]));
  const sheet =
    event.type === "claim" && sheetPath(run.header, { task: event.task, attempt: recordOf(state, event.task).attempt });
  const problems = differences
    .filter(({ path }) => !files.has(path) && path !== sheet)
    .map(({ path }) => problem("RECORD_EDITED", { path }));
  if (sheet && written.get(sheet)?.mode !== FILE_MODE) problems.push(problem("RECORD_WRONG", { path: sheet }));
  for (const [path, text] of files) {
    const entry = written.get(path) ?? (await fileAt(objects, tree, path));
    const isState = path === statePath;
    // Equal ids spare reading the file. Another client may format the same value differently.
    const isRight =
      entry?.mode === FILE_MODE &&
      (entry.oid === (isState ? stateId(state, algorithm) : objectId("blob", text, algorithm)) ||
        isDeepStrictEqual(await jsonAt(objects, tree, path), JSON.parse(isState ? serializeState(state) : text)));
    if (!isRight) problems.push(problem("RECORD_WRONG", { path }));
  }
  return problems;
}

function trailerProblems({ message }: EventCommit, event: RunEvent, decision: Decision): Problem[] {
  const expected = trailerLines(trailersOf(event, decision));
  return isDeepStrictEqual(trailerLines(readTrailers(message)).sort(), expected.toSorted())
    ? []
    : [problem("TRAILERS_WRONG", { expected })];
}
