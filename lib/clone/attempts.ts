import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Usage } from "../generated/types.ts";
import type { Repository } from "../git/repository.ts";
import type { AttemptId } from "../protocol/paths.ts";
import type { RunState } from "../protocol/state.ts";
import { recordOf } from "../protocol/state.ts";
import { namesIn, readIfPresent, readJson, replaceFile } from "../system/files.ts";
import type { ProcessId } from "../system/processes.ts";
import { isRunning } from "../system/processes.ts";
import { localPath } from "./local.ts";

/** In a worktree's git directory: the run and handoff of the attempt that it serves. */
export const ATTEMPT_MARKER = "team-attempt";

interface Held extends AttemptId {
  run: string;
  handoff: string;
  token: string;
  checkout: string;
  /** The process that claimed it. */
  holder: ProcessId;
  /** The holder is a dispatcher, which finishes the attempt itself. */
  dispatched?: boolean;
  worktree?: string;
}

export type Litter = [path: string, oid: string | null, by: "setup" | "check", modifiedAt?: number];

/** What making a worktree ready has put there. */
export interface Furnishing {
  /** Files from the copy list. They are never committed. */
  copied?: string[];
  /** What set-up and checks left behind, as path and blob. Until that changes, it is nobody's work. */
  litter?: Litter[];
  /** What git could not take in straight after the set-up, which is nobody's work either. */
  setupFailure?: string;
}

interface Begun extends Held, Furnishing {
  /** The claim's commit, from which the worktree starts. */
  commit: string;
  /** The process of its agent, while that runs. */
  agent?: ProcessId;
  usage?: Usage;
  /** The last event with a person's words that its agent has been given. */
  heard?: number;
  /** The later attempt that went on from all of this one's saved work, and the commit that held it. */
  carriedInto?: { attempt: number; from: string };
  /** When set-up, installs, hooks and checks ran, in milliseconds. The ignored files that they made are not kept. */
  toolTimes?: [from: number, to: number][];
  /** Ignored files that were brought back from the attempt before. */
  restored?: string[];
  /** The ignored files and folders that a refusal has named. It names each only once. */
  toldIgnored?: string[];
  /** The worktree's files and HEAD when it was handed off. */
  delivered?: { tree: string; head?: string };
}

/** The claim is being recorded, or its worktree made. No agent has been told of it. */
export type ClaimingAttempt = Readonly<Held & { phase: "claiming"; commit?: string }>;

/** An attempt that its agent has been told of. */
export type BegunAttempt = Readonly<
  Begun &
    (
      | {
          phase: "open";
          /** Its claimant may have died before it printed the claim. */
          unanswered?: boolean;
        }
      /** Its agent has ended, and its dispatcher has yet to hand it off. */
      | { phase: "submitted" }
      | { phase: "handed-off" }
    )
>;

/** What only this machine knows of an attempt. It is never committed, and a value of it never changes. */
export type LocalAttempt = ClaimingAttempt | BegunAttempt;

export function hasBegun(attempt: LocalAttempt | undefined): attempt is BegunAttempt {
  return attempt !== undefined && attempt.phase !== "claiming";
}

export function isOpen(
  { state }: { state: RunState },
  { task, handoff }: Pick<LocalAttempt, "task" | "handoff">,
): boolean {
  return recordOf(state, task).open?.handoff === handoff;
}

function attemptPath(repo: Repository, run: string, handoff: string): string {
  return localPath(repo, "runs", run, "attempts", `${handoff}.json`);
}

export function readAttempt(repo: Repository, run: string, handoff: string): LocalAttempt | undefined {
  return readJson(attemptPath(repo, run, handoff));
}

export function saveAttempt<Attempt extends LocalAttempt>(repo: Repository, attempt: Attempt): Attempt {
  replaceFile(attemptPath(repo, attempt.run, attempt.handoff), JSON.stringify(attempt), 0o600);
  return attempt;
}

/** The attempt as it is stored now. Another process, or another part of this one, may have noted something. */
export function currentAttempt(repo: Repository, attempt: BegunAttempt): BegunAttempt {
  const stored = readAttempt(repo, attempt.run, attempt.handoff);
  return hasBegun(stored) ? stored : attempt;
}

/** Stores a change on top of whatever else has been noted, and returns the new record. */
export function amendAttempt(repo: Repository, attempt: BegunAttempt, change: Partial<BegunAttempt>): BegunAttempt {
  return saveAttempt(repo, { ...currentAttempt(repo, attempt), ...change } as BegunAttempt);
}

export function isUnanswered(attempt: LocalAttempt): boolean {
  return attempt.phase === "open" && attempt.unanswered === true;
}

/** Whether its holder died midway. The record is read again, since a holder that has just succeeded is dead too. */
export function wasCutShort(
  repo: Repository,
  attempt: LocalAttempt,
  isMidway: (now: LocalAttempt) => unknown,
): boolean {
  if (!isMidway(attempt) || isRunning(attempt.holder)) return false;
  const now = readAttempt(repo, attempt.run, attempt.handoff);
  return Boolean(now && isMidway(now) && now.holder.pid === attempt.holder.pid);
}

export function forgetAttempt(repo: Repository, { run, handoff }: LocalAttempt): void {
  rmSync(attemptPath(repo, run, handoff), { force: true });
}

export function localRuns(repo: Repository): string[] {
  return namesIn(localPath(repo, "runs"));
}

export function localAttempts(repo: Repository, run: string): LocalAttempt[] {
  return namesIn(localPath(repo, "runs", run, "attempts"))
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readAttempt(repo, run, name.slice(0, -".json".length)) ?? []);
}

/** The attempt whose worktree this is. While that is being set up, its commands act for the attempt already. */
export function attemptIn(repo: Repository): BegunAttempt | undefined {
  const [run, handoff] = readIfPresent(join(repo.gitDir, ATTEMPT_MARKER))?.trim().split(" ") ?? [];
  const attempt = run && handoff ? readAttempt(repo, run, handoff) : undefined;
  if (!attempt?.commit) return undefined;
  // After a move, the checkout is taken to be the repository's main one.
  const checkout = existsSync(attempt.checkout) ? attempt.checkout : dirname(repo.commonDir);
  return hasBegun(attempt) ? { ...attempt, checkout } : { ...attempt, checkout, phase: "open", commit: attempt.commit };
}
