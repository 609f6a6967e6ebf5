import { existsSync } from "node:fs";
import { join } from "node:path";
import { logPath } from "../clone/command-output.ts";
import type { Team } from "../clone/team.ts";
import { treeOf } from "../git/commits.ts";
import { runGit } from "../git/process.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { ObjectWriter } from "../git/writer.ts";
import { projectOfRun } from "../history/project-of-run.ts";
import { loadRun } from "../history/snapshot.ts";
import { worktreeFolder } from "../project/worktree-folder.ts";
import type { AttemptId } from "../protocol/paths.ts";
import { passedBefore, rememberPassed } from "./check-memory.ts";
import { type Site, transcriptOf } from "./commands.ts";
import { discardWorktree } from "./discard.ts";
import { furnish, openWorktree } from "./furnish.ts";
import { keepCargoBuilds } from "./pool/cargo-builds.ts";
import type { Holder } from "./pool/folder.ts";
import { lookAtNextSpare } from "./pool/spares.ts";
import { type CheckRun, runChecks } from "./run-checks.ts";

export type { CheckRun };

export const SCRATCH_SUFFIX = ".scratch";

/** Lends a new worktree of a commit at a path. The caller holds a lock on that path. */
export async function inWorktreeAt<Value>(
  team: Team,
  { path, commit, run, holder }: { path: string; commit: string; run?: string; holder?: Holder },
  use: (worktree: Worktree) => Promise<Value>,
): Promise<Value> {
  if (existsSync(path)) await discardWorktree(team, path);
  try {
    return await use((await openWorktree(team, { path, commit, holder }, run)).worktree);
  } finally {
    await discardWorktree(team, path, holder);
  }
}

/** The same for work on a run, with nothing installed and nothing that an agent has had. The caller holds a lock on `id`. */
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
  return inWorktreeAt(team, { path, commit, run, holder: "checks" }, (worktree) =>
    use({ team, project, worktree, log }),
  );
}

/**
 * Runs checks on any commit, in a new worktree that is installed and set up for it, unless they have passed on its
 * files before. A caller that gives its own `check` wants to see them run.
 */
export async function checkCommit(
  team: Team,
  run: string,
  commit: string,
  commands: readonly string[],
  id: AttemptId,
  check?: typeof runChecks,
): Promise<CheckRun> {
  if (check) return checkAnew(team, run, commit, commands, id, check);
  const tree = await treeOf(team.repo.objects, commit);
  const outcomes = await passedBefore(team, run, tree, commands);
  if (outcomes) return { outcomes, failures: "", remembered: true };
  const checked = await checkAnew(team, run, commit, commands, id, runChecks);
  await rememberPassed(team, run, tree, checked.outcomes);
  return checked;
}

async function checkAnew(
  team: Team,
  run: string,
  commit: string,
  commands: readonly string[],
  id: AttemptId,
  check: typeof runChecks,
): Promise<CheckRun> {
  lookAtNextSpare(await projectOfRun(team, run), "checks");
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
    if (!checked.failures) await keepCargoBuilds(site);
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
