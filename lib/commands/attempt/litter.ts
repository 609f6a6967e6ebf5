// Litter is what set-up, installing or a check leaves in a worktree. It is nobody's work, and is not handed off.

import { lstatSync } from "node:fs";
import { join } from "node:path";
import { amendAttempt, currentAttempt, type Litter } from "../../clone/attempts.ts";
import type { Difference } from "../../git/trees.ts";
import { pathProblem } from "../../protocol/scope.ts";
import { withLitter } from "../../worktrees/work.ts";
import type { HandoffContext } from "./context.ts";

export function isInScope({ snapshot: { run, state }, task }: HandoffContext, path: string): boolean {
  return !pathProblem(run, state, task, path);
}

function modifiedAt({ attempt }: HandoffContext, path: string): number {
  return lstatSync(join(attempt.worktree ?? "", path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/**
 * Notes what the checks have left. A file inside the scope gets the time of its last change, because the agent
 * may yet write the same bytes there on purpose, as with a snapshot.
 */
export function noteCheckLitter(context: HandoffContext, left: readonly Difference[]): void {
  const { repo } = context.team;
  const attempt = currentAttempt(repo, context.attempt);
  const litter = (withLitter(attempt, "check", left) ?? []).map(
    ([path, oid, by]): Litter =>
      by === "check" && isInScope(context, path) ? [path, oid, by, modifiedAt(context, path)] : [path, oid, by],
  );
  if (litter.some(([, , by]) => by === "check")) amendAttempt(repo, attempt, { litter });
}

/** What a check left becomes work once a person has allowed its path or, inside the scope, once it is written again. */
export function adoptLitter(context: HandoffContext): void {
  const { repo } = context.team;
  const attempt = currentAttempt(repo, context.attempt);
  const litter = attempt.litter?.filter(
    ([path, , by, time]) => by === "setup" || !isInScope(context, path) || time === modifiedAt(context, path),
  );
  if (litter?.length !== attempt.litter?.length) amendAttempt(repo, attempt, { litter });
}

/** Runs the project's own commands in the attempt's worktree, and notes when, to tell their files from the agent's. */
export async function asToolTime<Value>({ team, attempt }: HandoffContext, run: () => Promise<Value>): Promise<Value> {
  const from = Date.now();
  try {
    return await run();
  } finally {
    const { toolTimes = [] } = currentAttempt(team.repo, attempt);
    amendAttempt(team.repo, attempt, { toolTimes: [...toolTimes, [from, Date.now() + 1]] });
  }
}

/** The files inside the scope that only a check wrote. */
export function litterInScope({ team, attempt }: Pick<HandoffContext, "team" | "attempt">): string[] {
  return (currentAttempt(team.repo, attempt).litter ?? []).flatMap(([path, , , time]) => (time ? path : []));
}
