import { type BegunAttempt, currentAttempt, isOpen } from "../clone/attempts.ts";
import type { Team } from "../clone/team.ts";
import { noteUnrecordedUsage } from "../clone/unrecorded-usage.ts";
import { loadRun, readRecord } from "../history/snapshot.ts";

/** Once an attempt's agent has gone: notes what it used, if the attempt was ended by an event that does not say. */
export async function keepUsageIfStopped(team: Team, attempt: BegunAttempt): Promise<void> {
  const { repo } = team;
  const snapshot = await loadRun(team, attempt.run);
  if (isOpen(snapshot, attempt) || (await readRecord(repo.objects, snapshot, attempt))?.usage) return;
  noteUnrecordedUsage(repo, attempt.run, attempt, currentAttempt(repo, attempt).usage);
}
