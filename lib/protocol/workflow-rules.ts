// What a run's workflow, and a task's advisers, hold against a handoff.

import type { AttemptRecord, Result } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { contractOf, contractProblems } from "./contract.ts";
import { type Author, documentRuleOf } from "./document-rules.ts";
import { type Run, roleOf, type Task } from "./graph.ts";
import type { RunState } from "./state.ts";
import { isAdvice } from "./step-checks.ts";

export interface HandoffCase {
  /** The run and its state before the handoff. */
  run: Run;
  state: RunState;
  task: Task;
  result: Result;
  changes: readonly { path: string }[];
}

/** `advice` holds the standing results of the task's advisers. */
export function workflowProblems(
  { run, state, task, result, changes }: HandoffCase,
  advice: readonly AttemptRecord[],
): Problem[] {
  return [
    ...contractProblems(task, contractOf(run, state, task, advice), result),
    // An adviser that was planned without a scope changes nothing, even if a person has given it one.
    ...(isAdvice(task) && task.write.length === 0 && changes.length > 0
      ? [problem("ADVISER_ACTS", { task: task.id })]
      : []),
  ];
}

/** The files of a handoff that must keep to a document rule, each with what that rule may assume of its author. */
export function governedDocuments({ run, task, result, changes }: HandoffCase): { path: string; author: Author }[] {
  const passes = result.verdict !== "rework";
  const owner = { task: task.id, role: roleOf(run, task)?.name ?? "", passes };
  return [...new Set([...task.outputs, ...changes.map(({ path }) => path)])]
    .filter((path) => documentRuleOf(run.header.workflow?.rules, path))
    .map((path) => ({ path, author: task.outputs.includes(path) ? owner : { passes } }));
}
