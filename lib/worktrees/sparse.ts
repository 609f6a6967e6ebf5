import { join } from "node:path";
import type { BegunAttempt } from "../clone/attempts.ts";
import type { Team } from "../clone/team.ts";
import { git } from "../git/process.ts";
import { indexOptions, isSparse, NO_HOOKS, SPARSE_PATTERNS } from "../git/worktree-index.ts";
import { findWorktree } from "../git/worktrees.ts";
import type { Snapshot } from "../history/snapshot.ts";
import { isGlob } from "../protocol/globs.ts";
import type { Task } from "../protocol/graph.ts";
import { taskOf } from "../protocol/graph.ts";
import { resultPath, runFolder, sheetPath } from "../protocol/paths.ts";
import { writablePatterns } from "../protocol/scope.ts";
import { recordOf } from "../protocol/state.ts";
import { readIfPresent, replaceFile } from "../system/files.ts";
import { anchored } from "./ignored-output.ts";

/** Past this many, matching the patterns would cost more than writing the files. */
const MOST_NEEDS = 100;

/**
 * In a large run, a task gets only its own sheets and results and those of the tasks that it needs. Otherwise each
 * task would pay for thousands of them whenever git looks through its worktree.
 */
export function trimmedPatterns({ run: { header }, state }: Snapshot, task: Task): string[] | undefined {
  if (!header.sharded || task.needs.length > MOST_NEEDS) return undefined;
  const attempts = [task.id, ...task.needs].flatMap((id) =>
    Array.from({ length: recordOf(state, id).attempt }, (_, index) => ({ task: id, attempt: index + 1 })),
  );
  const kept = attempts.flatMap((id) => [sheetPath(header, id), resultPath(header, id)]);
  return ["/*", `!/${runFolder(header.id)}/*/`, ...kept.map(anchored)];
}

/** An isolated task sees its sheet, its pins and what it may write. */
export function sparsePatterns({ run, state }: Snapshot, task: Task, attempt: BegunAttempt): string[] {
  const pinned = (recordOf(state, task.id).open?.pins ?? []).map(({ path }) => path);
  // Git's patterns have no braces, so those widen to all below them.
  const glob = (pattern: string): string => `/${pattern.replace(/[^/]*\{.*/s, "**").replace(/[\\[\] ]/g, "\\$&")}`;
  const scope = writablePatterns(state, task)
    .filter((pattern) => !pattern.startsWith("!"))
    .map((pattern) => (isGlob(pattern) ? glob(pattern) : anchored(pattern)));
  return [
    ...[sheetPath(run.header, attempt), resultPath(run.header, attempt), ...pinned, ...task.outputs].map(anchored),
    ...scope,
  ];
}

/** Shows an isolated task the paths that it has been allowed since its claim. */
export async function widenSparse({ repo }: Team, snapshot: Snapshot, attempt: BegunAttempt): Promise<void> {
  const worktree = attempt.worktree ? findWorktree(repo, attempt.worktree) : undefined;
  if (!worktree || !isSparse(worktree)) return;
  const patterns = `${sparsePatterns(snapshot, taskOf(snapshot.run, attempt.task), attempt).join("\n")}\n`;
  const file = join(worktree.gitDir, SPARSE_PATTERNS);
  if (readIfPresent(file) === patterns) return;
  replaceFile(file, patterns);
  // With the index's own tree, this applies the patterns and changes nothing else.
  const tree = await git(worktree, ["write-tree"]);
  await git(worktree, [...NO_HOOKS, ...indexOptions(worktree), "read-tree", "-m", "-u", tree, tree]);
}
