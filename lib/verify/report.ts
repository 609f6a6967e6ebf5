import type { Pin, StoredState } from "../generated/types.ts";
import type { Snapshot } from "../history/snapshot.ts";
import type { Problem } from "../messages/errors.ts";
import { isWithin } from "../protocol/globs.ts";
import { actsIn } from "../protocol/landed-record.ts";
import { landedPath, runFolder } from "../protocol/paths.ts";
import { changedByPeople } from "../protocol/person-change.ts";
import { standingPins } from "../protocol/pins.ts";
import type { Replayed, SignedEvent } from "./replay.ts";

export interface VerifiedRun {
  run: string;
  project: string;
  goal: string;
  /** `history`: every event was replayed. `records`: only the run's files and pins could be checked. */
  mode: "history" | "records";
  /** Why the events were not there: a squash or a rebase, or a shallow clone. */
  reason?: "rewritten" | "shallow";
  state: StoredState["status"];
  /** The commit that the run started from. */
  base: string;
  /** The last commit that was checked. */
  commit: string;
  /** The commit that landed it, as of which its pins hold. */
  landing?: string;
  events: number;
  /** Absent when the run lists no approvers; empty in `records` mode, since signatures live in commits. */
  signatures?: SignedEvent[];
  /** Paths that a sync merged from both sides. Without git they are taken as recorded. */
  unchecked?: string[];
  /** Files that the landing commit does not hold as the run left them, as after a rebase or an amendment. */
  changedSince?: string[];
  /** Files that a person changed within the run, and that no review or approval covers. */
  byPerson?: string[];
}

export interface Verified {
  runs: VerifiedRun[];
  /** With `base`: changed paths that no run accounts for. */
  outside?: string[];
}

export interface Checked {
  report: VerifiedRun;
  snapshot: Snapshot;
  /** How the landing commit departs from the run. That is a person's right, but no guarded branch takes it. */
  departures?: Problem[];
}

/** The files that the run's reviews and approvals cover. */
export function pinsOf({ record, state }: Snapshot): Pin[] {
  return record?.pins ?? standingPins(state);
}

function unreviewedEdits(snapshot: Snapshot): string[] {
  const pinned = new Set(pinsOf(snapshot).map(({ path }) => path));
  return (snapshot.record?.byPerson ?? changedByPeople(snapshot.state)).filter((path) => !pinned.has(path));
}

/** Tells whether a change to a path is the run's to answer for. */
export function accountOf({ snapshot, report }: Checked): (path: string) => boolean {
  const { record, state } = snapshot;
  const files = record
    ? actsIn(record).flatMap((act) => act.files ?? [])
    : [...state.files.values()].filter(({ changedAt }) => changedAt);
  const written = new Set([...files.map(({ path }) => path), ...(record?.byPerson ?? [])]);
  for (const path of report.byPerson ?? []) written.delete(path);
  return (path) => written.has(path) || path === landedPath(state.run) || isWithin(path, runFolder(state.run));
}

function describe(snapshot: Snapshot, signatures: SignedEvent[], landing?: string): Omit<VerifiedRun, "mode"> {
  const { run, state, tip, record } = snapshot;
  const { project, base, approvers } = run.header;
  const byPerson = unreviewedEdits(snapshot);
  return {
    run: state.run,
    project,
    goal: run.plan.goal,
    state: state.status,
    base: base.commit,
    commit: tip,
    landing,
    events: state.sequence + 1,
    signatures: approvers?.length || record?.signed ? signatures : undefined,
    ...(byPerson.length > 0 && { byPerson }),
  };
}

export function checkedHistory(snapshot: Replayed, landing?: string): Checked {
  const { signatures, unchecked } = snapshot;
  const report = describe(snapshot, signatures, landing);
  return { snapshot, report: { ...report, mode: "history", ...(unchecked.length > 0 && { unchecked }) } };
}

export function checkedRecords(snapshot: Snapshot, reason: VerifiedRun["reason"], landing?: string): Checked {
  return { snapshot, report: { ...describe(snapshot, [], landing), mode: "records", reason } };
}
