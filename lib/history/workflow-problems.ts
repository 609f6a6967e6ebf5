import type { ObjectReader } from "../git/objects.ts";
import type { Problem } from "../messages/errors.ts";
import type { Run, Task } from "../protocol/graph.ts";
import type { HandoffCase } from "./workflow-contract.ts";

export function isUnderWorkflow(run: Run, task: Task): boolean {
  return Boolean(run.header.workflow || task.advises || task.needs.some((id) => run.tasks.get(id)?.advises));
}

/** What the run's workflow, and the task's advisers, hold against a handoff. A run with neither loads nothing. */
export async function workflowProblems(objects: ObjectReader, handoff: HandoffCase): Promise<Problem[]> {
  const { run, task, result } = handoff;
  if (!isUnderWorkflow(run, task) || result.verdict === "blocked") return [];
  return (await import("./workflow-contract.ts")).judgeHandoff(objects, handoff);
}
