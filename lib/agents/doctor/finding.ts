import { lockPath, type Team } from "../../clone/team.ts";
import { asTeamError, hasCode, type TeamError } from "../../messages/errors.ts";
import { holdersOf } from "../../system/lock.ts";
import { isRunning } from "../../system/processes.ts";

export interface Finding {
  error: TeamError;
  repair?: () => unknown;
  /** It stops nothing, and is only worth knowing. */
  advisory?: boolean;
}

/** An examination that fails has found something too. A run of a later version is none of this one's business. */
export function findingOf(cause: unknown): Finding[] {
  return [{ error: asTeamError(cause), advisory: hasCode(cause, "NEWER_RULES") }];
}

/** Examines each run by itself, so that one run's trouble hides nothing about another. */
export async function forEachRun<Run>(runs: Run[], examine: (run: Run) => Promise<Finding[]>): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const run of runs) findings.push(...(await examine(run).catch(findingOf)));
  return findings;
}

export function isHeld(team: Team, lock: string): boolean {
  return holdersOf(lockPath(team, lock)).some(isRunning);
}
