// Trying the project on its base before a builder is paid, and going on when it fails there.
import { basename } from "node:path";
import type { Team } from "../../clone/team.ts";
import { gitFields } from "../../git/process.ts";
import { placeAt } from "../../git/repository.ts";
import { say } from "../../messages/catalogue.ts";
import { isToolOutput } from "../../project/environment/ecosystems.ts";
import { includedPaths } from "../../worktrees/copy-list.ts";
import { tryBase } from "../../worktrees/trial.ts";
import type { Request } from "./goal.ts";
import type { CheckChoices } from "./plan-checks.ts";

const LOCAL_SETTINGS = /^\.env(\.|$)|^local[._]|[._]local\./;
const MOST_NAMED = 10;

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
  /** Ignored files of the checkout that worktrees lack, and that may be the cause, such as `.env`. */
  uncopied: string[];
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
  const outcome = tryBase({ ...team, signal }, request.project, { retryFailed: !isAnswered }).then(async (trial) => {
    if (trial.ok) return void (trial.checks.length > 0 && tell?.(say("base.passes")));
    const passed = trial.outcomes.flatMap(({ command, exit }) => (exit === 0 ? command : []));
    const checks = trial.checks.filter((command) => !passed.includes(command));
    const { failed: step = "checks", failures: output, log } = trial;
    return { step, checks, output, log, uncopied: await uncopiedFiles(team, output) };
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

async function uncopiedFiles(team: Team, output: string): Promise<string[]> {
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const ignored = await gitFields(placeAt(team.repo, team.checkout), list);
  const copied = new Set(await includedPaths(team));
  // A name that ends in a slash is a whole folder, which mostly holds dependencies or build output.
  const files = ignored.filter((path) => !path.endsWith("/") && !copied.has(path) && !isToolOutput(path));
  const isNamed = (name: string): boolean => name.includes(".") && output.includes(name);
  return files.filter((path) => LOCAL_SETTINGS.test(basename(path)) || isNamed(basename(path))).slice(0, MOST_NAMED);
}

export function checksAfter({ checks }: FailingBase, choice: FailingChecks): Pick<CheckChoices, "toFix" | "skipped"> {
  return choice === "fix" ? { toFix: checks } : { skipped: checks };
}
