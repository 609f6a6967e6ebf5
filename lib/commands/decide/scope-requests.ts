// Grants that need no person: a model guessed the task's scope, and the work turns out to need more.

import type { BegunAttempt } from "../../clone/attempts.ts";
import { secretsOf, withoutSecrets } from "../../clone/secrets.ts";
import type { Team } from "../../clone/team.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import { requestProblems } from "../../protocol/allow.ts";
import { requireAttempt } from "../../protocol/attempts.ts";
import { taskOf } from "../../protocol/graph.ts";
import { sha256 } from "../../protocol/pins.ts";
import { pathProblem } from "../../protocol/scope.ts";
import { oneLine } from "../../protocol/text.ts";

/** More than this at once is no scope that was a little short, but a generated folder or another task. */
export const MOST_REQUESTED = 40;
const LONGEST_REASON = 300;

export function outsideScope({ run, state }: Snapshot, task: string, paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => pathProblem(run, state, taskOf(run, task), path));
}

/** Whether the task would be given this path if it asked. */
export function isGrantable({ run, state }: Snapshot, task: string, path: string): boolean {
  const found = taskOf(run, task);
  // No grant lifts any other objection to a path.
  const isOutside = pathProblem(run, state, found, path)?.code === "OUT_OF_SCOPE";
  return isOutside && requestProblems(run, state, found, [path]).length === 0;
}

/** Records a grant of those paths that need no person, and returns the run as it then stands. */
export async function grantRequested(
  team: Team,
  run: string,
  attempt: BegunAttempt,
  wanted: readonly string[],
  reason: string,
): Promise<Snapshot> {
  const { task, token } = attempt;
  const { snapshot } = await recordEvent(team, run, (now) => {
    // A grant would go to whichever attempt is open, and the asker's may have ended.
    requireAttempt(now.state, task, sha256(token));
    const paths = [...new Set(wanted)].filter((path) => isGrantable(now, task, path));
    const requested = oneLine(withoutSecrets(reason, secretsOf(attempt)), LONGEST_REASON) || task;
    return paths.length > 0 ? { event: { type: "allow", task, paths, requested } } : undefined;
  });
  return snapshot;
}

/** Grants the files that a handoff changes outside its scope, unless one of them would have it refused anyway. */
export async function growScopeAtHandoff(
  team: Team,
  snapshot: Snapshot,
  attempt: BegunAttempt,
  changed: readonly string[],
  summary: string,
): Promise<Snapshot> {
  if (!snapshot.run.plan.drafted) return snapshot;
  const paths = outsideScope(snapshot, attempt.task, changed);
  const isFew = paths.length > 0 && paths.length <= MOST_REQUESTED;
  return isFew && paths.every((path) => isGrantable(snapshot, attempt.task, path))
    ? grantRequested(team, snapshot.state.run, attempt, paths, summary)
    : snapshot;
}
