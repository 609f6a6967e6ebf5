// Git links a worktree and its repository by absolute paths, and so do the notes on an attempt. A move breaks both.

import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { runGit } from "../git/process.ts";
import { linkedGitDir, type Repository } from "../git/repository.ts";
import { findWorktree } from "../git/worktrees.ts";
import { TeamError } from "../messages/errors.ts";
import { namesIn, readIfPresent } from "../system/files.ts";
import { ATTEMPT_MARKER, amendAttempt, type BegunAttempt, hasBegun, localAttempts, localRuns } from "./attempts.ts";
import type { Team } from "./team.ts";

/** Git's own folder for an attempt's worktree. It moves with the repository, and stays until it is pruned. */
function gitDirOf(repo: Repository, { run, handoff }: BegunAttempt): string | undefined {
  const folder = join(repo.commonDir, "worktrees");
  return namesIn(folder)
    .map((name) => join(folder, name))
    .find((gitDir) => readIfPresent(join(gitDir, ATTEMPT_MARKER))?.trim() === `${run} ${handoff}`);
}

/** Where the worktree was, and where it is if it was moved or renamed with the checkout. */
function likelyPlaces({ checkout }: Team, attempt: BegunAttempt): string[] {
  const { worktree } = attempt;
  if (!worktree) return [];
  const beside = relative(attempt.checkout, worktree);
  const renamed = beside.replace(`../${basename(attempt.checkout)}`, () => `../${basename(checkout)}`);
  return [worktree, resolve(checkout, beside), resolve(checkout, renamed)];
}

function newPlaceOf(team: Team, attempt: BegunAttempt, gitDir: string): string | undefined {
  const lastSeen = dirname(resolve(gitDir, readIfPresent(join(gitDir, "gitdir"))?.trim() ?? ""));
  return [lastSeen, ...likelyPlaces(team, attempt)].find((folder) => {
    const link = linkedGitDir(folder);
    // A link that works and leads elsewhere is that of another copy of the repository.
    return link && basename(link) === basename(gitDir) && (link === gitDir || !existsSync(link));
  });
}

/** After `git worktree prune` the folder cannot be linked again, but the person must be told where its files are. */
function prunedPlaceOf(team: Team, attempt: BegunAttempt): string | undefined {
  return likelyPlaces(team, attempt).find((folder) => {
    const link = linkedGitDir(folder);
    return link && !existsSync(link);
  });
}

function isAdrift({ repo }: Team, { checkout, worktree }: BegunAttempt): boolean {
  return !existsSync(checkout) || (worktree !== undefined && !findWorktree(repo, worktree));
}

/** Whether the repository has moved, and the attempt's worktree was not seen since. It may still hold work. */
export function isLostInMove(team: Team, attempt: BegunAttempt): boolean {
  return !existsSync(attempt.checkout) && gitDirOf(team.repo, attempt) !== undefined;
}

/** Links an attempt's worktree again if it can be found, and returns the attempt with today's paths. */
export async function followMove(team: Team, attempt: BegunAttempt): Promise<BegunAttempt> {
  if (!isAdrift(team, attempt)) return attempt;
  const { repo } = team;
  const checkout = existsSync(attempt.checkout) ? attempt.checkout : team.checkout;
  const gitDir = gitDirOf(repo, attempt);
  if (!gitDir) {
    if (checkout === attempt.checkout) return attempt;
    return amendAttempt(repo, attempt, { checkout, worktree: prunedPlaceOf(team, attempt) ?? attempt.worktree });
  }
  const worktree = newPlaceOf(team, attempt, gitDir);
  if (!worktree) return attempt;
  // It also fails over other worktrees that it cannot mend, so the outcome is looked at instead.
  await runGit(repo, ["worktree", "repair", worktree], { accept: [1] });
  return findWorktree(repo, worktree) ? amendAttempt(repo, attempt, { checkout, worktree }) : attempt;
}

/** For a command that would otherwise end an attempt without its work. */
export async function requireFollowed(team: Team, given: BegunAttempt): Promise<BegunAttempt> {
  const hasMoved = !existsSync(given.checkout);
  const attempt = await followMove(team, given);
  // The others can be found now, and perhaps no longer after a second move or a `git worktree prune`.
  if (hasMoved) for (const other of movedAttempts(team)) await followMove(team, other.attempt);
  if (isLostInMove(team, attempt))
    throw new TeamError("WORKTREE_MOVED", { task: attempt.task, path: attempt.worktree ?? "" });
  return attempt;
}

/** The attempts whose worktree a move has cut off. `followMove` mends those that have a `foundAt`. It changes nothing. */
export function movedAttempts(team: Team): { attempt: BegunAttempt; foundAt?: string }[] {
  return localRuns(team.repo)
    .flatMap((run) => localAttempts(team.repo, run))
    .filter(hasBegun)
    .flatMap((attempt) => {
      const gitDir = isAdrift(team, attempt) && gitDirOf(team.repo, attempt);
      const foundAt = gitDir ? newPlaceOf(team, attempt, gitDir) : undefined;
      return foundAt || isLostInMove(team, attempt) ? { attempt, foundAt } : [];
    });
}
