import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { logPath } from "../clone/command-output.ts";
import type { Team } from "../clone/team.ts";
import type { CheckOutcome } from "../generated/types.ts";
import type { Place } from "../git/process.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { makeWorktreeAt, removeWorktree } from "../git/worktrees.ts";
import { projectOfRun } from "../history/project-of-run.ts";
import { TeamError } from "../messages/errors.ts";
import { limitsOf, type Project } from "../project/config.ts";
import { worktreeFolder } from "../project/worktree-folder.ts";
import type { AttemptId } from "../protocol/paths.ts";
import { removeIfEmpty } from "../system/files.ts";
import { type ProgramExit, runShell } from "../system/program.ts";
import { copyIncluded } from "./copy-list.ts";

export const SCRATCH_SUFFIX = ".scratch";

export interface CheckRun {
  outcomes: CheckOutcome[];
  /** Each failed command with the end of its output, where paths start at the project's root. */
  failures: string;
}

/** Runs one of the project's own commands in a worktree, under the project's time-out. */
export async function runProjectCommand(
  team: Team,
  project: Project,
  place: Place,
  command: string,
  log: string,
): Promise<ProgramExit> {
  const timeoutSeconds = limitsOf(project).checkTimeout;
  const exit = await runShell(command, { cwd: place.cwd, env: place.env, timeoutSeconds, signal: team.signal, log });
  if (exit.stopped === "abort") throw new TeamError("INTERRUPTED", {});
  return exit.stopped ? { ...exit, tail: `${exit.tail}\n[stopped after ${timeoutSeconds} s]`.trim() } : exit;
}

export async function runSetup(team: Team, project: Project, place: Place, log: string): Promise<void> {
  const command = project.config.worktrees?.setup;
  if (!command) return;
  const { code, tail } = await runProjectCommand(team, project, place, command, log);
  if (code !== 0) throw new TeamError("SETUP_FAILED", { command, exit: code, log }, { detail: tail });
}

export async function runChecks(
  team: Team,
  project: Project,
  place: Worktree,
  commands: readonly string[],
  log: string,
): Promise<CheckRun> {
  const outcomes: CheckOutcome[] = [];
  const failures: string[] = [];
  for (const command of commands) {
    const { code, ms, tail } = await runProjectCommand(team, project, place, command, log);
    outcomes.push({ command, exit: code, ms });
    if (code !== 0) failures.push(`$ ${command}\n${tail}\n[exit ${code}]`);
  }
  return { outcomes, failures: failures.join("\n").replaceAll(`${place.cwd}/`, "") };
}

export interface Scratch {
  project: Project;
  worktree: Worktree;
  log: string;
}

/** Lends a new worktree of a commit, which no agent has touched. The caller holds a lock on `id`. */
export async function inScratchWorktree<Value>(
  team: Team,
  run: string,
  commit: string,
  id: AttemptId,
  use: (scratch: Scratch) => Promise<Value>,
): Promise<Value> {
  const project = await projectOfRun(team, run);
  const path = join(worktreeFolder(project), run, `${id.task}${SCRATCH_SUFFIX}`);
  if (existsSync(path)) await removeWorktree(team.repo, path);
  try {
    const worktree = await makeWorktreeAt(team.repo, { path, commit });
    await copyIncluded(team, worktree);
    return await use({ project, worktree, log: logPath(team.repo, run, id) });
  } finally {
    await removeWorktree(team.repo, path);
    removeIfEmpty(dirname(path));
    removeIfEmpty(worktreeFolder(project));
  }
}

export function checkCommit(
  team: Team,
  run: string,
  commit: string,
  commands: readonly string[],
  id: AttemptId,
  check: typeof runChecks = runChecks,
): Promise<CheckRun> {
  return inScratchWorktree(team, run, commit, id, async ({ project, worktree, log }) => {
    const command = project.config.worktrees?.setup;
    const setup = await runChecks(team, project, worktree, command ? [command] : [], log);
    if (!setup.failures) return check(team, project, worktree, commands, log);
    // The work itself may have broken set-up, as with a bad lock file. No check can pass then.
    return {
      ...setup,
      outcomes: commands.map((each) => ({ command: each, exit: setup.outcomes[0]?.exit ?? 1, ms: 0 })),
    };
  });
}
