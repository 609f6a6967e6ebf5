// Work that no plan foresaw: follow-ups, and a person's own edits. Here is which reviews and gates answer for it.

import type { Run, Task } from "./graph.ts";
import { type RunState, recordOf } from "./state.ts";

/** The follow-ups to these tasks. They are nobody's ancestors, and count wherever the task that they follow does. */
export function followUpsTo({ added }: Run, tasks: Iterable<string>): string[] {
  if (!added.some(({ follows }) => follows)) return [];
  const followed = new Set(tasks);
  return added.flatMap(({ id, follows }) => (follows && followed.has(follows) ? id : []));
}

/** For a follow-up, the task that it follows. For any other task, itself. */
export function followedBy({ added }: Run, task: string): string {
  return added.find(({ id }) => id === task)?.follows ?? task;
}

/** The first id with this start that no task has or has had. */
export function nextId(run: Run, state: RunState, prefix: string): string {
  let number = 1;
  while (run.tasks.has(prefix + number) || state.tasks.has(prefix + number)) number++;
  return prefix + number;
}

/** Whether it is a person's own edit, which no agent can be asked to do again. */
export function isByHand({ id, role }: Task): boolean {
  return role === undefined && id.startsWith("TASK-by-hand-");
}

export function hasLateWork({ added }: Run, { tookIn }: RunState): boolean {
  return tookIn !== undefined || added.some(({ follows }) => follows);
}

/** Every path that a person has edited, but for the reviews' own documents. */
export function editedByHand(run: Run, { tookIn, files }: RunState): string[] {
  if (tookIn === undefined) return [];
  const documents = new Set(run.order.flatMap(({ kind, outputs }) => (kind === "review" ? outputs : [])));
  return [...files.values()]
    .filter(({ path, versions }) => versions.some(({ byPerson }) => byPerson) && !documents.has(path))
    .map(({ path }) => path);
}

/** A person's files that no reviewed task delivered go to the reviews of the plan's last reviewed task. */
export function adoptedBy(run: Run, state: RunState, subjects: readonly string[]): string[] {
  if (state.tookIn === undefined) return [];
  const reviewed = surelyReviewed(run);
  if (!subjects.includes(reviewed.at(-1) ?? "")) return [];
  const covered = new Set(reviewed.flatMap((id) => recordOf(state, id).delivered ?? []));
  return editedByHand(run, state).filter((path) => !covered.has(path));
}

const reviewedCache = new WeakMap<Run, string[]>();

/** In the plan's order, the tasks whose review no condition can skip. If there are none, all that have a review. */
function surelyReviewed(run: Run): string[] {
  const known = reviewedCache.get(run);
  if (known) return known;
  const any = new Set(run.order.flatMap(({ reviews }) => reviews));
  const always = new Set(run.order.flatMap(({ reviews, when }) => (when ? [] : reviews)));
  const sure = run.order.filter(({ id, when }) => always.has(id) && !when);
  const reviewed = (sure.length > 0 ? sure : run.order.filter(({ id }) => any.has(id))).map(({ id }) => id);
  reviewedCache.set(run, reviewed);
  return reviewed;
}
