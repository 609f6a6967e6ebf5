import { existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { say } from "../messages/catalogue.ts";
import { randomHex } from "../system/random.ts";
import type { Place } from "./process.ts";
import { git, gitFields, runGit, withoutRepository } from "./process.ts";
import { FILE_MODE, SUBMODULE_MODE } from "./trees.ts";
import type { Worktree } from "./worktree-index.ts";
import { copyIndex, indexOptions, NO_HOOKS } from "./worktree-index.ts";

export interface Staged {
  tree: string;
  /** What git said of files that it could not add, such as a nested repository with no commit, or edits inside a submodule. */
  failure?: string;
}

export interface StageOptions {
  mayAssumeUnchanged?: boolean;
  /** A commit. Repositories that have been made inside the worktree since then are taken in as plain files. */
  flattenSince?: string;
  /** Up to this time, the tracked files are known to be as the index has them. */
  unchangedUntil?: Date;
}

/**
 * The tree of everything in a worktree but ignored files. It is built in an index of its own, so a lock
 * that a killed agent left is no obstacle.
 */
export async function stageAll(
  worktree: Worktree,
  { mayAssumeUnchanged, flattenSince, unchangedUntil }: StageOptions = {},
): Promise<Staged> {
  const index = join(worktree.gitDir, "index");
  const scratch = `${index}.team-${randomHex(4)}`;
  const env = { GIT_INDEX_FILE: scratch };
  const add = [...indexOptions(worktree), "-c", "core.safecrlf=false", "add", "--all", "--sparse", "--ignore-errors"];
  try {
    copyIndex(index, scratch);
    if (unchangedUntil) utimesSync(scratch, unchangedUntil, unchangedUntil);
    if (mayAssumeUnchanged) await assumeNothing(worktree, env);
    if (flattenSince) await openNestedRepositories(worktree, flattenSince, env);
    const { code, stderr } = await runGit(worktree, add, { env, accept: [1] });
    const tree = await git(worktree, ["write-tree"], { env });
    const inSubmodules = existsSync(join(worktree.cwd, ".gitmodules")) ? await submoduleChanges(worktree, env) : [];
    return { tree, failure: [...(code === 0 ? [] : [stderr]), ...inSubmodules].join("\n") || undefined };
  } finally {
    rmSync(scratch, { force: true });
  }
}

/**
 * Git adds a repository inside a worktree as a link to a commit that only that repository has. It treats the
 * folder as a plain one if the index has a file in it, so each gets an entry, which the next `git add` drops again.
 */
async function openNestedRepositories(worktree: Worktree, since: string, env: Place["env"]): Promise<void> {
  const fields = (...args: string[]): Promise<string[]> =>
    gitFields(worktree, [...indexOptions(worktree), ...args], { env });
  const added = await fields("diff-index", "--cached", "-z", "--no-renames", "--diff-filter=A", since, "--");
  let folders = added.filter(
    (_path, index) => index % 2 === 1 && added[index - 1]?.startsWith(`:000000 ${SUBMODULE_MODE}`),
  );
  const opened = new Set<string>();
  for (;;) {
    const untracked = await fields("ls-files", "-z", "--others", "--exclude-standard");
    folders.push(...untracked.flatMap((path) => (path.endsWith("/") ? path.slice(0, -1) : [])));
    folders = folders.filter((folder) => !opened.has(folder) && opened.add(folder));
    if (folders.length === 0) return;
    const empty = await git(worktree, ["hash-object", "-w", "--stdin"], { input: "" });
    const input = folders.map((folder) => `${FILE_MODE} ${empty}\t${folder}/.team-placeholder\0`).join("");
    await git(worktree, [...indexOptions(worktree), "update-index", "--replace", "-z", "--index-info"], { env, input });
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
