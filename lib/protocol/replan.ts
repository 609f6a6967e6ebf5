import type { ReplanEvent } from "../generated/types.ts";
import { type Problem, problem, TeamError } from "../messages/errors.ts";
import type { Draft } from "./decision.ts";
import { ancestorsOf, compileRun, descendantsOf, type Run, roleOf, type Task } from "./graph.ts";
import { planProblems } from "./plan-checks.ts";
import { actOnObjections, contestedPaths, keepContested, supersede, withdrawChanges } from "./rework.ts";
import { type RunState, recordOf, updateRecord } from "./state.ts";

/** What a new plan would do to a run. */
export interface Revision {
  added: string[];
  removed: string[];
  changed: string[];
  /** Changed and removed tasks with all that follows them, in either plan. */
  affected: string[];
  /** Each way in which the new plan asks less, or risks work. These need a person's words. */
  concessions: Problem[];
}

const same = (one: unknown, other: unknown): boolean =>
  process.getBuiltinModule("node:util").isDeepStrictEqual(one, other);

export function revisionOf(run: Run, state: RunState, next: Run): Revision {
  const ids = [...run.tasks.keys()];
  const removed = ids.filter((id) => !next.tasks.has(id));
  const changed = ids.filter((id) => next.tasks.has(id) && !same(run.tasks.get(id), next.tasks.get(id)));
  const added = [...next.tasks.keys()].filter((id) => !run.tasks.has(id));
  const affected = new Set([
    ...removed,
    ...changed,
    ...descendantsOf(run, ...removed, ...changed),
    ...descendantsOf(next, ...changed),
  ]);
  const concessions = [
    ...run.order.flatMap((task) => concessionsOf(run, next, task)),
    ...added
      .filter((id) => widens(run.order, next.tasks.get(id) as Task))
      .map((task) => problem("SCOPE_WIDENED", { task })),
    ...(next.maxRework > run.maxRework ? [problem("LIMIT_RAISED")] : []),
    ...(run.plan.mode === "strict" && next.plan.mode !== "strict" ? [problem("STRICT_DROPPED")] : []),
    ...(next.plan.drafted && !run.plan.drafted ? [problem("SCOPES_LOOSENED")] : []),
    ...(run.plan.instruction === next.plan.instruction ? [] : [problem("INSTRUCTION_CHANGED")]),
    ...contestedPaths(state, affected).map((path) => problem("CONTESTED_FILE", { path })),
  ];
  return { added, removed, changed, affected: [...affected], concessions };
}

function concessionsOf(run: Run, next: Run, task: Task): Problem[] {
  const names = { task: task.id };
  const after = next.tasks.get(task.id);
  if (task.kind !== "work" && !(after && judgesAsMuch(run, next, task, after)))
    return [problem("JUDGE_REMOVED", names)];
  const asksLess =
    !same(task.acceptance ?? [], after?.acceptance ?? []) ||
    task.checks.some((check) => !after?.checks.includes(check));
  return [
    ...(after && widens([task], after) ? [problem("SCOPE_WIDENED", names)] : []),
    ...(asksLess ? [problem("ACCEPTANCE_CHANGED", names)] : []),
  ];
}

/** A review or gate is as good as removed when it covers less, is judged by another, or may now be skipped. */
function judgesAsMuch(run: Run, next: Run, before: Task, after: Task): boolean {
  const kept = (id: string): boolean => next.tasks.has(id);
  const upstream = ancestorsOf(next, after.id);
  const downstream = descendantsOf(next, after.id);
  return (
    before.kind === after.kind &&
    same([roleOf(run, before), before.run, before.when], [roleOf(next, after), after.run, after.when]) &&
    before.reviews.every((id) => after.reviews.includes(id)) &&
    before.inputs.every((path) => after.inputs.includes(path)) &&
    [...ancestorsOf(run, before.id)].filter(kept).every((id) => upstream.has(id)) &&
    [...descendantsOf(run, before.id)].filter(kept).every((id) => downstream.has(id))
  );
}

function widens(before: readonly Task[], after: Task): boolean {
  const scopeOf = (task: Task): string[] => [...task.outputs, ...task.write];
  const keepsExclusions = (task: Task): boolean =>
    task.write.every((each) => !each.startsWith("!") || after.write.includes(each));
  return scopeOf(after).some(
    (pattern) =>
      !pattern.startsWith("!") && !before.some((task) => scopeOf(task).includes(pattern) && keepsExclusions(task)),
  );
}

/** `proposed` is the plan and header that the event's commit holds. */
export function replan(
  run: Run,
  state: RunState,
  event: ReplanEvent,
  draft: Draft,
  proposed: Pick<Run, "header" | "plan">,
): void {
  const names = { run: state.run };
  if (state.status === "cancelled") throw new TeamError("RUN_CANCELLED", names);
  const { roles } = proposed.header;
  const keepsHeader = same({ ...proposed.header, roles: roles.slice(0, run.header.roles.length) }, run.header);
  const taken = proposed.plan.tasks.filter(({ id }) => run.added.some((task) => task.id === id));
  const problems = [
    ...planProblems(proposed.plan, roles, run.header.workflow),
    ...taken.map(({ id }) => problem("DUPLICATE_TASK", { task: id })),
    ...(keepsHeader ? [] : [problem("HEADER_CHANGED")]),
  ];
  if (problems.length > 0) throw new TeamError("REPLAN_REFUSED", names, { problems });
  const next = compileRun(proposed.header, proposed.plan, state.added);
  const { affected, changed, removed, concessions } = revisionOf(run, state, next);
  if (concessions.length > 0 && !(event.quote && event.ref))
    throw new TeamError("WORDS_NEEDED", names, { problems: concessions });

  const withdrawn = new Set(affected);
  keepContested(draft.state, withdrawn);
  withdrawChanges(draft, withdrawn);
  for (const id of affected) supersede(draft, id);
  // The new plan says anew what these may write.
  for (const id of [...changed, ...removed].filter((each) => state.tasks.get(each)?.allowed))
    updateRecord(draft.state, id, { allowed: undefined, requests: undefined });
  for (const { id, objection } of state.tasks.values()) {
    const isMoot = withdrawn.has(id) || objection?.issues.some((issue) => withdrawn.has(issue.task ?? ""));
    if (objection && isMoot) updateRecord(draft.state, id, { objection: undefined });
  }
  // A question about the old plan is raised again if the new one still has it.
  const { question } = state;
  if (question?.reason !== "person") Object.assign(draft.state, { status: "active", question: undefined });
  draft.state.checkedAt = undefined;
  draft.run = next;
  for (const id of affected) {
    if (!next.tasks.has(id) && recordOf(draft.state, id).feedback)
      updateRecord(draft.state, id, { feedback: undefined });
  }
  actOnObjections(next, draft);
}
