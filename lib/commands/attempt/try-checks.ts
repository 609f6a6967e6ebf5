import { type BegunAttempt, currentAttempt } from "../../clone/attempts.ts";
import { lockPath, type Team } from "../../clone/team.ts";
import type { CheckOutcome } from "../../generated/types.ts";
import { loadRun } from "../../history/snapshot.ts";
import { openEarly } from "../../journal/events.ts";
import { briefProblems, briefText } from "../../messages/brevity.ts";
import type { Problem } from "../../messages/errors.ts";
import { requireAttempt } from "../../protocol/attempts.ts";
import { taskOf } from "../../protocol/graph.ts";
import { sha256 } from "../../protocol/pins.ts";
import { pathsOutOfScope } from "../../protocol/scope.ts";
import { withLock } from "../../system/lock.ts";
import { collect } from "./collect.ts";
import { examine } from "./inspection.ts";
import { litterInScope } from "./litter.ts";

export interface Tried {
  checks: CheckOutcome[];
  /** What `finish` would hold against these files, failed checks included. Few enough to show. */
  problems: Problem[];
  /** What the failed commands printed. */
  output: string;
  /** Every changed path that a wider scope would let through. */
  outOfScope: string[];
  /** New files in scope that only a check wrote. They are handed off only if the agent writes or touches them. */
  leftByChecks: string[];
}

/**
 * Installs, judges and checks an open attempt's files as `finish` would, and hands nothing off.
 * `commands` are run in place of the task's own checks.
 */
export function tryChecks(team: Team, given: BegunAttempt, commands?: string[]): Promise<Tried> {
  return withLock(lockPath(team, given.handoff), async () => {
    const [writer, snapshot] = await Promise.all([openEarly(team), loadRun(team, given.run)]);
    requireAttempt(snapshot.state, given.task, sha256(given.token));
    const planned = taskOf(snapshot.run, given.task);
    const task = { ...planned, checks: commands ?? planned.checks };
    const context = { team, writer, snapshot, task, attempt: currentAttempt(team.repo, given) };
    // The hook would move HEAD and the index under an agent that is still at work.
    const { checks, problems, output = "" } = await examine(context, await collect(context, { withoutHook: true }));
    return {
      checks,
      problems: briefProblems(problems),
      output: briefText(output),
      outOfScope: pathsOutOfScope(problems),
      leftByChecks: litterInScope(context),
    };
  });
}
