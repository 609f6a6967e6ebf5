import type { Result } from "../../generated/types.ts";
import { criteriaOf } from "../../protocol/criteria.ts";
import { roleOf } from "../../protocol/graph.ts";
import { writablePatterns } from "../../protocol/scope.ts";
import { code, introduced, type Part, section } from "./markdown.ts";
import type { Subject } from "./subject.ts";
import type { WorkflowSheet } from "./workflow-sheet.ts";

/** What a task's result holds. The sheet and the schema of a host's answer are both made from it. */
export interface ResultForm {
  example: Partial<Result>;
  /** The keys that this task can use. */
  keys: string[];
  notes: Part[];
  /** The section that lists what a strict review must answer. */
  criteria: Part;
}

export function resultForm({ snapshot: { run }, state, task, words }: Subject, workflow?: WorkflowSheet): ResultForm {
  const isReview = task.kind === "review";
  const tested = (run.dependents.get(task.id) ?? [])
    .flatMap((id) => run.tasks.get(id)?.when ?? [])
    .filter((when) => when.task === task.id);
  const facts = Object.fromEntries(tested.map(({ fact = "", equals = true }) => [fact, equals]));
  const issue = {
    message: words("finish.wrong"),
    path: "FILE",
    line: 1,
    ...(task.reviews.length > 1 && { task: task.reviews[0] }),
  };
  const criteria = criteriaOf(run, state, task);
  const answers = criteria.map(({ id }) => ({ id, met: false, evidence: words("review.evidence") }));
  const delivers = !isReview && writablePatterns(state, task).length > 0;
  const example: Partial<Result> = {
    ...(isReview
      ? { summary: words("finish.found"), verdict: "rework", issues: [issue] }
      : { summary: words("finish.did") }),
    ...(delivers && { subject: words("finish.subjectForm") }),
    ...(tested.length > 0 && { facts }),
    ...(criteria.length > 0 && { criteria: answers }),
    ...workflow?.example,
  };
  // A verifier reports on issues in facts, and a later step of a workflow may test one.
  const mayGiveFacts = workflow || roleOf(run, task)?.class === "verifier";
  return {
    example,
    keys: [
      ...Object.keys(example),
      ...["verdict", "questions", "risks"],
      ...(mayGiveFacts ? ["facts"] : []),
      ...(workflow?.keys ?? []),
    ],
    criteria: section(
      words("review.criteria"),
      introduced(
        words("review.answerEach"),
        criteria.map(({ id, text }) => `${id}: ${text}`),
      ),
    ),
    notes: [
      isReview && words("finish.verdict"),
      delivers && `${words("finish.subject")} ${words("finish.unchanged")}`,
      tested.length > 0 && words("finish.facts", { facts: Object.keys(facts).map(code) }),
      words("finish.blocked"),
      ...(workflow?.blocked ?? []),
    ],
  };
}
