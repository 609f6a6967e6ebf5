import { join } from "node:path";
import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { findWorktree, removeWorktree } from "../git/worktrees.ts";
import { projectOfRun } from "../history/project-of-run.ts";
import { TeamError } from "../messages/errors.ts";
import { loadProject, type Project } from "../project/config.ts";
import { realOrGiven } from "../system/places.ts";
import { isInUse, stopMarked } from "../system/processes.ts";
import { failureOf } from "./commands.ts";
import { tidyFoldersAbove } from "./links.ts";
import { amendNotes, readNotes } from "./notes.ts";
import { keepCheckout } from "./pool/checkouts.ts";
import { type Holder, poolFolder, trimPool } from "./pool/folder.ts";
import { takeBack } from "./pool/spares.ts";

/** Settings that cannot be read must not keep a worktree from being made or cleared away. */
export function projectIfReadable(team: Team, run: string | undefined): Promise<Project | undefined> {
  return (run ? projectOfRun(team, run) : loadProject(team.checkout)).catch(() => undefined);
}

async function tearDown(team: Team, project: Project | undefined, worktree: Worktree): Promise<void> {
  const notes = readNotes(worktree);
  if (!notes) return;
  const command = notes.isFurnished && project?.config.worktrees?.teardown;
  if (project && command) {
    const log = localPath(team.repo, "teardown.log");
    // It runs after an interruption too, since that is when things are most often left behind.
    const failure = await failureOf({ team: { ...team, signal: undefined }, project, worktree, log }, command);
    if (failure) team.warn?.(new TeamError("TEARDOWN_FAILED", { ...failure, log }, { detail: failure.output }));
  }
  await stopMarked(notes);
  if (notes.isFurnished) amendNotes(worktree, { isFurnished: false });
}

/**
 * Runs the project's teardown command in a worktree, stops all that was started for it, and takes its dependencies
 * away. Its other files stay. `holder` is given, not read from the notes, which an agent could write.
 */
export async function vacate(team: Team, path: string, holder: Holder = "agents"): Promise<Project | undefined> {
  const worktree = findWorktree(team.repo, path);
  const notes = worktree && readNotes(worktree);
  if (!worktree || !notes) return undefined;
  const project = await projectIfReadable(team, notes.run);
  await tearDown(team, project, worktree);
  if (project && notes.dependencies) {
    const { roots, loan } = notes.dependencies;
    amendNotes(worktree, { dependencies: undefined, installed: undefined });
    takeBack(poolFolder(project), path, roots, loan, holder);
  }
  if (project && notes.cargo) {
    const { folder, key, lent } = notes.cargo;
    amendNotes(worktree, { cargo: { folder, key } });
    if (lent) takeBack(poolFolder(project), path, lent.roots, lent.loan, holder);
    // The rest of Cargo's output can take gigabytes too.
    takeBack(poolFolder(project), path, [join(folder, "target", "debug")], undefined, holder);
  }
  if (project && (notes.dependencies || notes.cargo)) trimPool(project);
  return project;
}

/** Removes a worktree that holds nothing of value. The pool keeps what the next one can use. */
export async function discardWorktree(team: Team, path: string, holder: Holder = "agents"): Promise<void> {
  const project = await vacate(team, path, holder);
  const worktree = findWorktree(team.repo, path);
  // Whatever is still in there would follow the folder to the next agent. It may be the user's own shell.
  if (project && worktree && readNotes(worktree)?.checkedOut && !isInUse(realOrGiven(path))) {
    await keepCheckout(team.repo, poolFolder(project), worktree, holder);
    trimPool(project);
  }
  await removeWorktree(team.repo, path);
  await tidyFoldersAbove(team.repo, team.checkout, path);
}
