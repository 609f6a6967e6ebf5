import type { Team } from "../clone/team.ts";
import type { CheckOutcome } from "../generated/types.ts";
import type { Worktree } from "../git/worktree-index.ts";
import type { Project } from "../project/config.ts";
import { runProjectCommand, transcriptOf } from "./commands.ts";
import { withSecondTryAlone } from "./turns.ts";

export interface CheckRun {
  outcomes: CheckOutcome[];
  /** Each failed command with the end of its output, where paths start at the project's root. */
  failures: string;
  /** They had passed on the same files before, and did not run again. */
  remembered?: boolean;
}

export async function runChecks(
  team: Team,
  project: Project,
  worktree: Worktree,
  commands: readonly string[],
  log: string,
): Promise<CheckRun> {
  const outcomes: CheckOutcome[] = [];
  const failures: string[] = [];
  for (const command of commands) {
    const check = () => runProjectCommand(team, project, worktree, command, log);
    const { code: exit, ms, tail: output } = await withSecondTryAlone(team, check);
    outcomes.push({ command, exit, ms });
    if (exit !== 0) failures.push(transcriptOf({ command, exit, output }));
  }
  return { outcomes, failures: failures.join("\n").replaceAll(`${worktree.cwd}/`, "") };
}
