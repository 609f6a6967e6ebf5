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

/** Runs the task's checks on a tree, in a clean worktree, and lists all that they changed there. */
async function checkTree(
  { team, writer, task, attempt }: HandoffContext,
  tree: string,
  parent: string,
): Promise<{ checked: CheckRun; touched: Difference[] }> {
  const commit = await writer.commit({ tree, parents: [parent], message: "chore(team): check\n", sign: false });
  const { checkCommit } = await import("../../worktrees/checks.ts");
  let touched: Difference[] = [];
  const checked = await checkCommit(team, attempt.run, commit, task.checks, attempt, async (...args) => {
    const scratch = args[2];
    const before = await stageAll(scratch);
    const outcome = await runChecks(...args);
    touched = await diffTrees(writer.objects, before.tree, (await stageAll(scratch)).tree);
    return outcome;
  });
  return { checked, touched };
}

/** A command that asks git or names the task may mean the attempt's own worktree, and pass in another for nothing. */
const ABOUT_THE_ATTEMPT = /\bgit\b|\bTEAM_(TASK|ATTEMPT)\b|\.team-orchestrator/;

/**
 * For the run's tree with the work in it. A pass in a clean worktree spares the final checks. Undefined if the checks
 * fail there or write in the scope, since the agent must see either in its own worktree.
 */
export async function checkAsFinal(context: HandoffContext, tree: string): Promise<Checked | undefined> {
  const { team, snapshot, task, attempt } = context;
  if (task.checks.some((command) => ABOUT_THE_ATTEMPT.test(command))) return undefined;
  const { passedBefore, rememberPassed } = await import("../../worktrees/check-memory.ts");
  const outcomes = await passedBefore(team, attempt.run, tree, task.checks);
  if (outcomes) return { ...UNCHECKED, outcomes };
  const { checked, touched } = await checkTree(context, tree, snapshot.tip);
  if (checked.failures || touched.some(({ path }) => isInScope(context, path))) return undefined;
  await rememberPassed(team, attempt.run, tree, checked.outcomes);
  return { ...checked, rewritten: [] };
}

/** For work that no worktree holds whole: merged with other tasks' changes, isolated, or given as a commit. */
export async function checkInScratch(context: HandoffContext, work: Work): Promise<Checked> {
  const { writer, snapshot, attempt } = context;
  const { checked, touched } = await checkTree(context, work.tree, attempt.commit);
  const shared = sharedPaths(snapshot.run.header);
  const rewritten: Difference[] = [];
  // A shared file is merged or rebuilt anew each time, so a rewrite of it would not hold.
  for (const each of touched.filter((each) => isRewrite(context, each) && !shared.includes(each.path))) {
    if (sameEntry(await fileAt(writer.objects, work.tree, each.path), each.before)) rewritten.push(each);
  }
  return { ...checked, rewritten };
}
