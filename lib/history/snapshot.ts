import type { Team } from "../clone/team.ts";
import type { AttemptRecord, LandedRecord, Plan, RunHeader, StoredState } from "../generated/types.ts";
import { treeOf } from "../git/commits.ts";
import type { ObjectReader } from "../git/objects.ts";
import { git } from "../git/process.ts";
import { readHead, readRef } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { fileAt, folderAt, textAt } from "../git/trees.ts";
import { TeamError } from "../messages/errors.ts";
import { compileRun, type Run } from "../protocol/graph.ts";
import {
  type AttemptId,
  isRunId,
  type RunFile,
  requireKnownFormat,
  resultPath,
  runFilePath,
  runFolder,
  runRef,
} from "../protocol/paths.ts";
import { hasRule, requireKnownRules } from "../protocol/rules.ts";
import { indexState, type RunState } from "../protocol/state.ts";
import { findPastRun } from "./past-runs.ts";

/** A run as one commit holds it. */
export interface Snapshot {
  tip: string;
  tree: string;
  run: Run;
  state: RunState;
  /** Set when the run's record is all that this clone has of it. `tip` is then the commit that landed it. */
  record?: LandedRecord;
}

/** The last snapshot of each repository, and the blobs that its `run` was compiled from. */
const latest = new WeakMap<ObjectReader, { snapshot: Snapshot; sources?: string }>();

/** The last snapshot that this process wrote. A watcher may see the ref move before the writer hears that it has. */
const written = new WeakMap<ObjectReader, Snapshot>();

/** Spares reading the snapshot back, should its commit become the run's tip. */
export function rememberSnapshot(objects: ObjectReader, snapshot: Snapshot): void {
  written.set(objects, snapshot);
}

export async function readSnapshot(objects: ObjectReader, id: string, tip: string): Promise<Snapshot> {
  const known = latest.get(objects);
  const held = [known?.snapshot, written.get(objects)].find((each) => each?.tip === tip && each.state.run === id);
  if (held) {
    latest.set(objects, { snapshot: held, sources: known?.snapshot.run === held.run ? known.sources : undefined });
    return held;
  }
  const tree = await treeOf(objects, tip);
  const folder = await folderAt(objects, tree, runFolder(id));
  const oidOf = (file: RunFile): string | undefined => folder.get(`${file}.json`)?.oid;
  const read = async <Value>(file: RunFile): Promise<Value> => {
    const oid = oidOf(file);
    return JSON.parse(oid ? (await objects.read(oid)).toString() : "");
  };
  try {
    const stored = await read<StoredState>("state");
    const sources = `${oidOf("run")} ${oidOf("plan")} ${stored.added?.map(({ id }) => id)}`;
    const header = known?.sources === sources ? known.snapshot.run.header : await read<RunHeader>("run");
    // Before anything is made of them, since a later version may have given its files another shape.
    requireKnownRules(id, header.rules);
    requireKnownFormat(header.format, stored.format);
    const run =
      known?.sources === sources ? known.snapshot.run : compileRun(header, await read<Plan>("plan"), stored.added);
    const snapshot = { tip, tree, run, state: indexState(stored) };
    latest.set(objects, { snapshot, sources });
    return snapshot;
  } catch (cause) {
    throw cause instanceof TeamError ? cause : new TeamError("RUN_UNREADABLE", { run: id, commit: tip }, { cause });
  }
}

/** A run's latest state: on its branch or, once that is gone, in the history of HEAD. */
export async function loadRun({ repo }: Team, id: string): Promise<Snapshot> {
  const tip = isRunId(id) && (await readRef(repo, runRef(id)));
  if (tip) return readSnapshot(repo.objects, id, tip);
  const past = isRunId(id) && (await loadPastRun(repo, id, (await readHead(repo)).commit));
  if (!past) throw new TeamError("UNKNOWN_RUN", { run: id });
  return past;
}

/** A run in the history of a commit. After a squash, it is only what its record tells. */
export async function loadPastRun(repo: Repository, id: string, from?: string): Promise<Snapshot | undefined> {
  const { objects } = repo;
  const tip = from && (await findPastRun(repo, id, from));
  if (!tip) return undefined;
  const tree = await treeOf(objects, tip);
  const hasState = await fileAt(objects, tree, runFilePath(id, "state"));
  const record = !hasState && (await (await import("./landed-record.ts")).readLanded(objects, id, tip));
  if (!record) return readSnapshot(objects, id, tip);
  return { tip, tree, record, ...(await import("../protocol/landed-record.ts")).runOfRecord(record) };
}

export async function readRecord(
  objects: ObjectReader,
  { tree, run }: Pick<Snapshot, "tree" | "run">,
  id: AttemptId,
): Promise<AttemptRecord | undefined> {
  const text = await textAt(objects, tree, resultPath(run.header, id));
  return text ? JSON.parse(text) : undefined;
}

/** Every attempt that has ended, in the order of the plan. */
export async function readRecords(objects: ObjectReader, snapshot: Snapshot): Promise<AttemptRecord[]> {
  const ids = snapshot.run.order.flatMap(({ id }) =>
    Array.from({ length: snapshot.state.tasks.get(id)?.attempt ?? 0 }, (_, index) => ({
      task: id,
      attempt: index + 1,
    })),
  );
  const records: AttemptRecord[] = [];
  for (const id of ids) records.push(...[(await readRecord(objects, snapshot, id)) ?? []].flat());
  return records;
}

/** Each event is one commit, so an event's number is a distance from the tip. */
export function commitOfEvent({ repo }: Team, { tip, state }: Snapshot, sequence: number): Promise<string> {
  return git(repo, ["rev-parse", "--verify", `${tip}~${state.sequence - sequence}`]);
}

export function hasEnded({ state }: Pick<Snapshot, "state">): boolean {
  return state.status === "complete" || state.status === "cancelled";
}

/** The commit of the base that the run holds. */
export function baseOf({ run, state }: Pick<Snapshot, "run" | "state">): string {
  return state.syncedTo ?? run.header.base.commit;
}

/**
 * What a merge of the run with its base starts from, where that is not left to git. After the base was rewritten,
 * git would go back further, and take what the base dropped for the run's own work.
 */
export function mergeOrigin(snapshot: Pick<Snapshot, "run" | "state">): string | undefined {
  return hasRule(snapshot.run.header, "droppedCommitsStayOut") ? baseOf(snapshot) : undefined;
}
