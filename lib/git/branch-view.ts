import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../system/files.ts";
import { git } from "./process.ts";
import type { Repository } from "./repository.ts";
import { copyIndex, type Worktree } from "./worktree-index.ts";

const SHARED_PARTS = ["objects", "info", "hooks", "shallow", "lfs"];

/**
 * Lends the variables under which git, in a worktree, takes HEAD to be `ref` at `commit`. They lead to a git directory
 * with the repository's objects and settings, and copies of its refs. So the real branch cannot be moved.
 */
export async function asIfOnBranch<Value>(
  repo: Repository,
  worktree: Worktree,
  { ref, commit }: { ref: string; commit: string },
  use: (variables: Record<string, string>) => Promise<Value>,
): Promise<Value> {
  const view = join(worktree.gitDir, "team-view");
  const discard = (): void => rmSync(view, { recursive: true, force: true });
  discard();
  try {
    mkdirSync(join(view, "refs"), { recursive: true });
    for (const part of SHARED_PARTS)
      if (existsSync(join(repo.commonDir, part))) symlinkSync(join(repo.commonDir, part), join(view, part));
    const refs = await git(repo, ["for-each-ref", "--format=%(objectname) %(refname)"]);
    replaceFile(join(view, "packed-refs"), `${refs.replace(/^\S+ refs\/stash$\n?/m, "").trimEnd()}\n`);
    replaceFile(join(view, ref), `${commit}\n`);
    replaceFile(join(view, "HEAD"), `ref: ${ref}\n`);
    const config = [
      "[core]\nrepositoryFormatVersion = 1",
      `[extensions]\nobjectFormat = ${commit.length === 40 ? "sha1" : "sha256"}`,
      `[include]\npath = ${JSON.stringify(join(repo.commonDir, "config"))}`,
      "[core]\nbare = false\n",
    ];
    replaceFile(join(view, "config"), config.join("\n"));
    copyIndex(join(worktree.gitDir, "index"), join(view, "index"));
    return await use({ GIT_DIR: view, GIT_WORK_TREE: worktree.cwd });
  } finally {
    discard();
  }
}
