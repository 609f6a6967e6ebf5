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
import { resultPath, sheetPath } from "../protocol/paths.ts";
import { writablePatterns } from "../protocol/scope.ts";
import { recordOf } from "../protocol/state.ts";
import { readIfPresent, replaceFile } from "../system/files.ts";
/** An isolated task sees its sheet, its pins and what it may write. */
export function sparsePatterns({ run, state }: Snapshot, task: Task, attempt: BegunAttempt): string[] {
  const pinned = (recordOf(state, task.id).open?.pins ?? []).map(({ path }) => path);
  const literal = (path: string): string => `/${path.replace(/[\\[\]*? ]/g, "\\$&")}`;
  // Git's patterns have no braces, so those widen to all below them.
  const glob = (pattern: string): string => `/${pattern.replace(/[^/]*\{.*/s, "**").replace(/[\\[\] ]/g, "\\$&")}`;
  const scope = writablePatterns(state, task)
    .filter((pattern) => !pattern.startsWith("!"))
    .map((pattern) => (isGlob(pattern) ? glob(pattern) : literal(pattern)));
  return [
    ...[sheetPath(run.header, attempt), resultPath(run.header, attempt), ...pinned, ...task.outputs].map(literal),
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
