import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { say } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import { branchName } from "../protocol/paths.ts";
import { ifPresent, namesIn } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { randomHex } from "../system/random.ts";
import { git, gitFields, type Place, runGit, withoutRepository } from "./process.ts";
import { linkedGitDir, placeAt, type Repository } from "./repository.ts";

/** The index as it was before any agent ran. */
const PRISTINE_INDEX = "team-index";
const SPARSE_PATTERNS = join("info", "sparse-checkout");
const ADMINISTRATIVE_FILES = ["HEAD", "commondir", "gitdir", "refs", "reftable", PRISTINE_INDEX];
const DISCARDED_PREFIX = ".discarded-";
const ON_ALL_CORES = ["-c", "checkout.workers=0"];
const NO_HOOKS = ["-c", "core.hooksPath=/dev/null"];
/** With these, an index is one file that can be copied, and git looks at every file for changes. */
const PLAIN_INDEX = [
  "core.sparseCheckoutCone=false",
  "core.splitIndex=false",
  "core.ignoreStat=false",
  "core.checkStat=default",
  "core.trustctime=true",
  "core.fsmonitor=false",
];

export interface Worktree extends Place {
  gitDir: string;
}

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
function changeList(repo: Repository, args: string[]): Promise<string> {
  const options = [...NO_HOOKS, "-c", "core.sparseCheckout=false"];
  return withLock(join(repo.commonDir, "team", "locks", "worktrees"), () =>
    git(repo, [...options, "worktree", ...args]),
  );
}

export async function makeWorktreeAt(repo: Repository, wanted: WorktreeRequest): Promise<Worktree> {
  const { path, reuse } = wanted;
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

export function isSparse({ gitDir }: Worktree): boolean {
  return existsSync(join(gitDir, SPARSE_PATTERNS));
}

/** Given on each command, because storing them would change the repository's own configuration. */
function indexOptions(worktree: Worktree): string[] {
  return [`core.sparseCheckout=${isSparse(worktree)}`, ...PLAIN_INDEX].flatMap((setting) => ["-c", setting]);
}

/** Git rereads any file that is not older than the index, so the copy must not look newer. */
function copyIndex(from: string, to: string): void {
  const { atime, mtimeMs } = statSync(from);
  copyFileSync(from, to);
  utimesSync(to, atime, new Date(Math.floor(mtimeMs)));
}

export async function removeWorktree(repo: Repository, path: string): Promise<void> {
  // One rename takes it away whole: half deleted by a crash, it would look like work to keep.
  const discarded = join(dirname(path), DISCARDED_PREFIX + randomHex(4));
  ifPresent(() => renameSync(path, discarded));
  await changeList(repo, ["remove", "--force", "--force", path]).catch((error: TeamError) => {
    if (!/is not a working tree/.test(error.detail)) throw error;
  });
  for (const name of namesIn(dirname(path)).filter((each) => each.startsWith(DISCARDED_PREFIX))) {
    rmSync(join(dirname(path), name), { recursive: true, force: true, maxRetries: 3 });
  }
}

export interface Staged {
  tree: string;
  /** What git said of files that it could not add, such as a nested repository with no commit, or edits inside a submodule. */
  failure?: string;
}

/**
 * The tree of everything in a worktree but ignored files. It is built in an index of its own, so a lock
 * that a killed agent left is no obstacle.
 */
export async function stageAll(worktree: Worktree, { mayAssumeUnchanged = false } = {}): Promise<Staged> {
  const index = join(worktree.gitDir, "index");
  const scratch = `${index}.team-${randomHex(4)}`;
  const env = { GIT_INDEX_FILE: scratch };
  const add = [...indexOptions(worktree), "-c", "core.safecrlf=false", "add", "--all", "--sparse", "--ignore-errors"];
  try {
    copyIndex(index, scratch);
    if (mayAssumeUnchanged) await assumeNothing(worktree, env);
    const { code, stderr } = await runGit(worktree, add, { env, accept: [1] });
    const tree = await git(worktree, ["write-tree"], { env });
    const inSubmodules = existsSync(join(worktree.cwd, ".gitmodules")) ? await submoduleChanges(worktree, env) : [];
    return { tree, failure: [...(code === 0 ? [] : [stderr]), ...inSubmodules].join("\n") || undefined };
  } finally {
    rmSync(scratch, { force: true });
  }
}

/** Under core.ignoreStat, each `git add` of an agent marks the file, and git then overlooks later edits. */
async function assumeNothing(worktree: Worktree, env: Place["env"]): Promise<void> {
  const marked = (await gitFields(worktree, ["ls-files", "-v", "-z"], { env })).filter((field) =>
    field.startsWith("h "),
  );
  const input = marked.map((field) => `${field.slice("h ".length)}\0`).join("");
  await git(worktree, [...indexOptions(worktree), "update-index", "--no-assume-unchanged", "-z", "--stdin"], {
    env,
    input,
  });
}

/** The uncommitted files inside submodules, which no tree of the worktree can hold. */
async function submoduleChanges(worktree: Worktree, env: Place["env"]): Promise<string[]> {
  const status = [
    "status",
    "--porcelain=v2",
    "-z",
    "--no-renames",
    "--untracked-files=normal",
    "--ignore-submodules=none",
  ];
  const changes: string[] = [];
  for (const field of await gitFields(worktree, [...indexOptions(worktree), ...status], { env })) {
    const folder = /^1 .. S.(?:M.|.U)(?: \S+){5} (.+)/s.exec(field)?.[1];
    if (!folder) continue;
    const paths = await dirtyPaths({ env: withoutRepository(worktree.env), cwd: join(worktree.cwd, folder) });
    changes.push(...(paths.length > 0 ? paths : [""]).map((path) => `${folder}/${path}`));
  }
  return changes.map((path) => say("stage.inSubmodule", { path }));
}

/** Gives some files, in the index and on disk, the content that they have in a tree. */
export async function restorePaths(worktree: Worktree, tree: string, paths: readonly string[]): Promise<void> {
  const restore = [
    "restore",
    "--staged",
    "--worktree",
    `--source=${tree}`,
    "--pathspec-from-file=-",
    "--pathspec-file-nul",
  ];
  await git(worktree, [...NO_HOOKS, ...indexOptions(worktree), "--literal-pathspecs", ...restore], {
    input: paths.join("\0"),
  });
}

export async function readIntoIndex(worktree: Worktree, tree: string): Promise<void> {
  await git(worktree, [...indexOptions(worktree), "read-tree", "--reset", tree]);
}

/** Every path that differs from HEAD or is untracked. */
export async function dirtyPaths(place: Place): Promise<string[]> {
  const fields = await gitFields(place, [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules=dirty",
  ]);
  return [...new Set(fields.map((field) => field.slice("XY ".length)))];
}
