import { readCommit } from "../../git/commits.ts";
import { readRef } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { type AttemptId, branchName, workRef } from "../../protocol/paths.ts";
import { readRecord, type Snapshot } from "../store/snapshot.ts";

export interface SavedWork {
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
    const isUntouched = !commit || /^Team-Event: claim$/m.test((await readCommit(repo.objects, commit)).message);
    if (!isUntouched) return { branch: branchName(ref), commit };
  }
  return undefined;
}
