// Trying the project on its base before a builder is paid, and going on when it fails there.
import type { Team } from "../../clone/team.ts";
import { say } from "../../messages/catalogue.ts";
import { tryBase } from "../../worktrees/trial.ts";
import type { Request } from "./goal.ts";
import type { CheckChoices } from "./plan-checks.ts";

/** `fix`: the work must make them pass. `skip`: the run does without them. */
export type FailingChecks = "fix" | "skip";

/** What fails on the base, before any work. */
export interface FailingBase {
  step: "install" | "checks";
  /** The project's checks that failed, or could not be run. */
  checks: string[];
  /** The commands, each with the end of its output. */
  output: string;
  log: string;
}

export interface Trial {
  /** Undefined if all is well. */
  outcome: Promise<FailingBase | undefined>;
  /** Ends it, if it still runs, and waits until its worktree is gone. */
  stop(): Promise<void>;
}

/** A failure is tried again unless the person has already answered it: they may have mended their machine. */
export function startTrial(team: Team, request: Request, isAnswered: boolean, tell?: (text: string) => void): Trial {
  const stopper = new AbortController();
  const signal = AbortSignal.any([stopper.signal, ...(team.signal ? [team.signal] : [])]);
  const outcome = tryBase({ ...team, signal }, request.project, { retryFailed: !isAnswered }).then((trial) => {
    if (trial.ok) return void (trial.checks.length > 0 && tell?.(say("base.passes")));
    const passed = trial.outcomes.flatMap(({ command, exit }) => (exit === 0 ? command : []));
    const checks = trial.checks.filter((command) => !passed.includes(command));
    return { step: trial.failed ?? "checks", checks, output: trial.failures, log: trial.log };
  });
  // Its failure is reported where the outcome is awaited, which may be much later or never.
  const ended = outcome.catch(() => {});
  return {
    outcome,
    async stop() {
      stopper.abort();
      await ended;
    },
  };
}

export function checksAfter({ checks }: FailingBase, choice: FailingChecks): Pick<CheckChoices, "toFix" | "skipped"> {
  return choice === "fix" ? { toFix: checks } : { skipped: checks };
}
