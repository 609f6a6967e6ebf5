import type { LocalAttempt } from "../../clone/attempts.ts";
import { hasBegun, localAttempts, saveAttempt } from "../../clone/attempts.ts";
import type { Team } from "../../clone/team.ts";
import { releaseAttempt } from "../../commands/attempt/release.ts";
import { loadRun } from "../../history/snapshot.ts";
import { claimedRecords } from "../../protocol/state.ts";
import { stopTree, thisProcess } from "../../system/processes.ts";
import type { AttemptEnd } from "./activity.ts";
import { finishSubmitted, setAside, stopAttempt } from "./attempt.ts";

/**
 * Takes over what earlier dispatches left open. The caller holds the run's dispatch lock, so none of them is alive.
 * If one attempt cannot be recovered, the others still are, and its error is thrown at the end.
 */
export async function recoverAttempts(
  team: Team,
  run: string,
  report: (attempt: LocalAttempt, end: AttemptEnd) => void,
  attempts = localAttempts(team.repo, run),
): Promise<void> {
  const open = new Set(claimedRecords((await loadRun(team, run)).state).map((record) => record.open?.handoff));
  const failures: unknown[] = [];
  for (const found of attempts.filter(({ dispatched }) => dispatched)) {
    const agent = hasBegun(found) && found.agent;
    if (!agent && !open.has(found.handoff)) continue;
    // An orphan must be gone before its task runs again.
    if (agent) await stopTree(agent);
    const attempt = saveAttempt<LocalAttempt>(team.repo, {
      ...found,
      ...(agent && { agent: undefined }),
      holder: thisProcess,
    });
    await recover(team, attempt).then(
      (end) => report(attempt, end),
      (error) => failures.push(error),
    );
  }
  if (failures.length > 0) throw failures[0];
}

async function recover(team: Team, attempt: LocalAttempt): Promise<AttemptEnd> {
  const end = attempt.phase === "submitted" ? await finishSubmitted(team, attempt) : await stopAttempt(team, attempt);
  if (end.kind === "refused")
    await releaseAttempt(team, attempt, { reason: setAside(team, attempt, end), carryOver: true });
  return end;
}
