import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { TeamError } from "../messages/errors.ts";
import { readIfPresent } from "../system/files.ts";
import type { Environment } from "../system/program.ts";
import { GitObjects } from "./objects.ts";
import { type Place, runGit, withoutRepository } from "./process.ts";

export interface Repository extends Place {
  /** The top of the working tree, or the git directory of a bare repository. */
  cwd: string;
  bare: boolean;
  gitDir: string;
  commonDir: string;
  objects: GitObjects;
}

type Location = Omit<Repository, "objects">;

export async function openRepository(cwd: string, env: Environment): Promise<Repository> {
  const isRedirected = env.GIT_DIR || env.GIT_WORK_TREE || env.GIT_COMMON_DIR || env.GIT_CEILING_DIRECTORIES;
  const location = (!isRedirected && findPlainRepository(realpathSync.native(cwd), env)) || (await askGit(cwd, env));
  return { ...location, objects: new GitObjects(location, join(location.commonDir, "objects")) };
}

/** The usual layout needs no process. Anything else, and any doubt about ownership, is git's to judge. */
function findPlainRepository(folder: string, env: Environment): Location | undefined {
  const marker = join(folder, ".git");
  const found = statSync(marker, { throwIfNoEntry: false });
  if (!found) {
    const mayBeGitDir = existsSync(join(folder, "HEAD"));
    return mayBeGitDir || dirname(folder) === folder ? undefined : findPlainRepository(dirname(folder), env);
  }
  const gitDir = found.isDirectory() ? marker : linkedGitDir(folder);
  if (gitDir && !existsSync(gitDir)) throw new TeamError("REPOSITORY_MOVED", { folder, gitDir });
  if (!gitDir || found.uid !== process.getuid?.() || !existsSync(join(gitDir, "HEAD"))) return undefined;
  const commonDir = resolve(gitDir, readIfPresent(join(gitDir, "commondir"))?.trimEnd() ?? ".");
  if (gitDir === commonDir && mayBeBare(gitDir)) return undefined;
  return { cwd: folder, env: withoutRepository(env), bare: false, gitDir, commonDir };
}

/** A folder with a `.git` is no checkout if that leads to a bare repository, as at the top of a `.bare` layout. */
function mayBeBare(gitDir: string): boolean {
  return ["config", "config.worktree"].some((name) =>
    /\bbare\b(?!\s*=\s*false)/i.test(readIfPresent(join(gitDir, name)) ?? ""),
  );
}

/** Where the `.git` file of a linked worktree points. */
export function linkedGitDir(worktree: string): string | undefined {
  const target = readIfPresent(join(worktree, ".git"))?.match(/^gitdir: (.+)/)?.[1];
  return target && resolve(worktree, target);
}

async function askGit(cwd: string, env: Environment): Promise<Location> {
  const questions = ["--git-dir", "--git-common-dir", "--is-bare-repository", "--show-toplevel"];
  // Without a working tree the last question fails, after the others are answered.
  const { stdout, stderr } = await runGit({ cwd, env }, ["rev-parse", "--path-format=absolute", ...questions], {
    accept: [128],
  });
  const [gitDir, commonDir, , top] = stdout.toString().split("\n");
  if (!gitDir || !commonDir) throw new TeamError("NOT_A_REPOSITORY", { folder: cwd }, { detail: stderr });
  // A pre-receive hook finds the pushed objects through these.
  const { GIT_OBJECT_DIRECTORY, GIT_ALTERNATE_OBJECT_DIRECTORIES } = env;
  const own = {
    GIT_DIR: gitDir,
    GIT_WORK_TREE: top || undefined,
    GIT_OBJECT_DIRECTORY,
    GIT_ALTERNATE_OBJECT_DIRECTORIES,
  };
  return { cwd: top || gitDir, env: { ...withoutRepository(env), ...own }, bare: !top, gitDir, commonDir };
}

/** Where git runs for another working tree of a repository. */
export function placeAt(repo: Place, cwd: string): Place {
  return { cwd, env: withoutRepository(repo.env) };
}

export function isShallow(repo: Repository): boolean {
  return existsSync(join(repo.commonDir, "shallow"));
}
