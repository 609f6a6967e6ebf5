import { briefProblems, briefText, briefValues } from "./brevity.ts";
import { type ErrorCode, type Errors, explain, type PhraseArguments, say, type Values } from "./catalogue.ts";
import type { Problem, ProblemCode } from "./problem.ts";
import { pathAndLine } from "./text-layout.ts";

export type { Problem, ProblemCode };

export interface ErrorReport {
  code: ErrorCode;
  summary: string;
  action: string;
  detail: string;
  problems?: Problem[];
}

interface Extras {
  problems?: Problem[];
  detail?: string;
  cause?: unknown;
}

/** Every failure that `team` expects: a stable code, what happened, and a next step. */
export class TeamError<Code extends ErrorCode = ErrorCode> extends Error {
  override readonly name = "TeamError";
  readonly code: Code;
  readonly action: string;
  readonly detail: string;
  /** Few enough to show. */
  readonly problems: Problem[];
  /** With those that `problems` only counts. */
  readonly allProblems: Problem[];

  constructor(code: Code, values: Values<Errors[Code][number]>, { problems = [], detail, cause }: Extras = {}) {
    super(explain(code, briefValues(values)).summary, { cause });
    this.code = code;
    // A command that is to be pasted needs its lists whole.
    this.action = explain(code, values).action;
    this.allProblems = problems;
    this.problems = briefProblems(problems);
    this.detail = [
      ...this.problems.map(describeProblem),
      detail && briefText(detail),
      cause instanceof Error && cause.message,
    ]
      .filter(Boolean)
      .join("\n");
  }

  toJSON(): ErrorReport {
    const { code, message: summary, action, detail, problems } = this;
    return { code, summary, action, detail, ...(problems.length > 0 && { problems }) };
  }
}

export function problem<Code extends ProblemCode>(code: Code, ...values: PhraseArguments<Code>): Problem {
  const [given] = values as [{ path?: unknown }?];
  const summary = say(code, ...([given && briefValues(given)] as PhraseArguments<Code>));
  return { code, summary, ...(typeof given?.path === "string" && { path: given.path }) };
}

export function describeProblem({ file, line, summary }: Problem): string {
  return file ? `${pathAndLine(file, line)}: ${summary}` : summary;
}

/** Takes our own codes and the system's, such as ENOENT. A misspelt code of ours fails the type check. */
export function hasCode(error: unknown, ...codes: (ErrorCode | SystemCode)[]): boolean {
  return error instanceof Error && "code" in error && codes.some((code) => code === error.code);
}

type SystemCode = keyof typeof import("node:os").constants.errno;

/** An error that lists what is wrong in a file. */
export function isFileFault(error: unknown): error is TeamError {
  return error instanceof TeamError && error.problems.length > 0;
}

/** Names a full disk and missing rights; any other failure stays as it is. */
export function fileFailure(cause: unknown): unknown {
  if (hasCode(cause, "ENOSPC", "EDQUOT")) return new TeamError("DISK_FULL", {}, { cause });
  return hasCode(cause, "EACCES", "EPERM", "EROFS") ? new TeamError("NOT_WRITABLE", {}, { cause }) : cause;
}

/** Gives any failure a code and a next step. */
export function asTeamError(cause: unknown): TeamError {
  const known = fileFailure(cause);
  if (known instanceof TeamError) return known;
  return new TeamError("UNEXPECTED", {}, { detail: cause instanceof Error ? cause.stack : String(cause) });
}
