import { join } from "node:path";
import { attemptIn, isOpen, type LocalAttempt } from "../clone/attempts.ts";
import type { Team } from "../clone/team.ts";
import { findWorktree } from "../git/worktrees.ts";
import type { Snapshot } from "../history/snapshot.ts";
import { recordOf } from "../protocol/state.ts";
import { namesIn } from "../system/files.ts";
import { isInUse } from "../system/processes.ts";
import { readNotes } from "./notes.ts";

/** For an attempt that has ended, and whose work is saved. A dispatcher does this itself, once the agent is gone. */
export async function giveUpDependencies(team: Team, { worktree: path, dispatched }: LocalAttempt): Promise<void> {
  const worktree = path && !dispatched ? findWorktree(team.repo, path) : undefined;
  const notes = worktree && readNotes(worktree);
  if (worktree && (notes?.dependencies || notes?.cargo))
    await (await import("./discard.ts")).vacate(team, worktree.cwd);
}

/**
 * Takes the dependencies out of a run's worktrees whose attempts have ended, so that the next claim can have them.
 * One that somebody is still in keeps them.
 */
export async function reclaimDependencies(team: Team, snapshot: Snapshot): Promise<void> {
  const all = join(team.repo.commonDir, "worktrees");
  for (const gitDir of namesIn(all).map((name) => join(all, name))) {
    const attempt = readNotes({ gitDir })?.dependencies && attemptIn({ ...team.repo, gitDir });
    if (!attempt?.worktree || attempt.run !== snapshot.state.run) continue;
    // A later claim than this snapshot knows of has not ended.
    const hasEnded = attempt.attempt <= recordOf(snapshot.state, attempt.task).attempt && !isOpen(snapshot, attempt);
    if (hasEnded && !isInUse(attempt.worktree)) await giveUpDependencies(team, attempt);
  }
}
