import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { openRepository, type Repository } from "../git/repository.ts";
import { TeamError } from "../messages/errors.ts";
import type { Environment } from "../system/program.ts";
import type { BegunAttempt } from "./attempts.ts";
import { attemptIn } from "./attempts.ts";
import { tryoutIn } from "./tryout.ts";

export interface TeamOptions {
  /** Any folder inside the repository. Default: the current one. */
  cwd?: string;
  /** What git, checks and agents inherit. Default: this process's. */
  env?: Environment;
  /** Stops agents, checks and set-up commands. Their work is saved. */
  signal?: AbortSignal;
  /** Told of a failure that does not stop the command, as when a shared run is read offline. */
  warn?: (problem: TeamError) => void;
  /**
   * Given what must be noted once a command's answer has reached its caller. Until then, the same command
   * run again takes the first for cut short. Default: noted at once.
   */
  afterAnswer?: (note: () => void) => void;
}

/** A repository, as seen from one folder. Every use case takes one first. */
export interface Team {
  repo: Repository;
  cwd: string;
  /** The user's checkout, also when `cwd` is in an attempt's worktree. */
  checkout: string;
  /** The attempt whose worktree `cwd` is in. */
  attempt?: BegunAttempt;
  /** The run in whose `team try` worktree the command was given. All else is as in the user's checkout. */
  trying?: string;
  /** Set by a dispatcher: new commits of the base are merged in before the final gate asks. */
  followsBase?: boolean;
  signal?: AbortSignal;
  warn?: TeamOptions["warn"];
  afterAnswer: NonNullable<TeamOptions["afterAnswer"]>;
  /** Set by a dispatcher: a remote that cannot be reached is waited for. */
  patient?: boolean;
}

/** Without a run, `chooseRun` picks the one that can be meant. */
export interface RunOption {
  run?: string;
}

export async function openTeam({
  cwd = ".",
  env = process.env,
  signal,
  warn,
  afterAnswer = (note) => note(),
}: TeamOptions = {}): Promise<Team> {
  const repo = await openRepository(resolve(cwd), env);
  // A hook, for which git names the repository, is about the worktree itself.
  const tryout = repo.gitDir !== repo.commonDir && !env.GIT_DIR && !env.GIT_INDEX_FILE && tryoutIn(repo);
  if (tryout && existsSync(tryout.checkout)) {
    const team = await openTeam({ cwd: tryout.checkout, env, signal, warn, afterAnswer });
    const twin = join(team.checkout, relative(repo.cwd, resolve(cwd)));
    return { ...team, cwd: existsSync(twin) ? twin : team.cwd, trying: tryout.run };
  }
  const attempt = attemptIn(repo);
  return { repo, cwd: resolve(cwd), checkout: attempt?.checkout ?? repo.cwd, attempt, signal, warn, afterAnswer };
}

export function isPerson({ attempt, repo }: Team): boolean {
  return !attempt && !repo.env.TEAM_TASK && !repo.env.TEAM_HANDOFF;
}

/** Answers, and changes to the user's own branch, are not an agent's to give. */
export function requirePerson(team: Team, command: string): void {
  if (!isPerson(team)) throw new TeamError("PERSON_ONLY", { command });
}

export function lockPath({ repo }: Team, name: string): string {
  return join(repo.commonDir, "team", "locks", name);
}

/** The name of the lock that a run's dispatcher holds. */
export function dispatchLock(run: string): string {
  return `${run}-dispatch`;
}
