// A run's tryout worktree: where it is, what has been edited there, and when it can go.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { BegunAttempt } from "../../clone/attempts.ts";
import { findIgnoredWork, keepIgnored } from "../../clone/ignored-files.ts";
import { localPath } from "../../clone/local.ts";
import { lockPath, type Team } from "../../clone/team.ts";
import { saveTryout, type Tryout, tryoutIn } from "../../clone/tryout.ts";
import { runGit } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { indexOptions, NO_HOOKS, type Worktree } from "../../git/worktree-index.ts";
import { findWorktree } from "../../git/worktrees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { isWithin } from "../../protocol/globs.ts";
import { namesIn, readIfPresent } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { isInUse, thisProcess } from "../../system/processes.ts";
import { discardWorktree } from "../../worktrees/discard.ts";
import { readWork, type Work } from "../../worktrees/work.ts";

export interface TryPlace {
  worktree: Worktree;
  tryout: Tryout;
}

/** Git's own list is asked, so it is found also after the project's folder for worktrees has changed. */
export function findTryPlace({ repo }: Team, run: string): TryPlace | undefined {
  const folder = `${repo.commonDir}/worktrees`;
  for (const name of namesIn(folder)) {
    const tryout = tryoutIn({ gitDir: `${folder}/${name}` });
    const link = tryout?.run === run && readIfPresent(`${folder}/${name}/gitdir`)?.trim();
    const worktree = link && existsSync(link) && findWorktree(repo, dirname(link));
    if (tryout && worktree) return { worktree, tryout };
  }
  return undefined;
}

/** A set-up may be under way there, and takes as long as it takes. */
export function withTryLock<Value>(team: Team, run: string, work: () => Promise<Value>): Promise<Value> {
  return withLock(lockPath(team, `${run}-try`), work, Number.POSITIVE_INFINITY);
}

export function tryLog({ repo }: Team, run: string): string {
  return localPath(repo, "runs", run, "logs", "try.log");
}

/** Committed or not, and read as an attempt's are: without copied files and what the set-up left. */
export function editsIn(writer: ObjectWriter, { worktree, tryout }: TryPlace): Promise<Work> {
  return readWork(writer, asAttempt(tryout), worktree);
}

function asAttempt(tryout: Tryout): BegunAttempt {
  return { ...tryout, task: "", attempt: 0, handoff: "", token: "", holder: thisProcess, phase: "open" };
}

/** Moves it to a commit of the run, and takes its edits along. It stays where it is if that could lose anything. */
export async function moveTo({ repo }: Team, place: TryPlace, commit: string): Promise<TryPlace> {
  const { worktree, tryout } = place;
  if (tryout.commit === commit || (await readHead(repo, worktree.gitDir)).commit !== tryout.commit) return place;
  const checkout = ["checkout", "-q", "--no-recurse-submodules", "--detach", commit];
  const { code } = await runGit(worktree, [...NO_HOOKS, ...indexOptions(worktree), ...checkout], { accept: [1] });
  return code === 0 ? { worktree, tryout: saveTryout(worktree, { ...tryout, commit }) } : place;
}

/** Removes it unless it holds edits, or somebody is in it. */
export async function cleanTryPlace(
  team: Team,
  run: string,
): Promise<{ worktree: string; kept?: "open" | "undelivered" } | undefined> {
  const place = findTryPlace(team, run);
  if (!place) return undefined;
  const { cwd: worktree } = place.worktree;
  const { differences, failure } = await editsIn(await ObjectWriter.open(team.repo), place);
  if (differences.length > 0 || failure) return { worktree, kept: "undelivered" };
  if (team.trying === run || isWithin(team.cwd, worktree) || isInUse(worktree)) return { worktree, kept: "open" };
  const attempt = { ...asAttempt(place.tryout), task: "try", attempt: 1 };
  keepIgnored(team.repo, attempt, worktree, await findIgnoredWork(place.worktree, attempt, () => true));
  await discardWorktree(team, worktree);
  return { worktree };
}
