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
import { copyIndex, indexOptions, NO_HOOKS, SPARSE_PATTERNS } from "./worktree-index.ts";

/** The index as it was before any agent ran. */
const PRISTINE_INDEX = "team-index";
const ADMINISTRATIVE_FILES = ["HEAD", "commondir", "gitdir", "refs", "reftable", PRISTINE_INDEX];
const DISCARDED_PREFIX = ".discarded-";
const ON_ALL_CORES = ["-c", "checkout.workers=0"];

export interface WorktreeRequest {
  path: string;
  commit: string;
  /** Detached without one. */
  ref?: string;
  /** Checks out only what these gitignore-style patterns match. */
  sparse?: string[];
  /** A worktree that holds nothing of value, to be wiped and used in place of a new one. */
  reuse?: string;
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
  const { path, reuse } = wanted;
  if (!canWriteIn(dirname(path))) throw new TeamError("NO_PLACE_FOR_WORKTREES", { folder: dirname(path) });
  try {
    return await fill(repo, wanted);
  } catch (error) {
    if (!reuse) throw error;
    // Reuse only saves time, and git refuses some worktrees, such as one with a submodule.
    await removeWorktree(repo, existsSync(reuse) ? reuse : path);
    return fill(repo, { ...wanted, reuse: undefined });
  }
}

async function fill(repo: Repository, { path, commit, ref, sparse, reuse }: WorktreeRequest): Promise<Worktree> {
  // `add` makes missing folders itself, and `move` does not.
  if (reuse) mkdirSync(dirname(path), { recursive: true });
  // Forced, since a path whose folder was deleted by hand is still on the list.
  await changeList(repo, reuse ? ["move", reuse, path] : ["add", "--force", "--no-checkout", "--detach", path, commit]);
  const worktree = requireWorktree(repo, path);
  const inGitDir = (name: string): string => join(worktree.gitDir, name);
  if (reuse) {
    // Index flags, a merge in progress and local settings would all reach the next agent.
    for (const name of namesIn(worktree.gitDir)) {
      if (!ADMINISTRATIVE_FILES.includes(name)) rmSync(inGitDir(name), { recursive: true, force: true });
    }
    renameSync(inGitDir(PRISTINE_INDEX), inGitDir("index"));
    await git(worktree, ["clean", "-ffdxq"]);
  }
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
  copyIndex(inGitDir("index"), inGitDir(PRISTINE_INDEX));
  return worktree;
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
