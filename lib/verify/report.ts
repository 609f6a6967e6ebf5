import type { StoredState } from "../generated/types.ts";
import type { Snapshot } from "../history/snapshot.ts";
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
  /** Pinned paths that differ where a shallow clone begins, which may be long after the landing. */
  changedSince?: string[];
}

export interface Verified {
  runs: VerifiedRun[];
  /** With `base`: changed paths that no run accounts for. */
  outside?: string[];
}

export interface Checked {
  report: VerifiedRun;
  snapshot: Snapshot;
}

function describe(
  { run, state, tip }: Snapshot,
  signatures: SignedEvent[],
  landing?: string,
): Omit<VerifiedRun, "mode"> {
  const { project, base, approvers } = run.header;
  return {
    run: state.run,
    project,
    goal: run.plan.goal,
    state: state.status,
    base: base.commit,
    commit: tip,
    landing,
    events: state.sequence + 1,
    signatures: approvers?.length ? signatures : undefined,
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
