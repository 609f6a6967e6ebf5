import type { Plan, RunHeader, StartEvent } from "../generated/types.ts";
import { describeChanges } from "../git/changes.ts";
import { treeOf } from "../git/commits.ts";
import { diffTrees } from "../git/trees.ts";
import type { ObjectWriter } from "../git/writer.ts";
import type { Snapshot } from "../history/snapshot.ts";
import { decideStart } from "../protocol/decide.ts";
import { compileRun } from "../protocol/graph.ts";
import { stamp, writeEvent } from "./events.ts";
/**
 * Writes the commit that creates a run, on top of its base. `tree` is the base's tree, with any uncommitted files
 * that the run takes along. No ref moves.
 */
export async function writeStart(writer: ObjectWriter, header: RunHeader, plan: Plan, tree: string): Promise<Snapshot> {
  const { objects } = writer;
  const { commit } = header.base;
  const carried = await describeChanges(objects, tree, await diffTrees(objects, await treeOf(objects, commit), tree));
  const event = stamp<StartEvent>(writer, { type: "start", ...(carried.length > 0 && { carried }) });
  return writeEvent(writer, { tip: commit, tree }, event, decideStart(compileRun(header, plan), event), {});
}
