import { amendAttempt, type BegunAttempt, hasBegun, readAttempt } from "../../clone/attempts.ts";
import type { Team } from "../../clone/team.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { unheardWords } from "../../protocol/telling.ts";
import { quoted } from "../../protocol/text.ts";
import { isRunning } from "../../system/processes.ts";

/** Holds back a handoff whose agent has not been given all that the person has said to it. */
export function requireHeard({ repo }: Team, { state }: Snapshot, attempt: BegunAttempt): void {
  if (!state.told) return;
  const stored = readAttempt(repo, attempt.run, attempt.handoff);
  const unheard = unheardWords(state, attempt.task, hasBegun(stored) ? stored.heard : undefined);
  if (unheard.length === 0) return;
  // Whoever works by hand hears them from this refusal. A dispatcher notes it when its agent has.
  if (!attempt.dispatched || !isRunning(attempt.holder)) amendAttempt(repo, attempt, { heard: state.sequence });
  const detail = unheard.map(({ text }) => quoted(text)).join("\n\n");
  throw new TeamError("WORDS_UNHEARD", { task: attempt.task }, { detail });
}
