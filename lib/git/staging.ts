import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { say } from "../messages/catalogue.ts";
import { randomHex } from "../system/random.ts";
import type { Place } from "./process.ts";
import { git, gitFields, runGit, withoutRepository } from "./process.ts";
import type { Worktree } from "./worktree-index.ts";
import { copyIndex, indexOptions, NO_HOOKS } from "./worktree-index.ts";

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
