// What can be proved of a run that left one record: from its events where they are at hand, else from the record.

import { isDeepStrictEqual } from "node:util";
import { schema } from "../generated/landed.js";
import type { LandedRecord } from "../generated/types.ts";
import { isAncestor, mergedInto, readCommit, treeOf } from "../git/commits.ts";
import { isShallow, type Repository } from "../git/repository.ts";
import { diffTrees, fileAt } from "../git/trees.ts";
import { baseOf, mergeOrigin, readRecords, readSnapshot, type Snapshot } from "../history/snapshot.ts";
import { problem } from "../messages/errors.ts";
import { isWithin } from "../protocol/globs.ts";
import { landedProblems, landedRecord, runOfRecord } from "../protocol/landed-record.ts";
import { landedPath, runFolder } from "../protocol/paths.ts";
import { trailerValues } from "../protocol/trailers.ts";
import { historyOf, jsonAt, storedAt } from "./history.ts";
import { isIndexing, judgeMerge } from "./merges.ts";
import { projectProblems } from "./project-identity.ts";
import type { RecordOrigin } from "./record-origins.ts";
import { changedPins, pinProblems, requireLandable } from "./records-only.ts";
import type { Replayed } from "./replay.ts";
import { type Checked, checkedHistory, checkedRecords } from "./report.ts";
import { refuse, violation } from "./violation.ts";

/** Where a run's events may be found. */
export interface Events {
  /** The tips of the run's branches. */
  branches: string[];
  /** Undefined where a shallow clone lacks some of the commits. */
  replay(tip: string): Promise<Replayed | undefined>;
}

/** Throws if the record is not the run's. What the landing commit holds beside it is only noted, as `departures`. */
export async function judgeLanded(repo: Repository, origin: RecordOrigin, events: Events): Promise<Checked> {
  const { objects } = repo;
  const { run, writer, isCut } = origin;
  const path = landedPath(run);
  const { tree, message } = await readCommit(objects, writer);
  const site = { run, commit: writer, tree };
  const record = await storedAt(objects, site, path, schema);
  if (record.run !== run) throw violation(site, problem("OTHER_RUN", { run: record.run }));
  for (const { commit, earlier } of origin.replacements)
    if (!(await succeeds(repo, record, commit, earlier)))
      throw violation({ run, commit }, problem("RECORD_EDITED", { path }));

  const replayed = await eventsBehind(repo, record, writer, events);
  if (replayed) {
    requireLandable(site, replayed);
    const derived = landedRecord(replayed.run, replayed.state, replayed.tip, await readRecords(objects, replayed));
    if (!isDeepStrictEqual(record, derived)) throw violation(site, problem("RECORD_WRONG", { path }));
  } else refuse(site, landedProblems(record));
  const snapshot: Snapshot = replayed ?? { tip: writer, tree, record, ...runOfRecord(record) };
  refuse(site, await projectProblems(objects, tree, snapshot.run.header));

  const isKnown = !isCut || trailerValues(message, "Team-Run").includes(run);
  const { landing, added } = await landingOf(repo, origin, record, replayed);
  const reason = isCut || (isShallow(repo) && landing !== writer) ? "shallow" : "rewritten";
  const known = isKnown ? landing : undefined;
  const checked = replayed ? checkedHistory(replayed, known) : checkedRecords(snapshot, reason, known);
  const lapsed = await changedPins(objects, record.pins, await treeOf(objects, landing));
  const isLapsed = new Set(lapsed);
  const others = added.filter((each) => !isLapsed.has(each));
  if (lapsed.length + others.length > 0) checked.report.changedSince = [...lapsed, ...others];
  const departures = [...pinProblems(lapsed), ...others.map((each) => problem("MERGE_ADDS", { path: each }))];
  return { ...checked, departures: isKnown ? departures : [] };
}

/** Only a later state of the same run may replace its record, as on the branch of a pull request. */
async function succeeds(repo: Repository, record: LandedRecord, commit: string, holder: string): Promise<boolean> {
  const earlier = await jsonAt(repo.objects, await treeOf(repo.objects, holder), landedPath(record.run));
  if (!schema.validate(earlier)) return false;
  const { createdAt, base, events, tip } = earlier as LandedRecord;
  if (createdAt !== record.createdAt || base !== record.base || events >= record.events || tip === record.tip)
    return false;
  // Otherwise an edit could pass for a squash, and leave behind the events that would show it.
  return (
    !(await isAncestor(repo, tip, holder)) ||
    ((await isAncestor(repo, tip, record.tip)) && (await isAncestor(repo, record.tip, commit)))
  );
}

/** Objects that no ref leads to do not count, since another clone would lack them. */
async function eventsBehind(
  repo: Repository,
  record: LandedRecord,
  writer: string,
  events: Events,
): Promise<Replayed | undefined> {
  const { run, tip } = record;
  for (const holder of [writer, ...events.branches]) if (await isAncestor(repo, tip, holder)) return events.replay(tip);
  for (const branch of isShallow(repo) ? [] : events.branches) {
    const { state } = await readSnapshot(repo.objects, run, branch);
    // A branch that is far enough on would hold the commit that the record names.
    if (state.sequence + 1 >= record.events)
      throw violation({ run, commit: writer }, problem("RECORD_WRONG", { path: landedPath(run) }));
  }
  return undefined;
}

/** The commit that put the run on a branch, and the paths that neither the run nor that branch accounts for there. */
async function landingOf(
  repo: Repository,
  { run, writer, merges }: RecordOrigin,
  record: LandedRecord,
  replayed: Replayed | undefined,
): Promise<{ landing: string; added: string[] }> {
  const { objects } = repo;
  const between = async (one: string, other: string): Promise<string[]> =>
    (await diffTrees(objects, await treeOf(objects, one), await treeOf(objects, other))).map(({ path }) => path);
  const isUpdate = async (commit: string): Promise<boolean> => {
    const [first] = (await readCommit(objects, commit)).parents;
    return !!first && !!(await fileAt(objects, await treeOf(objects, first), landedPath(run)));
  };
  const added =
    replayed && (await readCommit(objects, writer)).parents.join() === record.tip
      ? await between(record.tip, writer)
      : [];
  let landing = writer;
  for (const { commit, parent } of merges) {
    // Another run's sync takes in the base, with whatever had landed there.
    if (parent !== landing || trailerValues((await readCommit(objects, commit)).message, "Team-Event").length > 0)
      break;
    landing = commit;
    if (!(await isUpdate(commit))) break;
    added.push(...(await between(parent, commit)));
  }
  if (!isShallow(repo) && !(await isUpdate(landing))) added.push(...(await addedByMerge(repo, run, landing, replayed)));
  return { landing, added: added.filter((path) => path !== landedPath(run) && !isWithin(path, runFolder(run))) };
}

/** A pull request may bring along the commit that a run started from, unless a sync has left that behind. */
async function basesToHold(repo: Repository, replayed: Replayed): Promise<string[]> {
  const { commit } = replayed.run.header.base;
  const synced = await mergedInto(repo, replayed.tip, commit);
  return synced.length > 0 ? [commit, ...synced] : [];
}

async function addedByMerge(
  repo: Repository,
  run: string,
  commit: string,
  replayed: Replayed | undefined,
): Promise<string[]> {
  const { tree, parents, message } = await readCommit(repo.objects, commit);
  const [ours = "", theirs] = parents;
  // What a merge of more than two commits holds, no single run answers for.
  if (!theirs || parents.length > 2) return [];
  const bringsEvents = replayed && (await isAncestor(repo, replayed.tip, theirs));
  for (const base of bringsEvents ? await basesToHold(repo, replayed) : [])
    if (!(await isAncestor(repo, base, ours))) throw violation({ run, commit }, problem("BASE_ABANDONED", { base }));
  const isOurs =
    bringsEvents &&
    trailerValues(message, "Team-Run").includes(run) &&
    (await isAncestor(repo, baseOf(replayed), ours));
  const from = isOurs ? mergeOrigin(replayed) : undefined;
  const { smuggled } = await judgeMerge(historyOf(repo), { ours, theirs, from, tree, fork: ours });
  const added: string[] = [];
  for (const path of smuggled) if (!(await isIndexing(repo.objects, path, tree, parents))) added.push(path);
  return added;
}
