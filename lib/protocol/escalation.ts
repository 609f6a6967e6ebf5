import type { AddedTask, Result } from "../generated/types.ts";
import { type Problem, problem, TeamError } from "../messages/errors.ts";
import type { Draft } from "./decision.ts";
import { compileRun, type Run, roleOf, type Task } from "./graph.ts";
import { diagnosisFor } from "./resolvers.ts";
import { hasRule } from "./rules.ts";
import { WORDING_1 } from "./rules-1.ts";
import { type RunState, recordOf, updateRecord } from "./state.ts";
import { folded } from "./text.ts";

const DEFAULT_LIMIT = 2;

/** Case, and the choice among space, hyphen and underscore, do not tell two names apart. */
export function nameKey(name: string): string {
  return folded(name).replace(/[^\p{L}\p{N}]+/gu, "");
}

export function missingFields(required: Record<string, string>, { fields = [] }: Result): Problem[] {
  const given = new Set(fields.map(({ name }) => nameKey(name)));
  return Object.entries(required)
    .filter(([name]) => !given.has(nameKey(name)))
    .map(([name, hint]) => problem("FIELD_MISSING", { name, hint }));
}

/** The role that a task's next escalation goes to. Without one it goes to the person. */
export function arbiterOf(run: Run, task: Task): string | undefined {
  const rule = run.header.workflow?.rules.escalation;
  if (!rule || roleOf(run, task)?.name === rule.to || run.added.some(({ id }) => id === task.id)) return undefined;
  const earlier = run.added.filter(({ escalatedBy }) => escalatedBy === task.id).length;
  const arbiter = run.header.roles.find(({ name }) => name === rule.to);
  return earlier < (rule.limit ?? DEFAULT_LIMIT) ? arbiter?.ref : undefined;
}

/**
 * Ends the decision on a handoff. Where the workflow says so, it adds a task: for a resolver if the checks keep
 * failing, and otherwise for the role that decides escalations. Nothing else starts until that task is done.
 */
export function escalate(run: Run, state: RunState, task: Task, result: Result, draft: Draft): void {
  const { sequence } = draft.state;
  const added = diagnosisFor(run, state, task, result, sequence) ?? rulingFor(run, state, task, result, sequence);
  if (!added) return;
  updateRecord(draft.state, task.id, { blocked: undefined });
  draft.state.added = [...(state.added ?? []), added];
  draft.run = compileRun(run.header, run.plan, draft.state.added);
}

function rulingFor(run: Run, state: RunState, task: Task, result: Result, sequence: number): AddedTask | undefined {
  const role = arbiterOf(run, task);
  if (!role) return undefined;
  const { fields = {}, rejection } = run.header.workflow?.rules.escalation ?? {};
  const { attempt, rounds = 0 } = recordOf(state, task.id);
  const isBlocked = result.verdict === "blocked";
  if (!isBlocked && !(result.verdict === "rework" && rounds + 1 === rejection)) return undefined;
  const problems = isBlocked ? missingFields(fields, result) : [];
  if (problems.length > 0) throw new TeamError("HANDOFF_REFUSED", { task: task.id, run: state.run }, { problems });
  const goal = isBlocked ? WORDING_1.blockedGoal(task.id, attempt) : WORDING_1.rejectedGoal(task.id, rejection);
  return {
    id: `TASK-escalation-${sequence}`,
    role,
    ...(hasRule(run.header, "stateWithoutProse") ? isBlocked && { blockedIn: attempt } : { goal }),
    escalatedBy: task.id,
  };
}
