import type { ActivityKind } from "../../clone/activity-feed.ts";
import type { Usage } from "../../generated/types.ts";
import type { Place } from "../../git/process.ts";
import { forTheRecord, say } from "../../messages/catalogue.ts";
import type { TeamError } from "../../messages/errors.ts";
import type { Outline } from "../../project/validation.ts";
import type { Environment, ProgramExit, ProgramOptions } from "../../system/program.ts";
import type { Inbox } from "../conversation/inbox.ts";
import type { Desk } from "../tools/tool.ts";
import type { Access, Sandbox } from "./access.ts";

/** One turn of an agent. */
export interface Job {
  prompt: string;
  access: Access;
  /** Our tools, for an agent that works on a task. */
  desk?: Desk;
  /** Folders outside the worktree that its commands may write, such as a compiler's cache. */
  caches?: string[];
  /** The form of its answer. */
  schema: Outline;
  model?: string;
  /** The session to go on with. */
  session?: string;
  /** What this turn may cost, in US dollars. */
  allowance?: number;
  /** To be passed on to `runProgram` or `runShell`. Files that the host needs go beside its log. */
  program: ProgramOptions & { log: string };
  /** What a person says during the turn. Words that the host does not take get a turn of their own. */
  inbox: Inbox;
  /** Adds to the activity feed. */
  report(kind: ActivityKind, text: string): void;
  /** To be called as soon as the host names its session. */
  onSession(id: string): void;
}

/** What stays the same from turn to turn. */
export type Work = Omit<Job, "prompt" | "inbox" | "report" | "onSession">;

export interface HostOutcome {
  /** Why the agent did not get to the end, in the host's own words. */
  failure?: string;
  /**
   * `transient`: another try may work. `budget`: the turn's allowance is used up. `timeout`: so is its time.
   * `sandbox`: the host would not start in its sandbox. `session`: it cannot go on with that session.
   */
  cause?: "transient" | "budget" | "timeout" | "sandbox" | "session";
  /** When the usage limit that ended the turn is lifted, in milliseconds since 1970. */
  resetsAt?: number;
  /** As the host gave it, not yet validated. */
  answer?: unknown;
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
  /** It passes a job's `desk` on to its agent. */
  servesTools?: boolean;
  run(job: Job): Promise<HostOutcome>;
  /** Only on a host that can confine commands: what its sandbox allows, or why it cannot start here. */
  findSandbox?(place: Place): Promise<Sandbox | TeamError>;
  /** Asks no model. It says nothing where the host cannot tell. */
  loginProblem?(place: Place): Promise<TeamError | undefined>;
  /** Only on a host whose sessions can be resumed. */
  findSession?(id: string, env: Environment): StoredSession | undefined;
}

/** A host that needs no settings. Its file holds all that `team` knows of it. */
export interface HostKind {
  /** `name` is what the project calls it, and `file` is its program. */
  open(name: string, file: string): Host;
  /** Default: the host's name. */
  program?: string;
  /** What it sets for the commands that it runs. Inherited, these tell a host that it is nested in another. */
  nestingVariables: string[];
  /** Names of models that no other host knows. */
  ownModels?: RegExp;
}

/** The outcome of a program that gave no account of how it ended. */
export function exitOutcome({ code, tail, stopped }: ProgramExit): HostOutcome {
  if (stopped === "timeout") return { failure: tail, cause: "timeout" };
  return code === 0 ? {} : { failure: `${forTheRecord("recorded.exited", { code: String(code) })}\n${tail}`.trim() };
}

/** Whether another try may work, by the HTTP status or, without one, by the words of the failure. */
export function isTransient(status: number | null | undefined, failure = ""): boolean {
  if (status) return status >= 500 || status === 408 || status === 429;
  return /\b(408|429|50[0234]|529)\b|connect|timed? ?out|overloaded|high demand|at capacity|rate limit/i.test(failure);
}

/** Why a call that no rule allows must not be made. A person who is there may allow it. */
export async function objectionToUnlisted(
  desk: Desk | undefined,
  call: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  return desk ? desk.objectionToCall(call, signal) : say("agent.denied");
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
