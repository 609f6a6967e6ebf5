// A workflow's resolvers advise a task whose checks keep failing, before anybody is asked to decide.

import type { AddedTask, FrozenRole, Result } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { DIAGNOSIS_PREFIX } from "./added-tasks.ts";
import type { Run, Task } from "./graph.ts";
import { hasRule } from "./rules.ts";
import { type RunState, recordOf } from "./state.ts";

/** The role that is called if this task's checks fail now. Each resolver is called once for a task. */
export function nextResolver(run: Run, task: Task): FrozenRole | undefined {
  const { header, added } = run;
  const hasChecksToPass = task.kind === "work" && task.checks.length > 0;
  if (!hasRule(header, "resolversOnFailure") || !hasChecksToPass || added.some(({ id }) => id === task.id))
    return undefined;
  const called = added.filter(({ advises }) => advises?.includes(task.id)).length;
  const name = header.workflow?.rules.resolvers?.[called];
  return header.roles.find((role) => role.name === name);
}

/** For a resolver's task: the task whose checks fail. */
export function strandedTask(run: Run, task: Task): Task | undefined {
  return run.tasks.get(run.added.find(({ id }) => id === task.id)?.advises?.[0] ?? "");
}

/** The task that a result adds by saying that its checks fail, if a resolver is left. */
export function diagnosisFor(
  run: Run,
  state: RunState,
  task: Task,
  { verdict, checksFail }: Result,
  sequence: number,
): AddedTask | undefined {
  const resolver = verdict === "blocked" && checksFail ? nextResolver(run, task) : undefined;
  const blockedIn = recordOf(state, task.id).attempt;
  return resolver && { id: DIAGNOSIS_PREFIX + sequence, role: resolver.ref, blockedIn, escalatedBy: task.id };
}

export function checksFailProblems(run: Run, { verdict, checksFail }: Result): Problem[] {
  if (checksFail !== undefined && !hasRule(run.header, "resolversOnFailure"))
    return [problem("UNKNOWN_KEY", { key: "checksFail", hint: "" })];
  return checksFail && verdict !== "blocked" ? [problem("CHECKS_FAIL_NEEDS_BLOCKED")] : [];
}
