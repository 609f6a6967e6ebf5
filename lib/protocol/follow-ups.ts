// A follow-up is a task that a person's words add. It builds on delivered work, and withdraws nothing.

import type { AddedTask } from "../generated/types.ts";
import type { Draft } from "./decision.ts";
import { compileRun, descendantsOf, type Run, roleOf, type Task } from "./graph.ts";
import { followedBy, nextId } from "./late-work.ts";
import { writablePatterns } from "./scope.ts";
import { type RunState, recordOf, updateRecord } from "./state.ts";

/** What a follow-up may change: what the task could, what its role's finished tasks could, or the whole project. */
type Reach = "task" | "role" | "project";

/** The task that a follow-up continues if none is named: the last to deliver, and if possible reviewed code. */
export function lastAuthor(run: Run, state: RunState, among: { has(id: string): boolean }): Task | undefined {
  const added = new Set(run.added.map(({ id }) => id));
  const reviewed = new Set(run.order.flatMap(({ id, reviews }) => (recordOf(state, id).done ? reviews : [])));
  const rank = (task: Task): number =>
    4 * Number(writablePatterns(state, task).length > 0) +
    2 * Number(roleOf(run, task)?.class === "implementer") +
    Number(reviewed.has(task.id));
  return run.order
    .filter(({ id, kind }) => kind === "work" && among.has(id) && !added.has(id) && recordOf(state, id).done)
    .sort((one, other) => rank(one) - rank(other))
    .at(-1);
}

/** Returns its id. Like any added task, it comes before all others. */
export function addFollowUp(draft: Draft, task: Task, goal: string, reach: Reach): string {
  const { run, state } = draft;
  const follows = followedBy(run, task.id);
  const { role, run: command, host, model, timeout } = task;
  const id = nextId(run, state, "TASK-follow-up-");
  const added: AddedTask = {
    id,
    follows,
    role,
    goal,
    ...scopeOf(draft, task, reach),
    run: command,
    host,
    model,
    timeout,
  };
  // Through JSON, so that it equals what is read back from the state.
  state.added = [...(state.added ?? []), JSON.parse(JSON.stringify(added))];
  draft.run = compileRun(run.header, run.plan, state.added);
  if (state.status === "complete") state.status = "active";

  const judges = descendantsOf(run, follows).add(run.final);
  for (const { id: judge, open, rounds = 0, granted = 0 } of state.tasks.values()) {
    if (!judges.has(judge)) continue;
    // A gate that waits will ask again, about the work with the follow-up in it.
    if (open && !open.tokenHash) updateRecord(state, judge, { open: undefined });
    // New work gets as many rounds of rework as the first did.
    if (rounds > granted) updateRecord(state, judge, { granted: rounds });
  }
  return id;
}

function scopeOf({ run, state }: Draft, task: Task, reach: Reach): Pick<AddedTask, "write" | "checks"> {
  const isFree = reach === "project" && run.plan.mode !== "strict" && roleOf(run, task)?.class === "implementer";
  const done = run.order.filter(({ id, kind }) => kind === "work" && recordOf(state, id).done);
  const models = reach === "task" ? [task] : done.filter(({ role }) => isFree || role === task.role);
  const patterns = [...new Set(models.flatMap((each) => writablePatterns(state, each)))];
  // What one task was kept from and another was given is no longer excluded.
  const exclusions = patterns.filter(
    (pattern) =>
      pattern.startsWith("!") && !patterns.some((other) => other.startsWith(pattern.slice(1).replace(/\*+$/, ""))),
  );
  const granted = patterns.filter((pattern) => !pattern.startsWith("!"));
  return {
    write: models.length === 1 && !isFree ? patterns : [...(isFree ? ["**"] : granted), ...exclusions],
    checks: [...new Set(models.flatMap(({ checks }) => checks))],
  };
}
