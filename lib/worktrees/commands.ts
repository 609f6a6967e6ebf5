import type { Team } from "../clone/team.ts";
import type { Place } from "../git/process.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { TeamError } from "../messages/errors.ts";
import { limitsOf, type Project } from "../project/config.ts";
import { type Environment, type ProgramExit, runShell } from "../system/program.ts";
import { failingAtAnyLine } from "../system/script.ts";
import { worktreeEnvironment } from "./variables.ts";

/** Where the project's commands run, and where their output goes. */
export interface Site {
  team: Team;
  project: Project;
  worktree: Worktree;
  log: string;
}

export interface CommandFailure {
  command: string;
  exit: number;
  /** The end of what it printed. */
  output: string;
}

interface CommandOptions {
  variables?: Environment;
  keepsDaemons?: boolean;
}

/** Runs one of the project's own commands under the project's time-out. In a worktree, it gets that one's variables. */
export async function runProjectCommand(
  team: Team,
  project: Project,
  place: Place | Worktree,
  command: string,
  log: string,
  { variables, keepsDaemons }: CommandOptions = {},
): Promise<ProgramExit> {
  const timeoutSeconds = limitsOf(project).checkTimeout;
  const env = { ...("gitDir" in place ? await worktreeEnvironment(team, place) : place.env), ...variables };
  const options = { cwd: place.cwd, env, timeoutSeconds, signal: team.signal, log, keepsDaemons };
  const exit = await runShell(failingAtAnyLine(command), options);
  if (exit.stopped === "abort") throw new TeamError("INTERRUPTED", {});
  return exit.stopped ? { ...exit, tail: `${exit.tail}\n[stopped after ${timeoutSeconds} s]`.trim() } : exit;
}

/** Runs a command, and returns how it failed if it did. */
export async function failureOf(
  { team, project, worktree, log }: Site,
  command: string,
  options?: CommandOptions,
): Promise<CommandFailure | undefined> {
  const { code, tail } = await runProjectCommand(team, project, worktree, command, log, options);
  return code === 0 ? undefined : { command, exit: code, output: tail.replaceAll(`${worktree.cwd}/`, "") };
}

export function transcriptOf({ command, exit, output }: CommandFailure): string {
  return `$ ${command}\n${output}\n[exit ${exit}]`;
}
