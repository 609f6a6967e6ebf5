import type { BegunAttempt } from "../../clone/attempts.ts";
import { amendAttempt, currentAttempt } from "../../clone/attempts.ts";
import { logPath } from "../../clone/command-output.ts";
import type { Team } from "../../clone/team.ts";
import type { CheckOutcome, HandoffEvent } from "../../generated/types.ts";
import { describeChanges, pinsAt } from "../../git/changes.ts";
import { resolveCommit, treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { stageAll } from "../../git/staging.ts";
import { type Difference, diffTrees, editTree, fileAt, sameEntry } from "../../git/trees.ts";
import type { Worktree } from "../../git/worktree-index.ts";
import { isSparse } from "../../git/worktree-index.ts";
import { requireWorktree } from "../../git/worktrees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { workflowProblems } from "../../history/workflow-problems.ts";
import { type Problem, problem, TeamError } from "../../messages/errors.ts";
import { checkProblems, handoffProblems } from "../../protocol/attempts.ts";
import { type Task, taskOf } from "../../protocol/graph.ts";
import { resultPath } from "../../protocol/paths.ts";
import { pathProblem, sharedPaths } from "../../protocol/scope.ts";
import type { CheckRun } from "../../worktrees/checks.ts";
import { checkCommit, runChecks } from "../../worktrees/checks.ts";
import { projectPreCommit, runPreCommit } from "../../worktrees/project-hooks.ts";
import { editsFrom, readWork, type Work, withLitter } from "../../worktrees/work.ts";
import type { Submission } from "./submission.ts";

export interface Inspected {
  /** As the attempt left it. */
  own: Work;
  /** To be handed off: shared files are merged with the tip's. */
  differences: Difference[];
  checks: CheckOutcome[];
}

/** Where an attempt's work is, if it is not to be read from its worktree. */
interface WorkSource {
  from?: string;
  /** Work that the project's hooks have seen already. */
  hooked?: Work;
  /** The checks have run once, and rewrote some of its files. */
  isRewritten?: boolean;
}

/** Runs the project's hooks, the rules and the checks on an attempt's work. Throws a refusal with every problem. */
export async function inspect(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  given: BegunAttempt,
  submission: Submission,
  { from, hooked, isRewritten }: WorkSource = {},
): Promise<Inspected> {
  const { result, problems: malformed } = submission;
  const { run, state } = snapshot;
  const task = taskOf(run, given.task);
  const attempt = withoutAllowedLitter(team, snapshot, currentAttempt(team.repo, given));
  const worktree = attempt.worktree && !from ? requireWorktree(team.repo, attempt.worktree) : undefined;
  const { work: own, hookOutput } =
    worktree && !hooked
      ? await workAfterHooks(team, writer, attempt, worktree)
      : { work: hooked ?? (await workFrom(team, writer, snapshot, attempt, from)) };
  const work = run.header.shared
    ? await (await import("./merge-shared.ts")).mergeSharedFiles(team, writer, snapshot, attempt, own)
    : own;
  const { overtaken, ...observed } = await observeWork(writer, snapshot, task, work.differences);
  const problems: Problem[] = [...malformed];
  if (hookOutput !== undefined) problems.push(problem("HOOK_FAILED"));
  if (work.failure) problems.push(problem("CANNOT_STAGE"));
  problems.push(...handoffProblems(run, state, task, { result, ...observed }, overtaken));
  if (malformed.length === 0) {
    problems.push(...(await workflowProblems(team.repo.objects, { ...observed, run, state, task, result })));
  }

  // A review that asks for rework need not have green checks; they may be why it asks.
  const commands =
    result.verdict === "rework" || problems.some(({ code }) => code === "PIN_CHANGED") ? [] : task.checks;
  const checking = {
    task,
    work,
    commands,
    worktree: work === own && worktree && !isSparse(worktree) ? worktree : undefined,
  };
  const { outcomes, failures, rewritten = [] } = await checkWork(team, writer, snapshot, attempt, checking);
  problems.push(...checkProblems(commands, outcomes));
  if (problems.length === 0 && rewritten.length > 0) {
    // They passed on other bytes than were read, so those are read and checked in turn.
    const again = (work?: Work): Promise<Inspected> =>
      inspect(team, writer, snapshot, attempt, submission, { from, hooked: work, isRewritten: true });
    if (isRewritten) problems.push(problem("CHECK_REWRITES", { paths: rewritten.map(({ path }) => path) }));
    else if (checking.worktree) return again();
    else return { ...(await again(await withRewrites(writer, own, rewritten))), own };
  }
  if (problems.length === 0) return { own, differences: work.differences, checks: outcomes };
  const detail = [hookOutput, work.failure, failures].filter(Boolean).join("\n");
  throw new TeamError("HANDOFF_REFUSED", { task: task.id, run: state.run }, { problems, detail });
}

/** A formatter may rewrite files, so the work is read again after the hook. */
async function workAfterHooks(
  team: Team,
  writer: ObjectWriter,
  attempt: BegunAttempt,
  worktree: Worktree,
): Promise<{ work: Work; hookOutput?: string }> {
  const work = await readWork(writer, attempt, worktree);
  const hook = work.differences.length > 0 && projectPreCommit(team, writer);
  if (!hook) return { work };
  const log = logPath(team.repo, attempt.run, attempt);
  const { code, tail } = await runPreCommit(team, await projectOfRun(team, attempt.run), worktree, {
    hook,
    base: attempt.commit,
    tree: work.tree,
    log,
  });
  return { work: await readWork(writer, attempt, worktree), hookOutput: code === 0 ? undefined : tail };
}

/** What a commit changes since it left the run's branch; with no commit, nothing. */
async function workFrom(
  { repo }: Team,
  writer: ObjectWriter,
  { run }: Snapshot,
  attempt: BegunAttempt,
  from?: string,
): Promise<Work> {
  const claimed = await treeOf(repo.objects, attempt.commit);
  if (!from) return { tree: claimed, differences: [] };
  const commit = await resolveCommit(repo, from);
  const fork = commit && (await git(repo, ["merge-base", commit, attempt.commit], { accept: [1] }));
  if (!commit || !fork) throw new TeamError("UNKNOWN_REVISION", { revision: from });
  const all = await diffTrees(repo.objects, await treeOf(repo.objects, fork), await treeOf(repo.objects, commit));
  const differences = all.filter(({ path }) => path !== resultPath(run.header, attempt));
  return { tree: await editTree(writer, claimed, editsFrom(differences)), differences };
}

/** Work with the changes that checks made to a copy of it. */
async function withRewrites(writer: ObjectWriter, work: Work, rewritten: Difference[]): Promise<Work> {
  const differences = new Map(work.differences.map((difference) => [difference.path, difference]));
  for (const each of rewritten)
    differences.set(each.path, { ...(differences.get(each.path) ?? each), after: each.after });
  return { tree: await editTree(writer, work.tree, editsFrom(rewritten)), differences: [...differences.values()] };
}

interface Checking {
  task: Task;
  work: Work;
  worktree?: Worktree;
  commands: string[];
}

async function checkWork(
  team: Team,
  writer: ObjectWriter,
  { run, state }: Snapshot,
  attempt: BegunAttempt,
  { task, work, worktree, commands }: Checking,
): Promise<CheckRun & { rewritten?: Difference[] }> {
  if (commands.length === 0) return { outcomes: [], failures: "" };
  const isInScope = (path: string): boolean => !pathProblem(run, state, task, path);
  const isRewrite = ({ path, before }: Difference): boolean => before !== undefined && isInScope(path);
  let rewritten: Difference[] = [];
  if (!worktree) {
    const commit = await writer.commit({
      tree: work.tree,
      parents: [attempt.commit],
      message: "chore(team): check\n",
      sign: false,
    });
    const checked = await checkCommit(team, state.run, commit, commands, attempt, async (...args) => {
      const scratch = args[2];
      const before = await stageAll(scratch);
      const outcome = await runChecks(...args);
      const touched = await diffTrees(writer.objects, before.tree, (await stageAll(scratch)).tree);
      // A shared file is merged or rebuilt anew each time, so a rewrite of it would not hold.
      const isOwn = (path: string): boolean => !sharedPaths(run.header).includes(path);
      for (const difference of touched.filter((each) => isRewrite(each) && isOwn(each.path))) {
        const held = await fileAt(writer.objects, work.tree, difference.path);
        if (sameEntry(held, difference.before)) rewritten.push(difference);
      }
      return outcome;
    });
    return { ...checked, rewritten };
  }
  const log = logPath(team.repo, state.run, attempt);
  const checked = await runChecks(team, await projectOfRun(team, attempt.run), worktree, commands, log).finally(
    async () => {
      const touched = await diffTrees(writer.objects, work.tree, (await readWork(writer, attempt, worktree)).tree);
      // A file that the agent changed stays its work, whatever a check then does to it.
      const own = new Set(work.differences.map(({ path }) => path));
      const left = touched.filter(({ path }) => !own.has(path) && !isInScope(path));
      if (left.length > 0) amendAttempt(team.repo, attempt, { litter: withLitter(attempt, "check", left) });
      rewritten = touched.filter(isRewrite);
    },
  );
  return { ...checked, rewritten };
}

export interface Observed extends Pick<HandoffEvent, "changes" | "outputs"> {
  /** The tip with the differences applied. */
  tree: string;
  differences: Difference[];
  /** Paths that the tip no longer holds as the attempt found them. */
  overtaken: string[];
}

/** An attempt's differences laid on the tip as it is now, and what the rules need to know of them. */
export async function observeWork(
  writer: ObjectWriter,
  { tree: tip }: Snapshot,
  task: Task,
  own: readonly Difference[],
): Promise<Observed> {
  const { objects } = writer;
  const differences: Difference[] = [];
  const overtaken: string[] = [];
  for (const difference of own) {
    const before = await fileAt(objects, tip, difference.path);
    if (sameEntry(before, difference.after)) continue;
    if (!sameEntry(before, difference.before)) overtaken.push(difference.path);
    differences.push({ ...difference, before });
  }
  const tree = differences.length > 0 ? await editTree(writer, tip, editsFrom(differences)) : tip;
  const [changes, outputs] = await Promise.all([
    describeChanges(objects, tree, differences),
    pinsAt(objects, tree, task.outputs),
  ]);
  return { tree, differences, overtaken, changes, outputs };
}

/** What a check left outside the scope is work once a person has allowed it. */
function withoutAllowedLitter({ repo }: Team, { run, state }: Snapshot, attempt: BegunAttempt): BegunAttempt {
  const task = taskOf(run, attempt.task);
  const litter = attempt.litter?.filter(([path, , by]) => by === "setup" || pathProblem(run, state, task, path));
  return litter?.length === attempt.litter?.length ? attempt : amendAttempt(repo, attempt, { litter });
}
