import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { BegunAttempt, ClaimingAttempt } from "../clone/attempts.ts";
import { ATTEMPT_MARKER, amendAttempt, hasBegun, localAttempts, saveAttempt } from "../clone/attempts.ts";
import { logPath } from "../clone/command-output.ts";
import type { Team } from "../clone/team.ts";
import { treeOf } from "../git/commits.ts";
import type { Repository } from "../git/repository.ts";
import { restorePaths } from "../git/staging.ts";
import { editTree } from "../git/trees.ts";
import type { Worktree } from "../git/worktree-index.ts";
import type { ObjectWriter } from "../git/writer.ts";
import { projectOfRun } from "../history/project-of-run.ts";
import type { Snapshot } from "../history/snapshot.ts";
import { TeamError } from "../messages/errors.ts";
import { worktreeFolder } from "../project/worktree-folder.ts";
import { type Task, taskOf } from "../protocol/graph.ts";
import { isIsolated } from "../protocol/isolation.ts";
import type { AttemptId } from "../protocol/paths.ts";
import { resultPath, workRef } from "../protocol/paths.ts";
import { strandedTask } from "../protocol/resolvers.ts";
import { writablePatterns } from "../protocol/scope.ts";
import { recordOf } from "../protocol/state.ts";
import { discardWorktree } from "./discard.ts";
import { furnish, openWorktree, requireSetup } from "./furnish.ts";
import { stopIgnoring } from "./ignored-output.ts";
import { lookAtNextSpare } from "./pool/spares.ts";
import { preCommitFor, provideHooks } from "./project-hooks.ts";
import { reclaimDependencies } from "./reclaim.ts";
import type { SavedWork } from "./saved-work.ts";
import { savedWork, sortSavedWork } from "./saved-work.ts";
import { sparsePatterns, trimmedPatterns } from "./sparse.ts";
import { editsFrom, readWork, withLitter } from "./work.ts";

export interface PrepareOptions {
  /** Its agent has no way to run a command. */
  runsNothing?: boolean;
}

/** Makes an attempt's worktree at its claim and gets it ready. The caller stores the attempt that it returns. */
export async function prepareWorktree(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  claiming: ClaimingAttempt & { commit: string },
  { runsNothing }: PrepareOptions = {},
): Promise<BegunAttempt> {
  const { repo } = team;
  const { run, state } = snapshot;
  const task = taskOf(run, claiming.task);
  const project = await projectOfRun(team, state.run);
  const { commit } = claiming;
  const path = join(worktreeFolder(project), state.run, `${claiming.task}.${claiming.attempt}`);
  // Left by a claim that was cut short, before any agent was told of it.
  if (claiming.worktree === path && existsSync(path)) await discardWorktree(team, path);
  let attempt: BegunAttempt = { ...saveAttempt(repo, { ...claiming, worktree: path }), phase: "open" };
  const sparse = isIsolated(run, task) ? sparsePatterns(snapshot, task, attempt) : undefined;
  const trimmed = sparse ? undefined : trimmedPatterns(snapshot, task);
  const request = { path, commit, ref: workRef(state.run, attempt), sparse, trimmed };
  if (!claiming.dispatched) await reclaimDependencies(team, snapshot);
  if (!sparse && !runsNothing) lookAtNextSpare(project, "agents");
  const { worktree, copied } = await openWorktree(team, request, state.run, writer);
  writeFileSync(join(worktree.gitDir, ATTEMPT_MARKER), `${state.run} ${attempt.handoff}\n`);
  mkdirSync(dirname(join(path, resultPath(run.header, attempt))), { recursive: true });
  if (!sparse) {
    attempt = { ...attempt, copied };
    const log = logPath(repo, state.run, attempt);
    const hasStranded = await showStrandedWork(team, writer, snapshot, task, attempt, worktree);
    // The handoff's checks and the project's pre-commit hook need the dependencies, whatever the agent can do.
    const hasHook = async (): Promise<boolean> =>
      writablePatterns(state, task).length > 0 && (await preCommitFor(team, writer, attempt, path)).hooks.length > 0;
    const isOnlyRead = runsNothing && task.checks.length === 0 && !(await hasHook());
    const { ran, failure } = await furnish({ team, project, worktree, log }, writer, { isOnlyRead });
    requireSetup(failure, log);
    // The task may be the one that mends the install, so its agent starts all the same.
    if (failure) {
      const { command, exit, output } = failure;
      team.warn?.(new TeamError("NOT_INSTALLED", { command, exit, log }, { detail: output }));
    }
    const namesOutput = stopIgnoring(worktree, writablePatterns(state, task));
    if (ran || hasStranded || namesOutput) {
      const { differences, failure: setupFailure } = await readWork(writer, attempt, worktree);
      attempt = { ...attempt, setupFailure, litter: withLitter(attempt, "setup", differences) };
    }
  }
  // After the set-up, since installing packages lets husky and lefthook rewrite the hooks.
  await provideHooks(team, writer, worktree);
  if (recordOf(state, task.id).carryOver) await carryOver(team, writer, snapshot, attempt, worktree);
  return attempt;
}

/** Puts in a new worktree the edits that were saved before the attempt `next`, as far as they still apply. */
async function restoreSavedWork(
  repo: Repository,
  writer: ObjectWriter,
  snapshot: Snapshot,
  next: AttemptId,
  { commit, copied }: BegunAttempt,
  worktree: Worktree,
): Promise<(SavedWork & { isWhole: boolean }) | undefined> {
  const claimed = { ...snapshot, tip: commit, tree: await treeOf(repo.objects, commit) };
  const saved = await savedWork(repo, claimed, next);
  if (!saved) return undefined;
  const { applicable, left } = await sortSavedWork(repo, claimed, next.task, saved);
  const kept = applicable.filter(({ path }) => !copied?.includes(path));
  const paths = kept.map(({ path }) => path);
  if (kept.length > 0) await restorePaths(worktree, await editTree(writer, claimed.tree, editsFrom(kept)), paths);
  return { ...saved, isWhole: left.length === 0 && kept.length === applicable.length };
}

/** A resolver must see the failing work of the task that it advises. Returns whether there is any. */
async function showStrandedWork(
  { repo }: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  task: Task,
  attempt: BegunAttempt,
  worktree: Worktree,
): Promise<boolean> {
  const stranded = strandedTask(snapshot.run, task);
  if (!stranded) return false;
  const next = { task: stranded.id, attempt: recordOf(snapshot.state, stranded.id).attempt + 1 };
  return (await restoreSavedWork(repo, writer, snapshot, next, attempt, worktree)) !== undefined;
}

/** Brings back the interrupted attempt's edits. Its sheet names those that no longer apply. */
async function carryOver(
  { repo }: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  attempt: BegunAttempt,
  worktree: Worktree,
): Promise<void> {
  const saved = await restoreSavedWork(repo, writer, snapshot, attempt, attempt, worktree);
  if (!saved?.isWhole) return;
  for (const earlier of localAttempts(repo, attempt.run)
    .filter(hasBegun)
    .filter(({ task }) => task === attempt.task)) {
    const { carriedInto } = earlier;
    const from =
      earlier.attempt === saved.attempt ? saved.commit : carriedInto?.attempt === saved.attempt && carriedInto.from;
    if (from) amendAttempt(repo, earlier, { carriedInto: { attempt: attempt.attempt, from } });
  }
}
