import type { HandoffEvent, Result } from "../generated/types.ts";
import { describeChanges, pinsAt } from "../git/changes.ts";
import type { ObjectReader } from "../git/objects.ts";
import type { Difference } from "../git/trees.ts";
import type { Problem } from "../messages/errors.ts";
import { handoffProblems, isJudgedByWorkflow } from "../protocol/attempts.ts";
import type { Task } from "../protocol/graph.ts";
import type { Snapshot } from "./snapshot.ts";

/** The files of a handoff, whether it is about to be recorded or was recorded long ago. */
export interface Delivery {
  /** The run's tree with the differences in it. */
  tree: string;
  differences: Difference[];
  /** Paths that the run no longer holds as the attempt found them. */
  overtaken?: string[];
}

/** What a handoff's event says about its files. */
export type Observed = Pick<HandoffEvent, "changes" | "outputs">;

export async function observe(objects: ObjectReader, task: Task, { tree, differences }: Delivery): Promise<Observed> {
  const [changes, outputs] = await Promise.all([
    describeChanges(objects, tree, differences),
    pinsAt(objects, tree, task.outputs),
  ]);
  return { changes, outputs };
}

/**
 * Everything that the rules hold against a handoff, apart from its checks. `finish`, the git hooks and `verify`
 * all ask here, so they cannot disagree. Without a result, as when it cannot be read, only the files are judged.
 */
export async function judgeHandoff(
  objects: ObjectReader,
  { run, state }: Pick<Snapshot, "run" | "state">,
  task: Task,
  delivery: Delivery,
  result: Result | undefined,
): Promise<Observed & { problems: Problem[] }> {
  const observed = await observe(objects, task, delivery);
  const problems = handoffProblems(run, state, task, { ...observed, result }, delivery.overtaken);
  // Loaded here, so that a run without a workflow does not pay for it.
  if (result && isJudgedByWorkflow(run, task, { ...observed, result })) {
    const { readWorkflowProblems } = await import("./workflow-contract.ts");
    problems.push(...(await readWorkflowProblems(objects, delivery.tree, { ...observed, run, state, task, result })));
  }
  return { ...observed, problems };
}
