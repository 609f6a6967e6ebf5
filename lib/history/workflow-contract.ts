import type { Result } from "../generated/types.ts";
import type { ObjectReader } from "../git/objects.ts";
import { fileAt } from "../git/trees.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { advisersOf, type Contract, contractOf, contractProblems } from "../protocol/contract.ts";
import { documentRuleOf } from "../protocol/document-rules.ts";
import type { Run } from "../protocol/graph.ts";
import { roleOf, type Task } from "../protocol/graph.ts";
import { isProtocolPath } from "../protocol/scope.ts";
import type { RunState } from "../protocol/state.ts";
import { isAdvice } from "../protocol/step-checks.ts";
import type { Snapshot } from "./snapshot.ts";
import { standingRecord } from "./standing-record.ts";

export async function readContract(objects: ObjectReader, at: Omit<Snapshot, "tip">, task: Task): Promise<Contract> {
  const advice = await Promise.all(advisersOf(at.run, task).map(({ id }) => standingRecord(objects, at, id)));
  return contractOf(
    at.run,
    at.state,
    task,
    advice.flatMap((record) => record ?? []),
  );
}

export async function judgeHandoff(objects: ObjectReader, handoff: HandoffCase): Promise<Problem[]> {
  const { tree, run, task, result, changes } = handoff;
  // Such a handoff is refused for its scope, and the records in its tree are not the run's.
  if (changes.some(({ path }) => isProtocolPath(path))) return [];
  const problems = contractProblems(task, await readContract(objects, handoff, task), result);
  // Also where a person has widened its scope.
  if (isAdvice(task) && changes.length > 0) problems.push(problem("ADVISER_ACTS", { task: task.id }));
  const rules = run.header.workflow?.rules;
  const author = { task: task.id, role: roleOf(run, task)?.name ?? "", passes: result.verdict !== "rework" };
  for (const path of new Set([...task.outputs, ...changes.map((change) => change.path)])) {
    const entry = documentRuleOf(rules, path) && (await fileAt(objects, tree, path));
    if (!entry) continue;
    const { artifactProblems } = await import("../project/workflows/document-problems.ts");
    const content = await objects.read(entry.oid);
    problems.push(
      ...artifactProblems(rules, path, content, task.outputs.includes(path) ? author : { passes: author.passes }),
    );
  }
  return problems;
}

/** A handoff, as `finish` and `verify` both know it. */
export interface HandoffCase {
  /** The run's tree with the handoff's changes in it. */
  tree: string;
  /** The run and its state before the handoff. */
  run: Run;
  state: RunState;
  task: Task;
  result: Result;
  changes: readonly { path: string }[];
}
