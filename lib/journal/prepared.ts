import type { RunEvent } from "../generated/types.ts";
import type { Snapshot } from "../history/snapshot.ts";
import type { Decision } from "../protocol/decision.ts";

export interface Recorded {
  snapshot: Snapshot;
  /** Absent when nothing was proposed. */
  decision?: Decision;
}

/** An event whose objects are written, and the move of the run's branch that would record it. */
export interface Prepared extends Recorded {
  swap?: { event: RunEvent["type"]; from?: string; to: string };
}
