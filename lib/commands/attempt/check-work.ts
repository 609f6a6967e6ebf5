// Runs a task's checks on the very files that would be handed off, and sees what they did to those files.

import { currentAttempt } from "../../clone/attempts.ts";
import { logPath } from "../../clone/command-output.ts";
import { stageAll } from "../../git/staging.ts";
import { type Difference, diffTrees, fileAt, sameEntry } from "../../git/trees.ts";
import type { Worktree } from "../../git/worktree-index.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import { sharedPaths } from "../../protocol/scope.ts";
import { type CheckRun, runChecks } from "../../worktrees/run-checks.ts";
import { readWork, type Work } from "../../worktrees/work.ts";
import type { HandoffContext } from "./context.ts";
import { asToolTime, isInScope, noteCheckLitter } from "./litter.ts";

export interface Checked extends CheckRun {
  /** The files in scope that the checks changed, as a formatter does. */
  rewritten: Difference[];
}

export const UNCHECKED: Checked = { outcomes: [], failures: "", rewritten: [] };

function isRewrite(context: HandoffContext, { path, before }: Difference): boolean {
  return before !== undefined && isInScope(context, path);
}

/** For work that its worktree holds exactly. */
export async function checkInPlace(context: HandoffContext, work: Work, worktree: Worktree): Promise<Checked> {
  const { team, writer, task, attempt } = context;
  const project = await projectOfRun(team, attempt.run);
  const own = new Set(work.differences.map(({ path }) => path));
  let touched: Difference[] = [];
  const noteTouched = async (): Promise<void> => {
    const { tree } = await readWork(writer, currentAttempt(team.repo, attempt), worktree);
    touched = await diffTrees(writer.objects, work.tree, tree);
    // A file that the agent changed, or that its task must deliver, is work whatever a check does to it.
    const isWork = (each: Difference): boolean =>
      own.has(each.path) || task.outputs.includes(each.path) || isRewrite(context, each);
    noteCheckLitter(
      context,
      touched.filter((each) => !isWork(each)),
    );
  };
  const log = logPath(team.repo, attempt.run, attempt);
  const checked = await asToolTime(context, () => runChecks(team, project, worktree, task.checks, log)).finally(
    noteTouched,
  );
  return { ...checked, rewritten: touched.filter((each) => isRewrite(context, each)) };
}

/** For work that no worktree holds whole: merged with other tasks' changes, isolated, or given as a commit. */
export async function checkInScratch(context: HandoffContext, work: Work): Promise<Checked> {
  const { team, writer, snapshot, task, attempt } = context;
  const commit = await writer.commit({
    tree: work.tree,
    parents: [attempt.commit],
    message: "chore(team): check\n",
    sign: false,
  });
  const { checkCommit } = await import("../../worktrees/checks.ts");
  let touched: Difference[] = [];
  const checked = await checkCommit(team, attempt.run, commit, task.checks, attempt, async (...args) => {
    const scratch = args[2];
    const before = await stageAll(scratch);
    const outcome = await runChecks(...args);
    touched = await diffTrees(writer.objects, before.tree, (await stageAll(scratch)).tree);
    return outcome;
  });
  const shared = sharedPaths(snapshot.run.header);
  const rewritten: Difference[] = [];
  // A shared file is merged or rebuilt anew each time, so a rewrite of it would not hold.
  for (const each of touched.filter((each) => isRewrite(context, each) && !shared.includes(each.path))) {
    if (sameEntry(await fileAt(writer.objects, work.tree, each.path), each.before)) rewritten.push(each);
  }
  return { ...checked, rewritten };
}
