// For a host whose sandbox is Seatbelt on macOS and bubblewrap on Linux, and has to be told what to protect.

import { lstatSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git, type Place } from "../../git/process.ts";
import { TeamError } from "../../messages/errors.ts";
import { namesIn, readIfPresent, replaceFile } from "../../system/files.ts";
import { findProgram } from "../../system/places.ts";
import { type Environment, runProgram } from "../../system/program.ts";

const TRIAL_SECONDS = 30;
const LINUX_TRIAL = "--unshare-user --unshare-net --unshare-pid --ro-bind / / --dev /dev --proc /proc".split(" ");
/** What git must write for a worktree's index to change. Nothing in these moves a branch. */
const SHARED_STORES = ["objects", "lfs", "worktrees"];

/** Why the sandbox cannot start here, with what to do about it. Being installed is not enough, so it is tried. */
export async function sandboxObstacle(host: string, { cwd, env }: Place): Promise<TeamError | undefined> {
  const isMac = process.platform === "darwin";
  if (!isMac && !["bwrap", "socat"].every((program) => findProgram(program, { root: cwd }, env)))
    return new TeamError("SANDBOX_MISSING", { host });
  const [program, ...args] = isMac
    ? ["/usr/bin/sandbox-exec", "-p", "(version 1)(allow default)"]
    : ["bwrap", ...LINUX_TRIAL];
  const options = { cwd, env, timeoutSeconds: TRIAL_SECONDS };
  const { code, tail } = await runProgram(program as string, [...args, "/bin/sh", "-c", ":"], options);
  return code === 0 ? undefined : new TeamError("SANDBOX_FAILED", { host }, { detail: tail });
}

/** The parts of a worktree's repository that belong to the user and to other attempts: branches, stash, index, notes. */
export async function othersGitFiles(place: Place): Promise<string[]> {
  const folders = await git(place, ["rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"]);
  const [own, common = ""] = folders.split("\n").map((folder) => realpathSync(folder));
  const inside = (folder: string, spared: string[] = []): string[] =>
    namesIn(folder)
      // A lock comes and goes, and a sandbox that recreates it as a mount point would block git.
      .filter((name) => !spared.includes(name) && !name.endsWith(".lock"))
      .map((name) => join(folder, name));
  return [...inside(common, SHARED_STORES), ...inside(join(common, "worktrees")).filter((path) => path !== own)];
}

/**
 * Bubblewrap keeps a protected name from being created by mounting over an empty file of that name. These stand-ins
 * would show in `git status` and make `git add -A` fail, so git is given an ignore file that also lists them.
 */
export async function ignoringStandIns(place: Place, names: string[], file: string): Promise<Environment> {
  const { env } = place;
  const configured = await git(place, ["config", "--path", "core.excludesFile"], { accept: [1] });
  const usual = join(env.XDG_CONFIG_HOME || join(env.HOME ?? "", ".config"), "git", "ignore");
  replaceFile(file, [readIfPresent(configured || usual) ?? "", ...names.map((name) => `/${name}`), ""].join("\n"));
  const count = Number(env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: String(count + 1),
    [`GIT_CONFIG_KEY_${count}`]: "core.excludesFile",
    [`GIT_CONFIG_VALUE_${count}`]: file,
  };
}

/** A host that was killed leaves its stand-ins behind, where they would pass for the agent's work. */
export function removeStandIns(folder: string): void {
  for (const name of namesIn(folder).filter((each) => each !== ".git")) {
    const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
    // Git never checks a file out read-only.
    if (stats?.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0) rmSync(join(folder, name));
  }
}
