// The first step of a handoff: finding out what the attempt's work is.

import { currentAttempt } from "../../clone/attempts.ts";
import { logPath } from "../../clone/command-output.ts";
import { resolveCommit, treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { diffTrees, editTree } from "../../git/trees.ts";
import type { Worktree } from "../../git/worktree-index.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import { problem, TeamError } from "../../messages/errors.ts";
import { resultPath } from "../../protocol/paths.ts";
import { projectPreCommit, runPreCommit } from "../../worktrees/project-hooks.ts";
import { editsFrom, readWork, type Work } from "../../worktrees/work.ts";
import type { Findings, HandoffContext } from "./context.ts";

export interface Collected extends Findings {
  work: Work;
  /** Where it was read, if that was a worktree. */
  worktree?: Worktree;
}

/** The work in a worktree. With `withHook`, as the project's pre-commit hook leaves it, which may format files. */
export async function collectFromWorktree(
  context: HandoffContext,
  worktree: Worktree,
  withHook: boolean,
): Promise<Collected> {
  const { team, writer } = context;
  const attempt = currentAttempt(team.repo, context.attempt);
  const work = await readWork(writer, attempt, worktree);
  const hook = withHook && work.differences.length > 0 && projectPreCommit(team, writer);
  if (!hook) return { work, problems: [] };
  const { code, tail } = await runPreCommit(team, await projectOfRun(team, attempt.run), worktree, {
    hook,
    base: attempt.commit,
    tree: work.tree,
    log: logPath(team.repo, attempt.run, attempt),
  });
  const hooked = await readWork(writer, attempt, worktree);
  return code === 0
    ? { work: hooked, problems: [] }
    : { work: hooked, problems: [problem("HOOK_FAILED")], output: tail };
}

/** What a commit changes since it left the run's branch; with no commit, nothing. */
export async function workInCommit(
  { team: { repo }, writer, snapshot, attempt }: HandoffContext,
  from?: string,
): Promise<Work> {
  const claimed = await treeOf(repo.objects, attempt.commit);
  if (!from) return { tree: claimed, differences: [] };
  const commit = await resolveCommit(repo, from);
  const fork = commit && (await git(repo, ["merge-base", commit, attempt.commit], { accept: [1] }));
  if (!commit || !fork) throw new TeamError("UNKNOWN_REVISION", { revision: from });
  const all = await diffTrees(repo.objects, await treeOf(repo.objects, fork), await treeOf(repo.objects, commit));
  const differences = all.filter(({ path }) => path !== resultPath(snapshot.run.header, attempt));
  return { tree: await editTree(writer, claimed, editsFrom(differences)), differences };
}
