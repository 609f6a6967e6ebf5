import { existsSync } from "node:fs";
import { join } from "node:path";
import { logPath } from "../clone/command-output.ts";
import type { Team } from "../clone/team.ts";
import type { CheckOutcome } from "../generated/types.ts";
import { runGit } from "../git/process.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { ObjectWriter } from "../git/writer.ts";
import { projectOfRun } from "../history/project-of-run.ts";
import { loadRun } from "../history/snapshot.ts";
import type { Project } from "../project/config.ts";
import { worktreeFolder } from "../project/worktree-folder.ts";
import type { AttemptId } from "../protocol/paths.ts";
import { runProjectCommand, type Site, transcriptOf } from "./commands.ts";
import { discardWorktree } from "./discard.ts";
import { furnish, openWorktree } from "./furnish.ts";
import { withSecondTryAlone } from "./turns.ts";

export { runProjectCommand };

export const SCRATCH_SUFFIX = ".scratch";

export interface CheckRun {
  outcomes: CheckOutcome[];
  /** Each failed command with the end of its output, where paths start at the project's root. */
  failures: string;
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

/** Lends a new worktree of a commit at a path, which no agent has touched. The caller holds a lock on that path. */
export async function inWorktreeAt<Value>(
  team: Team,
  { path, commit, run }: { path: string; commit: string; run?: string },
  use: (worktree: Worktree) => Promise<Value>,
): Promise<Value> {
  if (existsSync(path)) await discardWorktree(team, path);
  try {
    return await use((await openWorktree(team, { path, commit }, run)).worktree);
  } finally {
    await discardWorktree(team, path);
  }
}

/** The same for work on a run, with nothing installed. The caller holds a lock on `id`. */
export async function inScratchWorktree<Value>(
  team: Team,
  run: string,
  commit: string,
  id: AttemptId,
  use: (site: Site) => Promise<Value>,
): Promise<Value> {
  const project = await projectOfRun(team, run);
  const path = join(worktreeFolder(project), run, `${id.task}${SCRATCH_SUFFIX}`);
  const log = logPath(team.repo, run, id);
  return inWorktreeAt(team, { path, commit, run }, (worktree) => use({ team, project, worktree, log }));
}

/** Runs checks on any commit, in a new worktree that is installed and set up for it. */
export function checkCommit(
  team: Team,
  run: string,
  commit: string,
  commands: readonly string[],
  id: AttemptId,
  check: typeof runChecks = runChecks,
): Promise<CheckRun> {
  return inScratchWorktree(team, run, commit, id, async (site) => {
    const { project, worktree, log } = site;
    const { failure } = await furnish(site, await ObjectWriter.open(team.repo));
    // The work itself may have broken the install, as with a bad lock file. No check can pass then.
    if (failure && !(failure.inputs && (await isAsAtStart(team, run, commit, failure.inputs)))) {
      return {
        failures: transcriptOf(failure),
        outcomes: commands.map((command) => ({ command, exit: failure.exit, ms: 0 })),
      };
    }
    const checked = await check(team, project, worktree, commands, log);
    return failure && checked.failures
      ? { ...checked, failures: `${transcriptOf(failure)}\n${checked.failures}` }
      : checked;
  });
}

async function isAsAtStart(team: Team, run: string, commit: string, paths: readonly string[]): Promise<boolean> {
  const { base } = (await loadRun(team, run)).run.header;
  const compare = ["--literal-pathspecs", "diff-tree", "-r", "--quiet", base.commit, commit, "--", ...paths];
  return paths.length > 0 && (await runGit(team.repo, compare, { accept: [1] })).code === 0;
}
