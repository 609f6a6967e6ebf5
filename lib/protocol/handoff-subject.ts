import type { HandoffEvent } from "../generated/types.ts";
import type { Decision } from "./decision.ts";
import { taskOf } from "./graph.ts";
import { fitsSubject, parseSubject, type Subject, typeSuggestedBy } from "./subjects.ts";

/** The type of a change whose every path is of one kind. */
const KINDS_OF_PATH: [type: string, path: RegExp][] = [
  ["docs", /^docs?\/|(^|\/)README[^/]*$/i],
  ["test", /(^|\/)(tests?|__tests__|spec)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]+$/],
];

/** Only a task's first delivery has a type that changelogs list. What mends the run's own work is a `chore`. */
export function handoffSubject(event: HandoffEvent, decision: Decision): Subject {
  const { result, changes } = event;
  const { run, record } = decision;
  const { goal } = taskOf(run, event.task);
  const scope = event.task.replace(/^TASK-/, "");
  const [summary = ""] = result.summary.trim().split("\n");
  if (record?.outcome !== "done") return { type: "chore", scope, text: `${record?.outcome}: ${summary}` };

  const given = result.subject?.trim();
  const inferred = (text: string): Subject => {
    const byPath = KINDS_OF_PATH.find(([, kind]) => changes.every(({ path }) => kind.test(path)))?.[0];
    return parseSubject(text) ?? { type: byPath ?? typeSuggestedBy(run.plan.goal, goal, text) ?? "feat", scope, text };
  };
  // A goal that fits says more than a summary that is cut short.
  const subject = given ? inferred(given) : ([summary, goal].map(inferred).find(fitsSubject) ?? inferred(summary));
  return isNews(event, decision, subject) ? subject : { ...subject, type: "chore", isBreaking: false };
}

function isNews({ task, changes }: HandoffEvent, { run, state, isRework }: Decision, { type }: Subject): boolean {
  if (changes.length === 0 || isRework || run.added.some(({ id }) => id === task)) return false;
  const isRunsOwn = (path: string): boolean => {
    const versions = state.files.get(path)?.versions ?? [];
    return !versions[0]?.mode && versions.at(-2)?.task !== undefined;
  };
  return type !== "fix" || !changes.every(({ path }) => isRunsOwn(path));
}
