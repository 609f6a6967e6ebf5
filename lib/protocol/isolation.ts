import { type Run, roleOf, type Task } from "./graph.ts";
import { hasRule } from "./rules.ts";

/**
 * Whether a task's worktree holds only the files that its sheet lists. In strict mode that is the default, but
 * whoever runs the project's code needs all of it, and so does a task that no plan has named the files of.
 */
export function isIsolated(run: Run, task: Task): boolean {
  if (task.isolate !== undefined) return task.isolate;
  if (run.plan.mode !== "strict" || !hasRule(run.header, "answeredCriteria")) return false;
  const commands = [...task.checks, ...(task.suggestedChecks ?? [])];
  const runsCode = commands.length > 0 || task.run !== undefined || roleOf(run, task)?.class === "verifier";
  return !runsCode && !run.added.some(({ id }) => id === task.id);
}
