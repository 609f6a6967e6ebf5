import {
  type ErrorCode,
  type Errors,
  explain,
  type PhraseArguments,
  type PhraseKey,
  say,
  type Values,
} from "./catalogue.ts";

/** Problems are the phrases whose keys are written like error codes. */
export type ProblemCode = Extract<PhraseKey, Uppercase<string>>;

/** One of several things that are wrong at once. */
export interface Problem {
  code: ProblemCode;
  summary: string;
  file?: string;
  line?: number;
  /** Where in a document it lies, until that is turned into a line. */
  at?: (string | number)[];
}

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
  readonly problems: Problem[];

  constructor(code: Code, values: Values<Errors[Code][number]>, { problems = [], detail, cause }: Extras = {}) {
    const { summary, action } = explain(code, values);
    super(summary, { cause });
    this.code = code;
    this.action = action;
    this.problems = problems;
    this.detail = [...problems.map(describeProblem), detail, cause instanceof Error && cause.message]
      .filter(Boolean)
      .join("\n");
  }

  toJSON(): ErrorReport {
    const { code, message: summary, action, detail, problems } = this;
    return { code, summary, action, detail, ...(problems.length > 0 && { problems }) };
  }
}

export function problem<Code extends ProblemCode>(code: Code, ...values: PhraseArguments<Code>): Problem {
  return { code, summary: say(code, ...values) };
}

export function describeProblem({ file, line, summary }: Problem): string {
  return file ? `${file}${line ? `:${line}` : ""}: ${summary}` : summary;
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
