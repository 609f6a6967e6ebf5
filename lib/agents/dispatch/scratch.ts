import { rmSync } from "node:fs";
import { join } from "node:path";
import { type BegunAttempt, currentAttempt } from "../../clone/attempts.ts";
import type { Team } from "../../clone/team.ts";
import { outsideScope } from "../../commands/decide/scope-requests.ts";
import { restorePaths } from "../../git/staging.ts";
import { requireWorktree } from "../../git/worktrees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { readWork } from "../../worktrees/work.ts";

/** Undoes what a reviewer or a verifier changed to try something out, so that its checks see the code as delivered. */
export async function discardScratch({ repo }: Team, now: Snapshot, attempt: BegunAttempt): Promise<void> {
  const worktree = requireWorktree(repo, attempt.worktree as string);
  const { differences } = await readWork(await ObjectWriter.open(repo), currentAttempt(repo, attempt), worktree);
  const changed = differences.map(({ path }) => path);
  const scratch = new Set(outsideScope(now, attempt.task, changed));
  const tracked: string[] = [];
  for (const { path, before } of differences.filter((each) => scratch.has(each.path))) {
    if (before) tracked.push(path);
    else rmSync(join(worktree.cwd, path), { recursive: true, force: true });
  }
  if (tracked.length > 0) await restorePaths(worktree, attempt.commit, tracked);
}
