import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { TeamError } from "../messages/errors.ts";
import { branchName } from "../protocol/paths.ts";
import { ifPresent, namesIn, removeFolder } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { canWriteIn } from "../system/places.ts";
import { randomHex } from "../system/random.ts";
import { git } from "./process.ts";
import { linkedGitDir, placeAt, type Repository } from "./repository.ts";
import type { Worktree } from "./worktree-index.ts";
import { indexOptions, NO_HOOKS, SPARSE_PATTERNS } from "./worktree-index.ts";

const DISCARDED_PREFIX = ".discarded-";
const ON_ALL_CORES = ["-c", "checkout.workers=0"];

export interface WorktreeRequest {
  path: string;
  commit: string;
  /** Detached without one. */
  ref?: string;
  /** Checks out only what these gitignore-style patterns match. */
  sparse?: string[];
  /** The same, for a worktree that is whole in every other way. The index alone remembers what was left out. */
  trimmed?: string[];
  /** May put files and their index in the empty worktree, so that git has less to write. Returns whether it did. */
  prefill?: (worktree: Worktree) => Promise<boolean>;
}

export function findWorktree(repo: Repository, path: string): Worktree | undefined {
  const gitDir = linkedGitDir(path);
  return gitDir && existsSync(join(gitDir, "HEAD")) ? { ...placeAt(repo, path), gitDir } : undefined;
}

export function requireWorktree(repo: Repository, path: string): Worktree {
  const worktree = findWorktree(repo, path);
  if (!worktree) throw new TeamError("WORKTREE_MISSING", { path });
  return worktree;
}

/** Git's list of worktrees does not survive parallel changes. Checkouts, the slow part, need no lock. */
export function withWorktreeList<Value>(repo: Repository, work: () => Promise<Value>): Promise<Value> {
  return withLock(join(repo.commonDir, "team", "locks", "worktrees"), work);
}

function changeList(repo: Repository, args: string[]): Promise<string> {
  const options = [...NO_HOOKS, "-c", "core.sparseCheckout=false"];
  return withWorktreeList(repo, () => git(repo, [...options, "worktree", ...args]));
}

export async function makeWorktreeAt(repo: Repository, wanted: WorktreeRequest): Promise<Worktree> {
  const { path, commit, prefill } = wanted;
  if (!canWriteIn(dirname(path))) throw new TeamError("NO_PLACE_FOR_WORKTREES", { folder: dirname(path) });
  // Forced, since a path whose folder was deleted by hand is still on the list.
  await changeList(repo, ["add", "--force", "--no-checkout", "--detach", path, commit]);
  const worktree = requireWorktree(repo, path);
  const isPrefilled = await prefill?.(worktree);
  try {
    await checkOut(repo, worktree, wanted);
    return worktree;
  } catch (error) {
    if (!isPrefilled) throw error;
    // The files that were there only save time, and may be the very cause.
    await removeWorktree(repo, path);
    return makeWorktreeAt(repo, { ...wanted, prefill: undefined });
  }
}

async function checkOut(repo: Repository, worktree: Worktree, wanted: WorktreeRequest): Promise<void> {
  const { commit, ref, trimmed, sparse = trimmed } = wanted;
  const inGitDir = (name: string): string => join(worktree.gitDir, name);
  shareCryptKeys(repo, worktree);
  if (sparse) {
    mkdirSync(inGitDir("info"), { recursive: true });
    writeFileSync(inGitDir(SPARSE_PATTERNS), `${sparse.join("\n")}\n`);
  }
  const target = ref ? ["--no-track", "-B", branchName(ref)] : ["--detach"];
  await git(worktree, [
    ...NO_HOOKS,
    ...indexOptions(worktree),
    ...ON_ALL_CORES,
    "checkout",
    "-qf",
    "--no-recurse-submodules",
    ...target,
    commit,
  ]);
  if (trimmed) rmSync(inGitDir(SPARSE_PATTERNS));
}

/** git-crypt looks for its keys in each worktree's own git directory, and no file can be checked out without them. */
function shareCryptKeys({ gitDir, commonDir }: Repository, worktree: Worktree): void {
  const keys = [commonDir, gitDir].map((folder) => join(folder, "git-crypt")).find(existsSync);
  if (keys) symlinkSync(keys, join(worktree.gitDir, "git-crypt"));
}

export async function removeWorktree(repo: Repository, path: string): Promise<void> {
  // One rename takes it away whole: half deleted by a crash, it would look like work to keep.
  const discarded = join(dirname(path), DISCARDED_PREFIX + randomHex(4));
  ifPresent(() => renameSync(path, discarded));
  await changeList(repo, ["remove", "--force", "--force", path]).catch((error: TeamError) => {
    if (!/is not a working tree/.test(error.detail)) throw error;
  });
  for (const name of namesIn(dirname(path)).filter((each) => each.startsWith(DISCARDED_PREFIX))) {
    try {
      removeFolder(join(dirname(path), name));
    } catch {
      // What another user owns, as a container's root may, stays behind. It must not stop the run.
    }
  }
}
