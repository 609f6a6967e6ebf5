import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import { findWorktree, removeWorktree } from "../git/worktrees.ts";
import { projectOfRun } from "../history/project-of-run.ts";
import { TeamError } from "../messages/errors.ts";
import { loadProject } from "../project/config.ts";
import { stopMarked } from "../system/processes.ts";
import { failureOf } from "./commands.ts";
import { tidyFoldersAbove } from "./links.ts";
import { amendNotes, readNotes } from "./notes.ts";

/** Runs the project's teardown command in a worktree, and stops all that was started for it. */
export async function vacate(team: Team, path: string): Promise<void> {
  const worktree = findWorktree(team.repo, path);
  const notes = worktree && readNotes(worktree);
  if (!notes?.isFurnished) return;
  // Settings that cannot be read must not keep a worktree from being cleared away.
  const project = await (notes.run ? projectOfRun(team, notes.run) : loadProject(team.checkout)).catch(() => undefined);
  const command = project?.config.worktrees?.teardown;
  if (worktree && project && command) {
    const log = localPath(team.repo, "teardown.log");
    // It runs after an interruption too, since that is when things are most often left behind.
    const failure = await failureOf({ team: { ...team, signal: undefined }, project, worktree, log }, command);
    if (failure) team.warn?.(new TeamError("TEARDOWN_FAILED", { ...failure, log }, { detail: failure.output }));
  }
  await stopMarked(notes.mark);
  if (worktree) amendNotes(worktree, { isFurnished: false });
}

/** Removes a worktree that holds nothing of value, with all that belongs to it. */
export async function discardWorktree(team: Team, path: string): Promise<void> {
  await vacate(team, path);
  await removeWorktree(team.repo, path);
  await tidyFoldersAbove(team.repo, team.checkout, path);
}
