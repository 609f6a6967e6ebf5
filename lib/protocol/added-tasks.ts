import type { AddedTask, RunHeader, TaskSpec } from "../generated/types.ts";
/** Git adds this to the name of a file that a folder, or a file of another type, has displaced. */
export const SET_ASIDE = /~[0-9a-f]{40,64}(_\d+)?$/;

/** Starts the id of a task in which a workflow's resolver looks at another task's failing checks. */
export const DIAGNOSIS_PREFIX = "TASK-diagnosis-";

/** Gives a task that the rules added its goal and acceptance. No stored run depends on these words. */
export function withWording({ workflow }: RunHeader, { blockedIn, ...task }: AddedTask): TaskSpec {
  const { goal, escalatedBy, write = [] } = task;
  if (goal) return { ...task, goal };
  if (escalatedBy && task.id.startsWith(DIAGNOSIS_PREFIX)) {
    const asked = `Find why the checks of ${escalatedBy} fail, and say how to mend them`;
    return { id: task.id, role: task.role, goal: asked, advises: [escalatedBy] };
  }
  if (blockedIn) return { ...task, goal: `Decide what ${escalatedBy} escalated in attempt ${blockedIn}` };
  if (escalatedBy) {
    const times = workflow?.rules.escalation?.rejection;
    return { ...task, goal: `Decide how to go on after ${escalatedBy} rejected the work ${times} times` };
  }
  return {
    ...task,
    goal: "Resolve the conflicts between this run and its base, so that the changes of both sides still work",
    acceptance: [
      "No conflict marker is left",
      ...write
        .filter((path) => SET_ASIDE.test(path))
        .map((path) => `${path} is deleted, and its content is in the right file`),
    ],
  };
}
