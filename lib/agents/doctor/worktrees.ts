import { lstatSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { localAttempts, localRuns } from "../../clone/attempts.ts";
import { localPath } from "../../clone/local.ts";
import { movedAttempts, requireFollowed } from "../../clone/moved.ts";
import type { Team } from "../../clone/team.ts";
import { dispatchLock } from "../../clone/team.ts";
import { tryoutIn } from "../../clone/tryout.ts";
import { cleanAttempts, spentAttempts } from "../../commands/attempt/clean.ts";
import { linkedGitDir } from "../../git/repository.ts";
import { TeamError } from "../../messages/errors.ts";
import { requireProject } from "../../project/config.ts";
import { worktreeFolder } from "../../project/worktree-folder.ts";
import { namesIn, removeIfEmpty } from "../../system/files.ts";
import { SCRATCH_SUFFIX } from "../../worktrees/checks.ts";
import { discardWorktree } from "../../worktrees/discard.ts";
import { PLANNER_PREFIX } from "../drafting/planner.ts";
import { type Finding, forEachRun, isHeld } from "./finding.ts";

export async function moves(team: Team): Promise<Finding[]> {
  return movedAttempts(team).map(({ attempt, foundAt }) => {
    const { task, worktree: path = "" } = attempt;
    return foundAt
      ? {
          error: new TeamError("WORKTREE_UNLINKED", { task, path: foundAt }),
          repair: () => requireFollowed(team, attempt),
        }
      : { error: new TeamError("WORKTREE_MOVED", { task, path }) };
  });
}

export function attemptWorktrees(team: Team): Promise<Finding[]> {
  const idle = localRuns(team.repo).filter((run) => !isHeld(team, dispatchLock(run)));
  return forEachRun(idle, async (run) => {
    const attempts = localAttempts(team.repo, run).filter(({ worktree }) => worktree);
    const { spent, kept } = await spentAttempts(team, run, attempts);
    const findings: Finding[] = kept
      .filter(({ why }) => why === "undelivered")
      .map(({ task, attempt, worktree, branch = "" }) => ({
        error: new TeamError("UNDELIVERED_WORK", { task, attempt, place: worktree ?? branch }),
        advisory: true,
      }));
    if (spent.length === 0) return findings;
    const error = new TeamError("SPENT_WORKTREES", { run, count: spent.length });
    return [{ error, repair: () => cleanAttempts(team, run, spent), advisory: true }, ...findings];
  });
}

/** Those of planning and of checks that were cut short, and those that nothing here accounts for. */
export async function otherWorktrees(team: Team): Promise<Finding[]> {
  const { repo } = team;
  const folder = worktreeFolder(await requireProject(repo, team.checkout));
  const known = new Set(localRuns(repo).flatMap((run) => localAttempts(repo, run).map(({ worktree }) => worktree)));
  const isAnyoneWorking = namesIn(localPath(repo, "locks")).some((name) => isHeld(team, name));
  const left = (code: "PLANNER_LEFT" | "SCRATCH_LEFT", path: string): Finding => ({
    error: new TeamError(code, { path }),
    async repair() {
      await discardWorktree(team, path);
      for (const parent of new Set([dirname(path), folder])) removeIfEmpty(parent);
    },
    advisory: true,
  });
  const examine = (path: string): Finding[] => {
    const name = basename(path);
    if (!isOwnWorktree(team, path) || known.has(path)) return [];
    if (tryoutIn({ gitDir: linkedGitDir(path) as string })) return [];
    if (name.startsWith(PLANNER_PREFIX)) return isHeld(team, name) ? [] : [left("PLANNER_LEFT", path)];
    if (name.endsWith(SCRATCH_SUFFIX)) return isAnyoneWorking ? [] : [left("SCRATCH_LEFT", path)];
    return [{ error: new TeamError("UNKNOWN_WORKTREE", { path }), advisory: true }];
  };
  return foldersIn(folder)
    .flatMap((path) => (linkedGitDir(path) ? path : foldersIn(path)))
    .flatMap(examine);
}

/** Without links, which lead to the checkout's neighbours. */
function foldersIn(folder: string): string[] {
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory());
}

/** Several clones may share one folder of worktrees. */
function isOwnWorktree({ repo }: Team, path: string): boolean {
  return !relative(repo.commonDir, linkedGitDir(path) ?? "/").startsWith("..");
}
