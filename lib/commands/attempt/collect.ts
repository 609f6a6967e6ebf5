// The first step of a handoff: finding out what the attempt's work is.

import { currentAttempt } from "../../clone/attempts.ts";
import { logPath } from "../../clone/command-output.ts";
import type { IgnoredWork } from "../../clone/ignored-files.ts";
import { keepIgnored } from "../../clone/ignored-files.ts";
import { resolveCommit, treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { diffTrees, editTree } from "../../git/trees.ts";
import type { Worktree } from "../../git/worktree-index.ts";
import { requireWorktree } from "../../git/worktrees.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import { problem, TeamError } from "../../messages/errors.ts";
import { affectsInstall } from "../../project/dependency-files.ts";
import { resultPath } from "../../protocol/paths.ts";
import { hasRule } from "../../protocol/rules.ts";
import { runProjectPreCommit } from "../../worktrees/project-hooks.ts";
import { editsFrom, ignoredWork, readWork, type Work } from "../../worktrees/work.ts";
import type { Findings, HandoffContext } from "./context.ts";
import { adoptLitter, asToolTime } from "./litter.ts";

export interface CollectOptions {
  /** A commit that holds the work, in place of the worktree. */
  from?: string;
  /** Leaves out the project's pre-commit hook, as when git has just run it. */
  withoutHook?: boolean;
}

export interface Collected extends Findings {
  work: Work;
  /** Where it was read, if that was a worktree. */
  worktree?: Worktree;
  ignored?: IgnoredWork[];
}

export async function collect(context: HandoffContext, { from, withoutHook }: CollectOptions): Promise<Collected> {
  const { team, writer, snapshot, attempt } = context;
  if (from || !attempt.worktree) return { work: await workInCommit(context, from), problems: [] };
  const worktree = requireWorktree(team.repo, attempt.worktree);
  const read = (): Promise<Work> => readWork(writer, currentAttempt(team.repo, attempt), worktree);
  adoptLitter(context);
  const [written, ignored] = await Promise.all([
    read(),
    ignoredWork(snapshot, currentAttempt(team.repo, attempt), worktree),
  ]);
  keepIgnored(team.repo, attempt, worktree.cwd, ignored);
  // Installing may rewrite a lock file, and the hook may format files, so the work is read again after each.
  const install = await installChanged(context, worktree, written);
  const installed = install ? await read() : written;
  const hook = withoutHook || install?.problems.length ? undefined : await runHook(context, worktree, installed);
  const work = hook ? await read() : installed;
  const { problems = [], output } = hook ?? install ?? {};
  return { work, worktree, ignored, problems, output };
}

/** Installs what the attempt's manifests ask for now. Undefined if there was nothing to do. */
async function installChanged(context: HandoffContext, worktree: Worktree, work: Work): Promise<Findings | undefined> {
  const { team, attempt } = context;
  // Under earlier rules, the rewritten lock file would be refused as out of scope.
  if (!hasRule(context.snapshot.run.header, "lockFilesFollow")) return undefined;
  if (!work.differences.some(({ path }) => affectsInstall(path))) return undefined;
  const { installIfChanged } = await import("../../worktrees/install.ts");
  const project = await projectOfRun(team, attempt.run);
  const log = logPath(team.repo, attempt.run, attempt);
  const { ran, failure } = await asToolTime(context, () => installIfChanged(team, project, worktree, log));
  if (failure) return { problems: [problem("INSTALL_FAILED", failure)], output: failure.output };
  return ran ? { problems: [] } : undefined;
}

/** Runs the project's pre-commit hook on the attempt's whole change. Undefined if there was nothing to run. */
async function runHook(context: HandoffContext, worktree: Worktree, work: Work): Promise<Findings | undefined> {
  const { team, writer, attempt } = context;
  if (work.differences.length === 0) return undefined;
  const ran = await asToolTime(context, () => runProjectPreCommit(team, writer, attempt, worktree, work));
  return ran && (ran.code === 0 ? { problems: [] } : { problems: [problem("HOOK_FAILED")], output: ran.tail });
}

/** What a commit changes since it left the run's branch; with no commit, nothing. */
async function workInCommit(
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
