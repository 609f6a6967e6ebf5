import { isGrantable } from "../../commands/decide/scope-requests.ts";
import { type Place, runGit } from "../../git/process.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import type { Problem } from "../../messages/errors.ts";
import { isConfiguration } from "../../protocol/configuration.ts";
import { taskOf } from "../../protocol/graph.ts";
import { pathProblem } from "../../protocol/scope.ts";

/** Why a handoff would be refused for an edit of this path in a task's worktree. Said at once, it saves wasted work. */
export async function editProblem(
  worktree: Place,
  snapshot: Snapshot,
  task: string,
  path: string,
): Promise<Problem | undefined> {
  const { run, state } = snapshot;
  const found = pathProblem(run, state, taskOf(run, task), path);
  if (found?.code !== "OUT_OF_SCOPE" || isConfiguration(run.header, path)) return found;
  // The handoff grants it, if the change is still there by then.
  if (isGrantable(snapshot, task, path)) return undefined;
  // What git ignores is no part of a handoff.
  const { stdout } = await runGit(worktree, ["check-ignore", "--", `./${path}`], { accept: [1, 128] });
  return stdout.length > 0 ? undefined : found;
}
