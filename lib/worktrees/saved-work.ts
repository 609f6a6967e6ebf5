import { readCommit, treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import { readRef } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { type Difference, diffTrees, fileAt, sameEntry } from "../git/trees.ts";
import { readRecord, type Snapshot } from "../history/snapshot.ts";
import { taskOf } from "../protocol/graph.ts";
import { type AttemptId, branchName, resultPath, workRef } from "../protocol/paths.ts";
import { pathJudge } from "../protocol/scope.ts";
import { trailerValues } from "../protocol/trailers.ts";

export interface SavedWork {
  attempt: number;
  branch: string;
  commit: string;
}

/** The latest undelivered work on a task before the given attempt, if this machine has any. */
export async function savedWork(
  repo: Repository,
  snapshot: Pick<Snapshot, "run" | "tree">,
  { task, attempt }: AttemptId,
): Promise<SavedWork | undefined> {
  for (let earlier = attempt - 1; earlier > 0; earlier--) {
    const id = { task, attempt: earlier };
    const { outcome = "released" } = (await readRecord(repo.objects, snapshot, id)) ?? {};
    if (outcome !== "released" && outcome !== "blocked") return undefined;
    const ref = workRef(snapshot.run.header.id, id);
    const commit = await readRef(repo, ref);
    // A branch that is still at its claim holds no work.
    const isUntouched =
      !commit || trailerValues((await readCommit(repo.objects, commit)).message, "Team-Event").includes("claim");
    if (!isUntouched) return { attempt: earlier, branch: branchName(ref), commit };
  }
  return undefined;
}

/** A saved edit applies to a new attempt if it is in scope and the tip has not changed the file. The others are `left`. */
export async function sortSavedWork(
  repo: Repository,
  { run, state, tip, tree }: Snapshot,
  task: string,
  { attempt, commit }: SavedWork,
): Promise<{ applicable: Difference[]; left: string[] }> {
  const { objects } = repo;
  const fork = await git(repo, ["merge-base", commit, tip]);
  const result = resultPath(run.header, { task, attempt });
  const applicable: Difference[] = [];
  const left: string[] = [];
  const differences = await diffTrees(objects, await treeOf(objects, fork), await treeOf(objects, commit));
  const problemAt = pathJudge(run, state, taskOf(run, task), differences);
  for (const difference of differences) {
    const { path, before, after } = difference;
    const now = await fileAt(objects, tree, path);
    if (path === result || sameEntry(now, after)) continue;
    if (sameEntry(now, before) && !problemAt(path)) applicable.push(difference);
    else left.push(path);
  }
  return { applicable, left };
}
