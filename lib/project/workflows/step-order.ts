// Where a step stands among those that a run has taken. `taken` names the step of each task, in the plan's order.

import type { StepRules, TaskSpec } from "../../generated/types.ts";
import { stepsWithin } from "./included-steps.ts";
import type { Workflow } from "./workflow.ts";

export function stepsOf(tasks: readonly TaskSpec[]): string[] {
  return tasks.flatMap(({ step }) => step ?? []);
}

/** The steps of which one must be taken before a step with these rules can be. Empty when it is due. */
export function stepsLacking({ after = [], through }: StepRules, taken: readonly string[]): string[] {
  const first = taken.findIndex((step) => after.includes(step));
  if (first < 0) return after;
  return through && !taken.includes(through, first) ? [through] : [];
}

/** The steps that taking `name` adds: those that it includes, then itself. */
export function stepsToAdd(workflow: Workflow, name: string, taken: readonly string[], isComplete: boolean): string[] {
  const adding: string[] = [];
  for (const step of stepsWithin(workflow, name)) {
    const { tasks, repeats } = workflow.steps.get(step) ?? {};
    // Given again while its tasks are unfinished, even a step that repeats only goes on with them.
    const isAskedAgain = step === name && (isComplete || taken.at(-1) !== name);
    if (tasks && (!taken.includes(step) || (repeats && (isAskedAgain || adding.length > 0)))) adding.push(step);
  }
  return adding;
}

/** What a person may take next. A step that repeats can come in between at any time, and hides nothing. */
export function stepsDue(
  rules: Record<string, StepRules>,
  repeats: (step: string) => boolean,
  taken: readonly string[],
): string[] {
  const once = [...new Set(taken)];
  const recent = once.slice(
    Math.max(
      once.findLastIndex((step) => !repeats(step)),
      0,
    ),
  );
  const due = Object.entries(rules).flatMap(([name, { after = [], before = [], ...rest }]) => {
    const follows = repeats(name)
      ? after.includes(taken.at(-1) ?? "")
      : !taken.includes(name) && after.some((step) => recent.includes(step));
    if (!follows || before.some((step) => taken.includes(step))) return [];
    return stepsLacking({ after, ...rest }, taken)[0] ?? name;
  });
  return [...new Set(due)];
}

/** Whether a run has only asked for advice and passed that on, so that a step that opens runs should take it up. */
export function awaitsOpening({ steps }: Workflow, tasks: readonly TaskSpec[]): boolean {
  const returnsTo = (step = ""): string[] => steps.get(step)?.rules?.returnsTo ?? [];
  const heard = stepsOf(tasks).flatMap(returnsTo);
  return tasks.every(
    ({ step = "", write = [] }) => write.length === 0 && (returnsTo(step).length > 0 || heard.includes(step)),
  );
}

/** The shortest way to a step: the first choice wherever it must follow one of several. */
export function stepsLeadingTo(workflow: Workflow, name: string, seen = new Set<string>()): string[] {
  return stepsWithin(workflow, name).flatMap((step) => {
    if (seen.has(step)) return [];
    seen.add(step);
    const { after = [], through } = workflow.steps.get(step)?.rules ?? {};
    const earlier = after.some((each) => seen.has(each)) ? [] : after.slice(0, 1);
    return [
      ...[...earlier, ...(through ? [through] : [])].flatMap((each) => stepsLeadingTo(workflow, each, seen)),
      step,
    ];
  });
}
