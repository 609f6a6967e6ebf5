import { existsSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { localPath } from "../clone/local.ts";
import { lockPath, requirePerson, type Team } from "../clone/team.ts";
import { git, gitFields } from "../git/process.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { requireProject } from "../project/config.ts";
import { packagePath, readIfPresent, removeIfEmpty, replaceFile } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import {
  forwardingFolder,
  HOOK_NAMES,
  type HookFolders,
  type HookMethod,
  type HookName,
  hookFolders,
  huskyScripts,
} from "./folders.ts";
import { HUSKY_SCRIPT, hasHuskyLine, huskyEdits, withoutHuskyLine } from "./husky.ts";
import { editOnDisk, type TextEdits } from "./own-commit.ts";
import { areShimsCurrent, foreignHook, hasShim, placeShims, removeShims, shipped } from "./shims.ts";

/** Relative to the repository's own configuration file, which includes it. */
const FORWARDING_CONFIG = "team/hooks.config";
const DECLINED = "hooks-declined";

export interface HookStatus {
  /** Git runs all of team's hooks in the user's checkout. */
  installed: boolean;
  /** The user has removed them on purpose, so a claim does not install them. */
  declined: boolean;
  method: HookMethod;
  /** Git is set to use husky, which is not installed in this checkout. So it runs no hook here. */
  huskyAbsent?: true;
  /** Where git looks for hooks. */
  folder: string;
  hooks: { name: HookName; installed: boolean /** The project's own hook. */; project?: string }[];
}

export interface HooksChanged extends HookStatus {
  /** Files of the project that were changed, and are for the user to commit. */
  files: string[];
}

async function readFolders(team: Team): Promise<HookFolders> {
  const listed = await git(team.repo, ["config", "-z", "--get-all", "core.hooksPath"], { accept: [1] });
  return hookFolders(team, listed.split("\0").slice(0, -1));
}

export async function hookStatus(team: Team): Promise<HookStatus> {
  const folders = await readFolders(team);
  const { active } = folders;
  // The project's setting may have changed beneath ours.
  const method = active === forwardingFolder(team) ? "forwarding" : folders.method;
  const huskyAbsent = (method === "husky" && !existsSync(active)) || undefined;
  const hasScript = !huskyAbsent && existsSync(join(team.checkout, HUSKY_SCRIPT));
  const hooks = HOOK_NAMES.map((name) => ({
    name,
    installed:
      hasShim(active, name) ||
      (method === "husky" && hasScript && hasHuskyLine(readIfPresent(huskyScript(folders, name)))),
    project: projectHook(folders, name)?.source,
  }));
  const installed = hooks.every((hook) => hook.installed);
  return { installed, declined: areHooksDeclined(team), method, huskyAbsent, folder: active, hooks };
}

function huskyScript({ project }: HookFolders, name: string): string {
  return join(dirname(project), name);
}

/** A hook that does more than team's part: the file to start, and the one that the project wrote. */
export function projectHook(folders: HookFolders, name: HookName): { program: string; source: string } | undefined {
  const { method, active, project } = folders;
  const isHusky = method === "husky";
  const program = isHusky ? join(project, name) : (foreignHook(active, name) ?? foreignHook(project, name));
  if (!program || method === "off") return undefined;
  const source = isHusky ? huskyScript(folders, name) : program;
  const text = readIfPresent(source);
  const isHuskyScript = isHusky || hasHuskyLine(text);
  return isHuskyScript && !/^\s*[^#\s]/m.test(withoutHuskyLine(text)) ? undefined : { program, source };
}

export function areHooksDeclined({ repo }: Team): boolean {
  return existsSync(localPath(repo, DECLINED));
}

export function declineHooks({ repo }: Team): void {
  replaceFile(localPath(repo, DECLINED), "");
}

/** Adds team's hooks beside the project's. It changes nothing outside this repository, and commits nothing. */
export async function installHooks(team: Team): Promise<HooksChanged> {
  requirePerson(team, "hooks install");
  await requireProject(team.repo, team.checkout);
  const files = editOnDisk(team, await installInClone(team));
  return { ...(await hookStatus(team)), files };
}

/** Installs what is no file of the project, and returns the edits that those need. */
export async function installInClone(team: Team): Promise<TextEdits> {
  rmSync(localPath(team.repo, DECLINED), { force: true });
  const folders = await mendHooks(team);
  const scripts = folders.method !== "off" && huskyScripts(team, folders);
  return scripts ? huskyEdits(scripts, "install") : new Map();
}

/** Puts the shims in place, also in front of a hook that has overwritten one. */
export function mendHooks(team: Team): Promise<HookFolders> {
  noteCommand(team);
  return withLock(lockPath(team, "hooks"), async () => {
    const folders = await readFolders(team);
    const { method, project, active } = folders;
    const forwarding = forwardingFolder(team);
    if (method === "forwarding") {
      placeShims(forwarding, { forwardTo: project });
      if (active !== forwarding) await startForwarding(team);
      return { ...folders, active: forwarding };
    }
    if (method === "shims") placeShims(project);
    if (active !== project) await stopForwarding(team);
    return { ...folders, active: project };
  });
}

/** For a claim: no process is started where the hooks are in place. */
export async function ensureHooks(team: Team, folders: HookFolders): Promise<HookFolders> {
  noteCommand(team);
  const isInPlace = folders.method === "husky" || folders.method === "off" || areShimsCurrent(folders.active);
  return isInPlace ? folders : mendHooks(team);
}

/** From now on, pre-commit hooks that use the stash run one at a time, in every worktree of the clone. */
export function makeHooksTakeTurns({ repo }: Team): void {
  writeIfChanged(localPath(repo, "take-turn.sh"), shipped("take-turn.sh"));
}

function writeIfChanged(path: string, text: string): void {
  if (readIfPresent(path) !== text) replaceFile(path, text);
}

/** Hooks start the same team that installed them, however that was installed and whatever their PATH. */
function noteCommand({ repo }: Team): void {
  writeIfChanged(localPath(repo, "command"), `${process.execPath}\n${packagePath("bin", "team.cjs")}\n`);
}

/**
 * The project's `core.hooksPath` is not touched: ours lies over it, on condition that the repository is
 * where it is now. After a move or a copy, git goes back to the project's hooks and not to none.
 */
async function startForwarding(team: Team): Promise<void> {
  const { repo } = team;
  await removeIncludes(team);
  await git(repo, [
    "config",
    "--file",
    join(repo.commonDir, FORWARDING_CONFIG),
    "core.hooksPath",
    forwardingFolder(team),
  ]);
  const pattern = realpathSync(repo.commonDir).replace(/[\\[*?]/g, "\\$&");
  for (const gitDir of [`${pattern}/worktrees/`, pattern])
    await git(repo, ["config", "--local", "--add", `includeIf.gitdir:${gitDir}.path`, FORWARDING_CONFIG]);
  // A setting of this worktree alone lies over all of the repository's.
  if ((await readFolders(team)).active === forwardingFolder(team)) return;
  const file = join(repo.commonDir, FORWARDING_CONFIG);
  for (const gitDir of [`${pattern}/worktrees/`, pattern])
    await git(repo, ["config", "--file", worktreeConfig(repo), "--add", `includeIf.gitdir:${gitDir}.path`, file]);
}

function worktreeConfig({ gitDir }: { gitDir: string }): string {
  return join(gitDir, "config.worktree");
}

/** Gives an attempt's worktree the `core.hooksPath` that is set for the user's checkout alone, if there is one. */
export async function passOnHooksPath(team: Team, worktree: Worktree): Promise<void> {
  const from = worktreeConfig(team.repo);
  if (!/hookspath/i.test(readIfPresent(from) ?? "")) return;
  const listed = ["config", "--file", from, "--includes", "-z", "--get-all", "core.hooksPath"];
  const set = ["config", "--file", worktreeConfig(worktree)];
  await git(worktree, [...set, "--unset-all", "core.hooksPath"], { accept: [5] });
  for (const value of await gitFields(team.repo, listed, { accept: [1] }))
    await git(worktree, [...set, "--add", "core.hooksPath", value]);
}

async function stopForwarding(team: Team): Promise<void> {
  await removeIncludes(team);
  rmSync(join(team.repo.commonDir, FORWARDING_CONFIG), { force: true });
  removeShims(forwardingFolder(team));
  removeIfEmpty(forwardingFolder(team));
}

async function removeIncludes({ repo }: Team): Promise<void> {
  const ours = `(^|/)${FORWARDING_CONFIG}$`;
  for (const file of [join(repo.commonDir, "config"), worktreeConfig(repo)].filter(existsSync)) {
    const find = ["config", "--file", file, "-z", "--name-only", "--get-regexp", "^includeif", ours];
    for (const key of new Set(await gitFields(repo, find, { accept: [1] })))
      await git(repo, ["config", "--file", file, "--unset-all", key, ours]);
  }
}

/** Leaves the project's hooks as they were before team's were installed. */
export async function uninstallHooks(team: Team): Promise<HooksChanged> {
  requirePerson(team, "hooks uninstall");
  declineHooks(team);
  const scripts = huskyScripts(team, await readFolders(team));
  await withLock(lockPath(team, "hooks"), async () => {
    await stopForwarding(team);
    removeShims(join(team.repo.commonDir, "hooks"));
  });
  const files = scripts ? editOnDisk(team, huskyEdits(scripts, "uninstall")) : [];
  return { ...(await hookStatus(team)), files };
}
