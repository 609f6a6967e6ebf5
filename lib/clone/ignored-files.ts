// A file that git ignores is in no commit, and would go with its worktree. If an agent wrote it, a copy is kept.

import { cpSync, existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { gitFields } from "../git/process.ts";
import type { Repository } from "../git/repository.ts";
import { indexOptions, type Worktree } from "../git/worktree-index.ts";
import { isManifest } from "../project/dependency-files.ts";
import { isToolOutput } from "../project/environment/ecosystems.ts";
import { fixedFolders } from "../protocol/globs.ts";
import { type AttemptId, STATE_FOLDER } from "../protocol/paths.ts";
import { ifPresent, namesIn } from "../system/files.ts";
import type { BegunAttempt } from "./attempts.ts";
import { localPath } from "./local.ts";

/** Nobody writes more than this by hand into one ignored folder, or into one file. */
const MOST_FILES = 1000;
const LARGEST_FILE = 1024 * 1024;
const BY_PRODUCT = /(\.(log|tmp|swp|map|pyc|o|a|so|dylib|class|tsbuildinfo|pid)|\.DS_Store|~)$/;
/** Beside a project's manifest these hold build output. Deeper down, as in `src/build`, they are likely source. */
const OUTPUT_FOLDER = /^(dist|build|out|target|obj|coverage|vendor|tmp)$/;

export interface IgnoredWork {
  /** The file or folder that a rule ignores. */
  root: string;
  files: string[];
}

function isOutputFolder(top: string, path: string): boolean {
  const [name = "", ...above] = path.split("/").reverse();
  if (!OUTPUT_FOLDER.test(name)) return false;
  return above.length === 0 || namesIn(join(top, path, "..")).some(isManifest);
}

function collectFiles(top: string, path: string, found: string[]): string[] {
  if (found.length > MOST_FILES || path.startsWith(STATE_FOLDER) || path.endsWith("/.git")) return found;
  const stats = ifPresent(() => lstatSync(join(top, path)));
  if (stats?.isFile() && stats.size <= LARGEST_FILE && !BY_PRODUCT.test(path) && !isToolOutput(path)) found.push(path);
  if (stats?.isDirectory() && !isToolOutput(`${path}/`) && !isOutputFolder(top, path))
    for (const name of namesIn(join(top, path))) collectFiles(top, `${path}/${name}`, found);
  return found;
}

/** A file that came into being during set-up, an install, a hook or a check is not the agent's. */
function isAgents({ toolTimes = [], restored = [], copied = [] }: BegunAttempt, top: string, path: string): boolean {
  const { birthtimeMs, mtimeMs } = lstatSync(join(top, path));
  const born = birthtimeMs || mtimeMs;
  return (
    restored.includes(path) || !(copied.includes(path) || toolTimes.some(([from, to]) => from <= born && born <= to))
  );
}

/** The ignored files that the agent wrote at paths that it may write. */
export async function findIgnoredWork(
  worktree: Worktree,
  attempt: BegunAttempt,
  isInScope: (path: string) => boolean,
  scope: readonly string[] = ["**"],
): Promise<IgnoredWork[]> {
  // Only the scope's folders are searched, which spares most of a large tree.
  const folders = scope.filter((pattern) => !pattern.startsWith("!")).map(fixedFolders);
  // Git fails if an ignored folder lies above all the paths that it is given, so one more is at the top.
  const paths = folders.includes("") ? [] : [".git", ...new Set(folders)];
  const listing = [
    "--literal-pathspecs",
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ];
  const listed = await gitFields(worktree, [...indexOptions(worktree), ...listing, "--", ...paths]);
  const roots = listed.map((path) => path.replace(/\/$/, ""));
  const seen = new Set<string>();
  return roots.flatMap((root) => {
    // A folder that holds only ignored files is listed, and so are they.
    const all = collectFiles(worktree.cwd, root, []).filter((path) => !seen.has(path) && seen.add(path));
    const files = all.filter((path) => isInScope(path) && isAgents(attempt, worktree.cwd, path));
    return files.length > 0 && all.length <= MOST_FILES ? { root, files } : [];
  });
}

/** Outside the run's other notes, which `clean` removes. The files may hold secrets, so they go into no commit. */
export function keptFolder(repo: Repository, run: string, { task, attempt }: AttemptId): string {
  return localPath(repo, "ignored", run, `${task}.${attempt}`);
}

export function keepIgnored(repo: Repository, attempt: BegunAttempt, top: string, found: IgnoredWork[]): void {
  const folder = keptFolder(repo, attempt.run, attempt);
  for (const path of found.flatMap(({ files }) => files)) cpSync(join(top, path), join(folder, path));
}

/** Drops the copies of files that were handed off after all. */
export function dropKept(repo: Repository, attempt: BegunAttempt, delivered: string[]): void {
  const kept = keptIgnored(repo, attempt.run, attempt);
  if (kept) for (const path of kept.paths.filter((each) => delivered.includes(each))) rmSync(join(kept.folder, path));
}

export interface KeptFiles {
  folder: string;
  paths: string[];
}

export function keptIgnored(repo: Repository, run: string, id: AttemptId): KeptFiles | undefined {
  const folder = keptFolder(repo, run, id);
  if (!existsSync(folder)) return undefined;
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => relative(folder, join(parentPath, name))).sort();
  return paths.length > 0 ? { folder, paths } : undefined;
}

/** Gives an attempt that goes on from an earlier one's files the ignored ones too. Returns their paths. */
export function restoreIgnored(repo: Repository, { run, task, attempt }: BegunAttempt, top: string): string[] {
  const kept = keptIgnored(repo, run, { task, attempt: attempt - 1 });
  if (kept) cpSync(kept.folder, top, { recursive: true, force: false });
  return kept?.paths ?? [];
}
