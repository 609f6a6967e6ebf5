// Which commands bind a drafted plan. team runs checks outside every sandbox, so a model's word is not enough.
import type { Plan, TaskSpec } from "../../generated/types.ts";
import { buildGraph, descendantsOf } from "../../protocol/graph.ts";

export interface CheckChoices {
  /** The project's own and the person's. Every task that changes code gets them. */
  required: string[];
  /** Other commands that a task keeps as checks, if the planner named them. */
  trusted: string[];
  /** They fail on the base, and the work is to make them pass. */
  toFix?: string[];
  /** They fail on the base, and are left out. */
  skipped?: string[];
}

const changesCode = ({ write, reviews, advises }: TaskSpec): boolean =>
  Boolean(write?.length) && !reviews?.length && !advises;

/** The planner's checks that nobody has vouched for. */
export function unknownChecks({ tasks }: Plan, known: string[]): string[] {
  return [...new Set(tasks.flatMap(({ checks = [] }) => checks))].filter((command) => !known.includes(command));
}

export function needsChecks({ tasks }: Plan): boolean {
  return tasks.some(changesCode);
}

/** What is neither required nor trusted becomes a suggestion, which only an agent runs, in its own sandbox. */
export function withChecks(plan: Plan, { required, trusted, toFix = [], skipped = [] }: CheckChoices): Plan {
  const graph = buildGraph(plan.tasks);
  const isKnown = (command: string): boolean => required.includes(command) || trusted.includes(command);
  const tasks = plan.tasks.map(({ checks: drafted = [], suggestedChecks = [], ...task }) => {
    // The fix may be in a later task, which could never start if this one had to pass first.
    const isEarly =
      toFix.length > 0 && [...descendantsOf(graph, task.id)].some((id) => changesCode(graph.tasks.get(id) as TaskSpec));
    const left = isEarly ? [...skipped, ...toFix] : skipped;
    const checks = [...new Set([...(changesCode(task) ? required : []), ...drafted.filter(isKnown)])].filter(
      (command) => !left.includes(command),
    );
    const suggested = [...suggestedChecks, ...drafted.filter((command) => !isKnown(command))];
    return {
      ...task,
      ...(checks.length > 0 && { checks }),
      ...(suggested.length > 0 && { suggestedChecks: suggested }),
    };
  });
  return { ...plan, tasks };
}
