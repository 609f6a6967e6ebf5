// What a project's tools write is nobody's work, also where the project does not ignore it.
import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import { git, gitFields } from "../git/process.ts";
import { IGNORE_FILE, type Worktree } from "../git/worktree-index.ts";
import type { Part } from "../project/environment/detect.ts";
import { isWithin } from "../protocol/globs.ts";
import { readIfPresent, readJson, replaceFile } from "../system/files.ts";
import type { Environment } from "../system/program.ts";

/** Past this many, a check writes more than a few programs or reports, and the project will ignore them itself. */
const MOST_LEARNED = 500;
const SETTINGS_FILE = "team-config";

/** The gitignore pattern that matches just this path. */
export const anchored = (path: string): string => posix.join("/", path).replace(/[\\[\]*? ]/g, "\\$&");
const learnedFile = ({ repo }: Team): string => localPath(repo, "build-output.json");

/** Notes the files that the checks created in an untouched worktree, such as a program that `make` linked. */
export function learnOutput(team: Team, paths: readonly string[]): void {
  const all = new Set([...paths, ...(readJson<string[]>(learnedFile(team)) ?? [])]);
  replaceFile(
    learnedFile(team),
    JSON.stringify([...all].filter((path) => !/[\r\n]/.test(path)).slice(0, MOST_LEARNED)),
  );
}

/** The rules for a new worktree. There, a lock file that the project does without is output too. */
export function ignoreOutputFromStart(team: Team, worktree: Worktree, parts: readonly Part[]): Promise<void> {
  const learned = readJson<string[]>(learnedFile(team)) ?? [];
  return ignoreOutput(worktree, parts, [...learned, ...parts.flatMap(unwantedLockFiles)]);
}

export function unwantedLockFiles({ ecosystem, folder, lockFile }: Part): string[] {
  return lockFile ? [] : (ecosystem.lockFiles ?? []).map((name) => posix.join(folder, name));
}

/** Adds to the rules that git follows in a worktree. */
export async function ignoreOutput(
  worktree: Worktree,
  parts: readonly Part[],
  paths: readonly string[] = [],
): Promise<void> {
  const patterns = parts.flatMap(({ ecosystem }) => ecosystem.output ?? []).filter((each) => !each.startsWith("/"));
  const besideManifests = parts.flatMap(({ ecosystem, packages }) =>
    (ecosystem.output ?? [])
      .filter((each) => each.startsWith("/"))
      .flatMap((each) => packages.map((folder) => posix.join(folder, each))),
  );
  if (patterns.length + besideManifests.length + paths.length === 0) return;
  // Where the project commits such a folder, as some do `vendor`, a new file in it is work.
  const file = join(worktree.gitDir, IGNORE_FILE);
  const [tracked, before] = await Promise.all([
    besideManifests.length > 0
      ? gitFields(worktree, ["--literal-pathspecs", "ls-files", "-z", "--", ...besideManifests])
      : [],
    readIfPresent(file) ?? usersOwnRules(worktree),
  ]);
  const untracked = besideManifests.filter((each) => !tracked.some((path) => isWithin(path, each.replace(/\/$/, ""))));
  replaceFile(file, [before, ...patterns, ...[...untracked, ...paths].map(anchored), ""].join("\n"));
  replaceFile(join(worktree.gitDir, SETTINGS_FILE), `[core]\nexcludesFile = ${JSON.stringify(file)}\n`);
}

/** A file that a task names is its work, even one that passes for output otherwise. Returns whether there was one. */
export function stopIgnoring({ gitDir }: Worktree, named: readonly string[]): boolean {
  const file = join(gitDir, IGNORE_FILE);
  const rules = readIfPresent(file)?.split("\n") ?? [];
  const lifted = new Set(named.map(anchored));
  const kept = rules.filter((rule) => !lifted.has(rule));
  if (kept.length < rules.length) replaceFile(file, kept.join("\n"));
  return kept.length < rules.length;
}

/** Has an agent's git follow those rules too, in that worktree alone. This is the variable that `git -c` sets. */
export function ignoreRulesFor({ gitDir, env }: Worktree): Environment {
  const settings = join(gitDir, SETTINGS_FILE);
  if (!existsSync(settings)) return {};
  const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  const include = `${quoted(`includeIf.gitdir:${anchored(gitDir)}.path`)}=${quoted(settings)}`;
  return { GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, include].filter(Boolean).join(" ") };
}

/** Git reads only one such file, and ours takes the place of the user's. */
async function usersOwnRules(worktree: Worktree): Promise<string> {
  const { env, cwd } = worktree;
  const usual = join(env.XDG_CONFIG_HOME || join(env.HOME ?? "", ".config"), "git", "ignore");
  const configured = await git(worktree, ["config", "--path", "core.excludesFile"], { accept: [1] });
  return readIfPresent(resolve(cwd, configured || usual)) ?? "";
}
