// What is left of a run, as far as that decides when its final checks can begin.
import type { Snapshot } from "../../history/snapshot.ts";
import { roleOf, type Task } from "../../protocol/graph.ts";
import { progressOf } from "../../protocol/progress.ts";
import { writablePatterns } from "../../protocol/scope.ts";
import { chooseHost } from "../hosts/choice.ts";
import type { DispatchContext } from "./assignment.ts";

function unfinishedWork({ run, state }: Snapshot): Task[] {
  const { standings } = progressOf(run, state);
  return run.order.filter(({ id, kind }) => {
    const phase = standings.get(id)?.phase;
    return kind !== "gate" && phase !== "done" && phase !== "skipped";
  });
}

export function mayChangeFiles(snapshot: Snapshot, tasks = unfinishedWork(snapshot)): boolean {
  return tasks.some((task) => writablePatterns(snapshot.state, task).length > 0);
}

/** The checks that the run will end with, if no task is skipped or added from here on. */
export function finalChecks({ run, state }: Snapshot): string[] {
  const { standings } = progressOf(run, state);
  return [...new Set(run.order.flatMap(({ id, checks }) => (standings.get(id)?.phase === "skipped" ? [] : checks)))];
}

/**
 * Whether a task's checks are the run's final checks too, and the run would only wait for a second turn of them.
 * While a model reviews, that turn costs no time, and the agent's own worktree has the warmer build.
 */
export function hasLastChecks({ team, project, options }: DispatchContext, snapshot: Snapshot, task: Task): boolean {
  const { run } = snapshot;
  // In a shared run, another machine may well be the one to complete it.
  if (task.checks.length === 0 || run.header.published) return false;
  const rest = unfinishedWork(snapshot).filter(({ id }) => id !== task.id);
  const isForModel = (each: Task): boolean => {
    const choice = !each.run && chooseHost(project, team.repo.env, [each, options, roleOf(run, each) ?? {}]);
    return choice && "host" in choice && choice.host.answers === true;
  };
  return (
    !mayChangeFiles(snapshot, rest) &&
    !rest.some(isForModel) &&
    finalChecks(snapshot).every((command) => task.checks.includes(command))
  );
}

/** How many tasks wait only for those that are under way. */
export function nextInLine(snapshot: Snapshot): number {
  const { standings } = progressOf(snapshot.run, snapshot.state);
  const isUnstarted = (id: string): boolean => ["pending", "due"].includes(standings.get(id)?.phase ?? "");
  return unfinishedWork(snapshot).filter(({ id, needs }) => isUnstarted(id) && !needs.some(isUnstarted)).length;
}
