import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn, readIfPresent } from "../system/files.ts";
import { git, gitFailure, gitFields, runGit } from "./process.ts";
import { linkedGitDir, type Repository } from "./repository.ts";

/** A ref's lock is held for an instant, so a writer that finds one waits. It never breaks it. */
const LOCK_PATIENCE = ["core.filesRefLockTimeout", "core.packedRefsTimeout", "reftable.lockTimeout"].flatMap((key) => [
  "-c",
  `${key}=3000`,
]);

/** Refs in files are read in place, since starting git costs a quarter of a Node start. */
function keepsRefsInFiles({ commonDir }: Repository): boolean {
  return !existsSync(join(commonDir, "reftable"));
}

function packedRefs({ commonDir }: Repository): string {
  return readIfPresent(join(commonDir, "packed-refs")) ?? "";
}

export async function readRef(repo: Repository, ref: string): Promise<string | undefined> {
  const loose = keepsRefsInFiles(repo) ? readIfPresent(join(repo.commonDir, ref))?.trim() : "";
  if (loose === undefined) {
    // Git packs a ref before it removes the file, so this order misses none.
    const packed = packedRefs(repo);
    const end = packed.indexOf(` ${ref}\n`);
    return end < 0 ? undefined : packed.slice(packed.lastIndexOf("\n", end) + 1, end);
  }
  if (/^[0-9a-f]+$/.test(loose)) return loose;
  return (await git(repo, ["rev-parse", "--verify", "--quiet", ref], { accept: [1] })) || undefined;
}

/** The names directly under a prefix that ends in a slash. */
export async function refNames(repo: Repository, prefix: string): Promise<string[]> {
  const loose = keepsRefsInFiles(repo) ? namesIn(join(repo.commonDir, prefix)) : undefined;
  const listing = loose ? packedRefs(repo) : `${await git(repo, ["for-each-ref", "--format= %(refname)", prefix])}\n`;
  const listed = listing
    .split(` ${prefix}`)
    .slice(1)
    .map((rest) => rest.slice(0, rest.indexOf("\n")));
  return [...new Set([...(loose ?? []), ...listed])];
}

export interface Head {
  /** Absent when HEAD is detached. */
  ref?: string;
  /** Absent before the first commit. */
  commit?: string;
}

export async function readHead(repo: Repository, gitDir = repo.gitDir): Promise<Head> {
  if (!keepsRefsInFiles(repo)) {
    const ask = async (...args: string[]): Promise<string | undefined> =>
      (await git(repo, args, { accept: [1], env: { GIT_DIR: gitDir } })) || undefined;
    return {
      ref: await ask("symbolic-ref", "--quiet", "HEAD"),
      commit: await ask("rev-parse", "--verify", "--quiet", "HEAD"),
    };
  }
  const head = readIfPresent(join(gitDir, "HEAD"))?.trim() ?? "";
  const ref = /^ref: (.+)/.exec(head)?.[1];
  return ref ? { ref, commit: await readRef(repo, ref) } : { commit: head };
}

/** The HEAD of the user's checkout, also when asked from an attempt's worktree. */
export function readCheckoutHead(repo: Repository, checkout: string): Promise<Head> {
  return readHead(repo, checkout === repo.cwd ? repo.gitDir : (linkedGitDir(checkout) ?? repo.commonDir));
}

/** Whether git is in the middle of a merge, a cherry-pick or a revert. */
export async function isMergeUnderWay(repo: Repository): Promise<boolean> {
  const picks = ["CHERRY_PICK_HEAD", "REVERT_HEAD"];
  if (["MERGE_HEAD", ...picks].some((name) => existsSync(join(repo.gitDir, name)))) return true;
  if (keepsRefsInFiles(repo)) return false;
  return (await Promise.all(picks.map((name) => readRef(repo, name)))).some(Boolean);
}

/** The working tree that has a branch checked out, if one has. */
export async function worktreeOfBranch(repo: Repository, ref: string): Promise<string | undefined> {
  const linked = join(repo.commonDir, "worktrees");
  const gitDirs = [repo.commonDir, ...namesIn(linked).map((name) => join(linked, name))];
  const isHeld = (gitDir: string): boolean => readIfPresent(join(gitDir, "HEAD"))?.trim() === `ref: ${ref}`;
  if (keepsRefsInFiles(repo) && !gitDirs.some(isHeld)) return undefined;
  const fields = await gitFields(repo, ["worktree", "list", "--porcelain", "-z"]);
  const index = fields.indexOf(`branch ${ref}`);
  return fields
    .slice(0, Math.max(index, 0))
    .findLast((field) => field.startsWith("worktree "))
    ?.slice("worktree ".length);
}

/** Moves a ref only if it still holds `expected`; undefined expects no such ref. False if another writer came first. */
export async function swapRef(
  repo: Repository,
  ref: string,
  commit: string,
  expected: string | undefined,
): Promise<boolean> {
  const args = [...LOCK_PATIENCE, "update-ref", "-m", "team", ref, commit, expected ?? ""];
  const { code, stderr } = await runGit(repo, args, { accept: [1, 128] });
  if (code === 0) return true;
  const now = await readRef(repo, ref);
  if (now === expected) throw gitFailure(args, stderr);
  return now === commit;
}

/** Deletes refs that still hold the given commits, all or none. */
export async function deleteRefs(repo: Repository, refs: ReadonlyMap<string, string>): Promise<void> {
  const input = Array.from(refs, ([ref, commit]) => `delete ${ref} ${commit}\n`).join("");
  if (input) await git(repo, [...LOCK_PATIENCE, "update-ref", "--stdin"], { input });
}
