// Reads the records and documents that a workflow's rules are applied to.

import type { AttemptRecord } from "../generated/types.ts";
import type { ObjectReader } from "../git/objects.ts";
import { fileAt } from "../git/trees.ts";
import type { Problem } from "../messages/errors.ts";
import { advisersOf, type Contract, contractOf } from "../protocol/contract.ts";
import type { Task } from "../protocol/graph.ts";
import { governedDocuments, type HandoffCase, workflowProblems } from "../protocol/workflow-rules.ts";
import type { Snapshot } from "./snapshot.ts";
import { standingRecord } from "./standing-record.ts";

async function readAdvice(objects: ObjectReader, at: Omit<Snapshot, "tip">, task: Task): Promise<AttemptRecord[]> {
  const advice = await Promise.all(advisersOf(at.run, task).map(({ id }) => standingRecord(objects, at, id)));
  return advice.flatMap((record) => record ?? []);
}

export async function readContract(objects: ObjectReader, at: Omit<Snapshot, "tip">, task: Task): Promise<Contract> {
  return contractOf(at.run, at.state, task, await readAdvice(objects, at, task));
}

/** `tree` is the run's tree with the handoff's changes in it. */
export async function readWorkflowProblems(
  objects: ObjectReader,
  tree: string,
  handoff: HandoffCase,
): Promise<Problem[]> {
  const problems = workflowProblems(handoff, await readAdvice(objects, { ...handoff, tree }, handoff.task));
  for (const { path, author } of governedDocuments(handoff)) {
    const entry = await fileAt(objects, tree, path);
    if (!entry) continue;
    const { artifactProblems } = await import("../project/workflows/document-problems.ts");
    problems.push(...artifactProblems(handoff.run.header.workflow?.rules, path, await objects.read(entry.oid), author));
  }
  return problems;
}
