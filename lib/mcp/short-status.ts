import type { Status, TaskStatus } from "../commands/show/status.ts";

const MOST_TASKS = 100;

const isLive = ({ state }: TaskStatus): boolean => state === "ready" || state === "claimed" || state === "waiting";

/** A status that fits a model's context: of a large run, only tasks that can be acted on, and a count of each state. */
export function shortStatus<Full extends Status>(status: Full): Full & { counts?: Record<string, number> } {
  const { tasks } = status;
  if (tasks.length <= MOST_TASKS) return status;
  const counts: Record<string, number> = {};
  for (const { state } of tasks) counts[state] = (counts[state] ?? 0) + 1;
  const live = tasks
    .filter(isLive)
    .sort((one, other) => Number(one.state === "ready") - Number(other.state === "ready"));
  return { ...status, tasks: live.slice(0, MOST_TASKS), counts };
}
