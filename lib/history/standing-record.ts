import type { AttemptRecord } from "../generated/types.ts";
import type { ObjectReader } from "../git/objects.ts";
import { recordOf } from "../protocol/state.ts";
import { readRecord, type Snapshot } from "./snapshot.ts";

/** The result by which a task is done, if it is. */
export async function standingRecord(
  objects: ObjectReader,
  at: Omit<Snapshot, "tip">,
  task: string,
): Promise<AttemptRecord | undefined> {
  const { done } = recordOf(at.state, task);
  return done && readRecord(objects, at, { task, attempt: done.attempt });
}
