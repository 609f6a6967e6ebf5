// In strict mode a review goes through the work item by item, so that a weak reviewer cannot pass it at a glance.

import type { Result } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { type Run, type Task, taskOf } from "./graph.ts";
import { hasRule } from "./rules.ts";
import { type RunState, recordOf } from "./state.ts";
import { folded, oneLine } from "./text.ts";

export interface Criterion {
  id: string;
  /** The task that it is asked of. */
  task: string;
  text: string;
}

/** What a review must answer: the acceptance of each task that it reviews, and its own. A goal stands in for none. */
export function criteriaOf(run: Run, state: RunState, review: Task): Criterion[] {
  if (review.kind !== "review" || run.plan.mode !== "strict" || !hasRule(run.header, "answeredCriteria")) return [];
  const reviewed = review.reviews.filter((id) => recordOf(state, id).done).map((id) => taskOf(run, id));
  const asksOwn = review.acceptance?.length || reviewed.length === 0;
  return [...reviewed, ...(asksOwn ? [review] : [])].flatMap(({ id: task, goal, acceptance = [] }) =>
    (acceptance.length > 0 ? acceptance : [goal]).map((text, index) => ({ id: `${task}#${index + 1}`, task, text })),
  );
}

export function criteriaProblems(run: Run, state: RunState, task: Task, { criteria, verdict }: Result): Problem[] {
  if (criteria && !hasRule(run.header, "answeredCriteria"))
    return [problem("UNKNOWN_KEY", { key: "criteria", hint: "" })];
  const asked = verdict === "blocked" ? [] : criteriaOf(run, state, task);
  if (asked.length === 0) return [];
  const answers = criteria ?? [];
  const isAmong = (others: { id: string }[], id: string): boolean =>
    others.some((other) => folded(other.id.trim()) === folded(id.trim()));
  return [
    ...asked
      .filter(({ id }) => !isAmong(answers, id))
      .map(({ id, text }) => problem("CRITERION_UNANSWERED", { id, text: oneLine(text, 100) })),
    ...answers.flatMap(({ id, met }) => {
      if (!isAmong(asked, id)) return problem("CRITERION_UNKNOWN", { id: oneLine(id, 100) });
      return !met && verdict === "pass" ? problem("CRITERION_UNMET", { id }) : [];
    }),
  ];
}
