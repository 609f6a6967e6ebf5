import { isAncestor, readCommit, treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import type { Repository } from "../git/repository.ts";
import { fileAt } from "../git/trees.ts";
import { landedPath, runFilePath } from "../protocol/paths.ts";

/**
 * The commit of a range that last changed one of some files or, if it removed them as a revert does, the one
 * before it.
 */
export async function lastHolder(repo: Repository, paths: string[], range: string[]): Promise<string | undefined> {
  const { objects } = repo;
  // A revert on a branch of its own leaves both sides of its merge alike, so no side may be passed over.
  const search = ["rev-list", "-1", "--full-history", "--no-merges", "--topo-order", "--ignore-missing", ...range];
  const last = await git(repo, [...search, "--", ...paths.map((path) => `:(top)${path}`)]);
  for (const commit of last ? [last, ...(await readCommit(objects, last)).parents] : []) {
    const tree = await treeOf(objects, commit);
    for (const path of paths) if (await fileAt(objects, tree, path)) return commit;
  }
  return undefined;
}

/**
 * For a run whose branch is gone: its last event or a rebased copy of that, or else the commit with its record, which
 * is all that a squash leaves.
 */
export async function findPastRun(repo: Repository, run: string, from: string): Promise<string | undefined> {
  const recorded = await lastHolder(repo, [landedPath(run)], [from]);
  const record = recorded && (await (await import("./landed-record.ts")).readLanded(repo.objects, run, recorded));
  if (record && (await isAncestor(repo, record.tip, from))) return record.tip;
  return (await lastHolder(repo, [runFilePath(run, "state")], [from])) ?? recorded;
}
