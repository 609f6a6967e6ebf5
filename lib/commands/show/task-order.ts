// The rules keep a follow-up outside the graph, so that rework never withdraws it. A reader looks for it inside.
import { descendantsOf, type Run, type Task } from "../../protocol/graph.ts";

/** Each follow-up comes after the task that it continues, and before that task's reviews or its next gate. */
export function tasksAsShown(run: Run): { task: Task; needs: string[] }[] {
  if (run.added.length === 0) return [...run.tasks.values()].map((task) => ({ task, needs: task.needs }));
  const followUps = new Map<string, Task[]>();
  const moreNeeds = new Map<string, string[]>();
  const placed = new Set<string>();
  const addNeed = (id: string, need: string): unknown => moreNeeds.set(id, [...(moreNeeds.get(id) ?? []), need]);
  for (const { id, follows } of run.added) {
    if (!follows || !run.tasks.has(follows)) continue;
    followUps.set(follows, [...(followUps.get(follows) ?? []), run.tasks.get(id) as Task]);
    placed.add(id);
    addNeed(id, follows);
    for (const judge of nearestJudges(run, follows)) addNeed(judge.id, id);
  }
  return [...run.tasks.values()]
    .flatMap((task) => (placed.has(task.id) ? [] : [task, ...(followUps.get(task.id) ?? [])]))
    .map((task) => ({ task, needs: task.needs.concat(moreNeeds.get(task.id) ?? []) }));
}

function nearestJudges(run: Run, id: string): Task[] {
  const reviews = run.order.filter((task) => task.reviews.includes(id));
  if (reviews.length > 0) return reviews;
  const later = descendantsOf(run, id);
  return run.order.filter((task) => task.kind === "gate" && later.has(task.id)).slice(0, 1);
}
