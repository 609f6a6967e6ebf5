// Merges that give the same result on every machine. Git reads settings and attributes from many places, and has no
// switch that turns them all off, so each merge runs in an empty repository that borrows the real one's objects.

import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join, posix } from "node:path";
import { hasCode } from "../messages/errors.ts";
import { replaceFile } from "../system/files.ts";
import { treeOf } from "./commits.ts";
import { git, type Place } from "./process.ts";
import type { Repository } from "./repository.ts";
import { diffTrees, textAt } from "./trees.ts";

/** Two commit ids. */
export interface MergeRequest {
  ours: string;
  theirs: string;
  /** An ancestor of `ours` to merge from, in place of the commit where the two forked. */
  from?: string;
  /** Git settings as `name=value`, to redo a merge that was made with them. */
  settings?: readonly string[];
}

export interface Merged {
  /** Conflicted files hold markers in it. */
  tree: string;
  conflicts: string[];
}

const FIXED_IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((who) => [
    [`GIT_${who}_NAME`, "team"],
    [`GIT_${who}_EMAIL`, "team"],
    [`GIT_${who}_DATE`, "@0 +0000"],
  ]),
);

/** Needs no index and no working tree. */
export async function mergeTrees(repo: Repository, request: MergeRequest): Promise<Merged> {
  const [tree = "", ...conflicts] = (await mergeTree(repo, request, ["--no-messages", "-z"])).split("\0");
  return { tree, conflicts: [...new Set(conflicts.filter(Boolean))] };
}

/** Git's own account of each conflict. */
export async function conflictMessages(repo: Repository, request: MergeRequest): Promise<string[]> {
  return (await mergeTree(repo, request, [])).split("\n").filter((line) => /^(CONFLICT|warning:) /.test(line));
}

async function mergeTree(repo: Repository, request: MergeRequest, options: string[]): Promise<string> {
  const { ours, from, settings = [] } = request;
  const folder = mkdtempSync(join(tmpdir(), "team-merge-"));
  const command = [
    ...settings.flatMap((each) => ["-c", each]),
    "merge-tree",
    "--write-tree",
    "--name-only",
    ...options,
  ];
  try {
    const place = await emptyRepository(repo, folder, request);
    const theirs = from ? await forkedAt(place, from, request) : request.theirs;
    const mergeIn = (where: Place): Promise<string> => git(where, [...command, ours, theirs], { accept: [1] });
    return await mergeIn(place).catch(async (error) => {
      if (!hasCode(error, "GIT_FAILED")) throw error;
      // A partial clone lacks some files, and only the real repository knows where to fetch them.
      await mergeIn(repo);
      return mergeIn(place);
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `theirs`, or a copy of it that forks from `ours` at a given commit. Git takes that commit itself only since 2.40. */
async function forkedAt(place: Place, from: string, { ours, theirs }: MergeRequest): Promise<string> {
  if ((await git(place, ["merge-base", "--all", ours, theirs], { accept: [1] })) === from) return theirs;
  return git(place, ["commit-tree", "-p", from, "-m", "merge", `${theirs}^{tree}`], { env: FIXED_IDENTITY });
}

async function emptyRepository(repo: Repository, folder: string, request: MergeRequest): Promise<Place> {
  const [gitDir, cwd] = [join(folder, "git"), join(folder, "files")];
  const [permissions, attributes] = await Promise.all([
    git(repo, ["config", "core.sharedRepository"], { accept: [1] }),
    committedAttributes(repo, request),
  ]);
  const config = [
    `[core]\nrepositoryFormatVersion = 1\nattributesFile = ${devNull}\nsharedRepository = ${permissions || "umask"}`,
    `[extensions]\nobjectFormat = ${request.ours.length === 40 ? "sha1" : "sha256"}\n`,
  ];
  replaceFile(join(gitDir, "config"), config.join("\n"));
  replaceFile(join(gitDir, "HEAD"), "ref: refs/heads/none\n");
  for (const each of [join(gitDir, "refs"), cwd]) mkdirSync(each);
  for (const [path, text] of attributes) replaceFile(join(cwd, path), text);
  const env = {
    ...Object.fromEntries(Object.entries(repo.env).filter(([name]) => !/^GIT_(CONFIG|ATTR|GRAFT)/.test(name))),
    GIT_DIR: gitDir,
    GIT_WORK_TREE: cwd,
    GIT_OBJECT_DIRECTORY: repo.env.GIT_OBJECT_DIRECTORY ?? join(repo.commonDir, "objects"),
    GIT_SHALLOW_FILE: join(repo.commonDir, "shallow"),
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ATTR_NOSYSTEM: "1",
  };
  return { cwd, env };
}

/** The `.gitattributes` files above the paths where the two sides differ, as `ours` has them, or else `theirs`. */
async function committedAttributes({ objects }: Repository, request: MergeRequest): Promise<Map<string, string>> {
  const [ours, theirs] = [await treeOf(objects, request.ours), await treeOf(objects, request.theirs)];
  const folders = new Set(["."]);
  for (const { path, before, after } of await diffTrees(objects, ours, theirs))
    if (before && after) folders.add(posix.dirname(path));
  for (const each of folders) folders.add(posix.dirname(each));
  const found = new Map<string, string>();
  // A tree from elsewhere can name a folder `..`.
  for (const each of [...folders].filter((path) => !path.split(/[/\\]/).includes(".."))) {
    const path = posix.join(each, ".gitattributes");
    const text = (await textAt(objects, ours, path)) ?? (await textAt(objects, theirs, path));
    if (text) found.set(path, text);
  }
  return found;
}
