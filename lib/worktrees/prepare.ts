import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { BegunAttempt, ClaimingAttempt } from "../clone/attempts.ts";
import { ATTEMPT_MARKER, amendAttempt, hasBegun, localAttempts, saveAttempt } from "../clone/attempts.ts";
import { logPath } from "../clone/command-output.ts";
import type { Team } from "../clone/team.ts";
import { treeOf } from "../git/commits.ts";
import { restorePaths } from "../git/staging.ts";
import { editTree } from "../git/trees.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { makeWorktreeAt, removeWorktree } from "../git/worktrees.ts";
import type { ObjectWriter } from "../git/writer.ts";
import { projectOfRun } from "../history/project-of-run.ts";
import type { Snapshot } from "../history/snapshot.ts";
import { worktreeFolder } from "../project/worktree-folder.ts";
import { isGlob } from "../protocol/globs.ts";
import { type Task, taskOf } from "../protocol/graph.ts";
import { resultPath, sheetPath, workRef } from "../protocol/paths.ts";
import { recordOf } from "../protocol/state.ts";
import { runSetup } from "./checks.ts";
import { copyIncluded } from "./copy-list.ts";
import { provideHooks } from "./project-hooks.ts";
import { savedWork, sortSavedWork } from "./saved-work.ts";
import { editsFrom, readWork, withLitter } from "./work.ts";

/** Makes an attempt's worktree at its claim and gets it ready. The caller stores the attempt that it returns. `reuse` is a worktree whose work was delivered. */
export async function prepareWorktree(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  claiming: ClaimingAttempt & { commit: string },
  reuse?: string,
): Promise<BegunAttempt> {
  const { repo } = team;
  const { run, state } = snapshot;
  const task = taskOf(run, claiming.task);
  const project = await projectOfRun(team, state.run);
  const { commit } = claiming;
  const path = join(worktreeFolder(project), state.run, `${claiming.task}.${claiming.attempt}`);
  // Left by a claim that was cut short, before any agent was told of it.
  if (claiming.worktree === path && existsSync(path)) await removeWorktree(repo, path);
  let attempt: BegunAttempt = { ...saveAttempt(repo, { ...claiming, worktree: path }), phase: "open" };
  const sparse = task.isolate ? sparsePatterns(snapshot, task, attempt) : undefined;
  const worktree = await makeWorktreeAt(repo, { path, commit, ref: workRef(state.run, attempt), sparse, reuse });
  writeFileSync(join(worktree.gitDir, ATTEMPT_MARKER), `${state.run} ${attempt.handoff}\n`);
  mkdirSync(dirname(join(path, resultPath(run.header, attempt))), { recursive: true });
  if (!sparse) attempt = { ...attempt, copied: await copyIncluded(team, worktree) };
  if (project.config.worktrees?.setup && !sparse) {
    await runSetup(team, project, worktree, logPath(repo, state.run, attempt));
    const { differences, failure } = await readWork(writer, attempt, worktree);
    attempt = { ...attempt, setupFailure: failure, litter: withLitter(attempt, "setup", differences) };
  }
  // After the set-up, since installing packages lets husky and lefthook rewrite the hooks.
  await provideHooks(team, writer, worktree);
  if (recordOf(state, task.id).carryOver) await carryOver(team, writer, snapshot, attempt, worktree);
  return attempt;
}

/** An isolated task sees its sheet, its pins and what it may write. */
function sparsePatterns({ run, state }: Snapshot, task: Task, attempt: BegunAttempt): string[] {
  const pinned = (recordOf(state, task.id).open?.pins ?? []).map(({ path }) => path);
  const literal = (path: string): string => `/${path.replace(/[\\[\]*? ]/g, "\\$&")}`;
  // Git's patterns have no braces, so those widen to all below them.
  const glob = (pattern: string): string => `/${pattern.replace(/[^/]*\{.*/s, "**").replace(/[\\[\] ]/g, "\\$&")}`;
  const scope = task.write
    .filter((pattern) => !pattern.startsWith("!"))
    .map((pattern) => (isGlob(pattern) ? glob(pattern) : literal(pattern)));
  return [
    ...[sheetPath(run.header, attempt), resultPath(run.header, attempt), ...pinned, ...task.outputs].map(literal),
    ...scope,
  ];
}

/** Brings back the interrupted attempt's edits. Its sheet names those that no longer apply. */
async function carryOver(
  { repo }: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  attempt: BegunAttempt,
  worktree: Worktree,
): Promise<void> {
  const commit = attempt.commit;
  const claimed = { ...snapshot, tip: commit, tree: await treeOf(repo.objects, commit) };
  const saved = await savedWork(repo, claimed, attempt);
  if (!saved) return;
  const { applicable, left } = await sortSavedWork(repo, claimed, attempt.task, saved);
  const kept = applicable.filter(({ path }) => !attempt.copied?.includes(path));
  if (kept.length > 0)
    await restorePaths(
      worktree,
      await editTree(writer, claimed.tree, editsFrom(kept)),
      kept.map(({ path }) => path),
    );
  if (left.length > 0 || kept.length < applicable.length) return;
  for (const earlier of localAttempts(repo, attempt.run)
    .filter(hasBegun)
    .filter(({ task }) => task === attempt.task)) {
    const { carriedInto } = earlier;
    const from =
      earlier.attempt === saved.attempt ? saved.commit : carriedInto?.attempt === saved.attempt && carriedInto.from;
    if (from) amendAttempt(repo, earlier, { carriedInto: { attempt: attempt.attempt, from } });
  }
}
