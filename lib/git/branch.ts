// Questions about the branch that is checked out.
import { TeamError } from "../messages/errors.ts";
import { branchName } from "../protocol/paths.ts";
import { resolveCommit } from "./commits.ts";
import { git, gitFields } from "./process.ts";
import { readHead } from "./refs.ts";
import type { Repository } from "./repository.ts";

const TRUNKS = ["main", "master", "trunk", "develop"];

/** Tracked files, and new ones that are not ignored. */
export function projectFiles(repo: Repository): Promise<string[]> {
  return gitFields(repo, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"]);
}

/** Where HEAD forked from a revision or, by default, from the nearest main branch. On one, that is its upstream. */
export async function forkPoint(repo: Repository, revision?: string): Promise<string> {
  const head = await readHead(repo);
  if (!head.commit) throw new TeamError("NO_COMMIT_YET", {});
  const isTrunk = TRUNKS.includes(branchName(head.ref ?? ""));
  const trunks = [
    ...TRUNKS.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]),
    "refs/remotes/origin/HEAD",
  ];
  const tips =
    revision !== undefined || isTrunk
      ? [(await resolveCommit(repo, revision ?? "@{upstream}")) ?? []].flat()
      : (await git(repo, ["for-each-ref", "--format=%(objectname)", ...trunks])).split("\n").filter(Boolean);
  // Given several, git finds the fork from whichever is nearest.
  const fork = tips.length > 0 && (await git(repo, ["merge-base", head.commit, ...tips], { accept: [1] }));
  if (!fork && revision !== undefined) throw new TeamError("UNKNOWN_REVISION", { revision });
  return fork || head.commit;
}
