import { type ErrorReport, hasCode, type Problem, problem, TeamError } from "../messages/errors.ts";

/** Where a rule was broken. */
export interface Site {
  run: string;
  commit: string;
}

/** The first commit that breaks a rule. `rule` is the code of its first problem. */
export class Violation extends TeamError<"VERIFY_FAILED"> {
  readonly run: string;
  readonly commit: string;
  readonly rule: string;

  constructor({ run, commit }: Site, rule: string, extras: { problems?: Problem[]; detail?: string }) {
    super("VERIFY_FAILED", { run, commit: commit.slice(0, 12), rule }, extras);
    this.run = run;
    this.commit = commit;
    this.rule = rule;
  }

  override toJSON(): ErrorReport & Site & { rule: string } {
    return { ...super.toJSON(), run: this.run, commit: this.commit, rule: this.rule };
  }
}

export function violation(site: Site, first: Problem, ...others: Problem[]): Violation {
  return new Violation(site, first.code, { problems: [first, ...others] });
}

/** A refusal whose next step is more to the point than a look at the commit. */
export function refuseWithWayOn(site: Site, [first, ...others]: readonly Problem[], action: string): void {
  if (first) throw Object.assign(violation(site, first, ...others), { action });
}

export function refuse(site: Site, [first, ...others]: readonly Problem[]): void {
  if (first) throw violation(site, first, ...others);
}

/** Adds the offending commit to a refusal by the pure rules. */
export function underRules<Value>(site: Site, rules: () => Value): Value {
  try {
    return rules();
  } catch (error) {
    if (!(error instanceof TeamError)) throw error;
    refuse(site, error.problems);
    throw new Violation(site, error.code, { detail: error.message });
  }
}

/** A tree that git and the rules would read differently is the fault of the commit that brought it. */
export function blameMalformed(site: Site, error: unknown): unknown {
  return hasCode(error, "BAD_OBJECT")
    ? violation(site, problem("MALFORMED_TREE", { detail: (error as Error).message }))
    : error;
}
