import { existsSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Team } from "../clone/team.ts";
import { IGNORE_FILE, isSparse, type Worktree } from "../git/worktree-index.ts";
import { say } from "../messages/catalogue.ts";
import type { Project } from "../project/config.ts";
import { detectEnvironment, type Part } from "../project/environment/detect.ts";
import { type InstallStep, type Preparation, preparationOf } from "../project/environment/install-steps.ts";
import { sha256 } from "../protocol/pins.ts";
import { ifPresent, replaceFile } from "../system/files.ts";
import { findProgram } from "../system/places.ts";
import type { Environment } from "../system/program.ts";
import {
  borrowDependencies,
  borrowLockFiles,
  dependencyFolders,
  hasCheckoutsManifests,
  unshareDependencies,
} from "./borrow.ts";
import { type CommandFailure, failureOf, type Site } from "./commands.ts";
import { ignoreOutput, unwantedLockFiles } from "./ignored-output.ts";
import { linkSiblings } from "./links.ts";
import { amendNotes, type InstallKey, readNotes } from "./notes.ts";
import { breakHardLinks } from "./pool/products.ts";
import { providePython } from "./python.ts";

export interface Installed {
  ran: boolean;
  failure?: CommandFailure;
}

/**
 * Brings a worktree's dependencies in step with its manifests. If a manifest has changed since the last
 * install there, its lock file is regenerated first. `force` does both in any case.
 */
export async function installIfChanged(
  team: Team,
  project: Project,
  worktree: Worktree,
  log: string,
  { force = false } = {},
): Promise<Installed> {
  const notes = readNotes(worktree);
  // Without notes it comes from an earlier version of team, which left all this to the agent.
  if (isSparse(worktree) || (!notes && !force)) return { ran: false };
  const site = { team, project, worktree, log };
  const ignoreFile = join(worktree.gitDir, IGNORE_FILE);
  const withNew = ["--others", "--exclude-standard", "--exclude=node_modules"];
  const detected = await detectEnvironment(worktree, [
    ...withNew,
    ...(existsSync(ignoreFile) ? [`--exclude-from=${ignoreFile}`] : []),
  ]);
  const { parts } = detected;
  const steps = runnableSteps(site, preparationOf(project.config, detected));
  const key = installKey(worktree, steps);
  const isSame = (part: keyof InstallKey): boolean => !force && notes?.installed?.[part] === key[part];
  if (steps.length === 0 || (isSame("manifests") && isSame("rest"))) return { ran: false };

  amendNotes(worktree, { installed: undefined });
  await ignoreOutput(worktree, parts);
  await linkSiblings(team, worktree, parts);
  await providePython(site, parts);
  await unshareDependencies(site, parts);
  for (const step of steps) {
    const failure =
      (isSame("manifests") ? undefined : await regenerate(site, step)) ?? (await install(site, step)).failure;
    if (failure) return { ran: true, failure };
  }
  const folders = [...parts.flatMap(dependencyFolders), readNotes(worktree)?.virtualEnv ?? []].flat();
  await breakHardLinks(
    worktree.cwd,
    folders.filter((path) => existsSync(join(worktree.cwd, path))),
  );
  noteInstalled(worktree, steps);
  return { ran: true };
}

/** An install that nobody asked for is left out where its tool is missing. */
export function runnableSteps({ worktree }: Site, { install, isImplied }: Preparation): InstallStep[] {
  const canRun = ({ ecosystem, folder }: Part): boolean =>
    (ecosystem.name === "pip"
      ? ["python3", "python"]
      : ecosystem.programs.filter((each, at) => at === 0 || each.includes("/"))
    ).some((name) => findProgram(name, { root: join(worktree.cwd, folder) }, worktree.env));
  return install.filter(({ parts }) => !isImplied || parts.every(canRun));
}

export function noteInstalled(worktree: Worktree, steps: readonly InstallStep[]): void {
  if (steps.length > 0) amendNotes(worktree, { installed: installKey(worktree, steps) });
}

export function installKey({ cwd, env }: Worktree, steps: readonly InstallStep[]): InstallKey {
  const parts = steps.flatMap((step) => step.parts);
  const hashed = (paths: string[]): string[] =>
    paths.map((path) => `${path} ${sha256(ifPresent(() => readFileSync(join(cwd, path))) ?? "")}`);
  const rest = [
    ...steps.map(({ command }) => command),
    ...hashed(parts.flatMap(({ lockFile }) => lockFile?.path ?? [])),
    ...toolVersions(parts, env),
  ];
  return { manifests: sha256(hashed(parts.flatMap(({ inputs }) => inputs)).join("\n")), rest: sha256(rest.join("\n")) };
}

/** Tells one installation of each tool from another, without the cost of starting it. */
export function toolVersions(parts: readonly Part[], env: Environment): string[] {
  // An agent's PATH begins with its worktree's own Python.
  const names = parts.flatMap(({ ecosystem }) => ecosystem.programs.filter((name, at) => at === 0 || name === "node"));
  return names
    .filter((name) => name !== "pip")
    .flatMap((name) => findProgram(name, { root: "/" }, env) ?? [])
    .map((path) => `${realpathSync(path)} ${statSync(path).mtimeMs}`);
}

async function regenerate(site: Site, { parts }: InstallStep): Promise<CommandFailure | undefined> {
  for (const part of parts) {
    const failure = part.lockFile && (await onlineOrOffline(site, part.lockFile.regenerate, [part]));
    if (failure) return failure;
  }
  return undefined;
}

/** Runs one install command. Where that fails and the user has installed the same manifests, theirs are a makeshift. */
export async function install(
  site: Site,
  { command, parts, isPlain }: InstallStep,
): Promise<{ failure?: CommandFailure; isMakeshift?: boolean }> {
  // Without an environment of the worktree's own, these would change the user's. uv makes one itself.
  const needsVirtualEnv = ({ ecosystem }: Part): boolean => ecosystem.language === "python" && ecosystem.name !== "uv";
  if (isPlain && parts.some(needsVirtualEnv) && !readNotes(site.worktree)?.virtualEnv)
    return { failure: { command, exit: 1, output: say("environment.noPython") } };
  const at = (path: string): string => join(site.worktree.cwd, path);
  const isAbsent = (path: string): boolean => !existsSync(at(path));
  const [unwanted, fresh] = [parts.flatMap(unwantedLockFiles), parts.flatMap(dependencyFolders)].map((paths) =>
    paths.filter(isAbsent),
  ) as [string[], string[]];
  for (const part of parts.filter(({ lockFile }) => isPlain && !lockFile)) {
    // With no lock file, only the user's own install says which versions the project works with.
    if (dependencyFolders(part).every(isAbsent)) await borrowDependencies(site, part);
    borrowLockFiles(site, part);
  }
  const borrowed = unwanted.filter((path) => !isAbsent(path));
  const failure = isPlain ? await onlineOrOffline(site, command, parts) : await failureOf(site, command);
  for (const path of unwanted.filter((each) => !borrowed.includes(each))) rmSync(at(path), { force: true });
  const isExcused = failure && isPlain && (await makeDo(site, parts));
  // An agent's own `git add -A` does not know of team's ignore rules.
  for (const path of parts.flatMap(dependencyFolders)) {
    const isOurs = fresh.includes(path) || path.endsWith("node_modules");
    if (isOurs && !isAbsent(path)) replaceFile(join(at(path), ".gitignore"), "*\n");
  }
  return isExcused ? { isMakeshift: true } : { failure };
}

async function makeDo(site: Site, parts: readonly Part[]): Promise<boolean> {
  if (parts.length === 0 || !parts.every((part) => hasCheckoutsManifests(site, part))) return false;
  // Other tools keep their dependencies in a cache or an environment that the worktree sees already.
  for (const part of parts) if (part.ecosystem.dependencies && !(await borrowDependencies(site, part))) return false;
  return true;
}

/** The first failure is the one to report: the second only says that something is not in the cache. */
async function onlineOrOffline(
  site: Site,
  command: string,
  parts: readonly Part[],
): Promise<CommandFailure | undefined> {
  const all = (kind: "variables" | "offline"): Environment =>
    Object.assign({}, ...parts.map(({ ecosystem }) => ecosystem[kind]));
  const failure = await failureOf(site, command, { variables: all("variables") });
  if (!failure || Object.keys(all("offline")).length === 0) return failure;
  return (await failureOf(site, command, { variables: { ...all("variables"), ...all("offline") } })) && failure;
}
