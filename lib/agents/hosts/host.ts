import type { Usage } from "../../generated/types.ts";
import type { Outline } from "../../project/validation.ts";
import type { Environment, ProgramExit, ProgramOptions } from "../../system/program.ts";
import type { Access } from "./access.ts";

/** One turn of an agent. */
export interface Job {
  prompt: string;
  access: Access;
  /** The form of its answer. */
  schema: Outline;
  model?: string;
  /** The session to go on with. */
  session?: string;
  /** What this turn may cost, in US dollars. */
  allowance?: number;
  /** To be passed on to `runProgram` or `runShell`. Files that the host needs go beside its log. */
  program: ProgramOptions & { log: string };
}

export interface HostOutcome {
  /** Why the agent did not get to the end, in the host's own words. */
  failure?: string;
  /** A transient failure is worth another try; `budget` means that the turn's allowance is used up. */
  cause?: "transient" | "budget";
  /** As the host gave it, not yet validated. */
  answer?: unknown;
  session?: string;
  /** Of this turn alone. */
  usage?: Usage;
}

/** What a host has stored of a session. */
export interface StoredSession {
  /** Where it began. */
  folder?: string;
  /** The process that has it open. */
  openIn?: number;
}

/** Runs an agent in a worktree. */
export interface Host {
  name: string;
  /** It returns an answer. Otherwise the agent writes the file that `TEAM_RESULT` names. */
  answers: boolean;
  /** It takes another turn when its work is refused. */
  resubmits: boolean;
  /** It reports cost, and stops at an allowance. */
  priced?: boolean;
  run(job: Job): Promise<HostOutcome>;
  /** Only on a host whose sessions can be resumed. */
  findSession?(id: string, env: Environment): StoredSession | undefined;
}

/** The failure of a program that gave no account of it. */
export function exitFailure({ code, tail }: Pick<ProgramExit, "code" | "tail">): string | undefined {
  return code === 0 ? undefined : `It exited with ${code}.\n${tail}`.trim();
}

/** Hosts report a session's totals, and a turn is what it added to them. */
export function usageSince(before: Usage | undefined, after: Usage | undefined): Usage {
  return Object.fromEntries(
    Object.entries(after ?? {}).map(([key, total]) => [
      key,
      Number(Math.max(0, total - (before?.[key as keyof Usage] ?? 0)).toFixed(6)),
    ]),
  );
}
