import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { gitFields, type Place, withoutRepository } from "../../git/process.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { namesIn, readIfPresent } from "../../system/files.ts";
import { findProgram } from "../../system/places.ts";
import type { Environment } from "../../system/program.ts";
import type { Project } from "../config.ts";
import { isManifest, namedLike } from "../dependency-files.ts";
import { type Command, ECOSYSTEMS, type Ecosystem, LOCK_FILE_NAMES } from "./ecosystems.ts";
import type { Folder } from "./manifests.ts";

/** Folders whose manifests are not those of the project's own code. */
const ASIDE = /^(\..*|docs?|examples?|samples?|tests?|fixtures|templates?|vendor|third[-_]party|node_modules)$/;

export interface LockFile {
  path: string;
  /** Globs of the files that it follows. */
  manifests: string[];
  /** To be run at the project's root. */
  regenerate: string;
}

/** One ecosystem in one folder. Paths and commands start at the project's root. */
export interface Part {
  ecosystem: Ecosystem;
  /** The project's own tool, where this machine lacks it and `ecosystem` stands in. */
  lacking?: Ecosystem;
  /** "." for the root. */
  folder: string;
  /** The folder of each of its manifests, as those of a workspace's packages. */
  packages: string[];
  /** The files that decide what is installed, apart from the lock file. */
  inputs: string[];
  lockFile?: LockFile;
  install?: string;
  checks: string[];
}

export interface Detected {
  parts: Part[];
  /** The names of the tools, to show to a person. */
  tools: string[];
  install?: string;
  checks: string[];
  /** What people run in such a project. */
  programs: string[];
  lockFiles: LockFile[];
}

const PATHSPECS = [...new Set([...ECOSYSTEMS.flatMap(inputNames), ...LOCK_FILE_NAMES])].map(
  (name) => `:(glob)**/${name}`,
);

/**
 * How the project in a working tree is installed and checked. Only tracked files count, since a lock file
 * that is ignored would be missing from every worktree. `listing` adds options of `git ls-files` to that.
 */
export async function detectEnvironment(place: Place, listing: readonly string[] = []): Promise<Detected> {
  const folders = projectFolders(place.cwd);
  const list = ["ls-files", "-z", "--cached", "--deduplicate", ...listing, "--", ...PATHSPECS];
  const tracked = (folders.length > 0 ? await gitFields(place, list) : [])
    .filter((path) => existsSync(join(place.cwd, path)))
    .sort();
  const parts = folders.flatMap((folder) => partsIn(place, folder, tracked));
  const checksOf = (isMake: boolean): string[] =>
    parts.filter(({ ecosystem }) => (ecosystem.language === "make") === isMake).flatMap(({ checks }) => checks);
  return {
    parts,
    tools: [...new Set(parts.map(({ ecosystem }) => ecosystem.name))],
    install: parts.flatMap(({ install }) => install ?? []).join(" && ") || undefined,
    // Beside another tool, a Makefile mostly wraps that tool's commands.
    checks: checksOf(false).length > 0 ? checksOf(false) : checksOf(true),
    programs: [...new Set(parts.flatMap(({ ecosystem }) => ecosystem.programs))],
    lockFiles: parts.flatMap(({ lockFile }) => lockFile ?? []),
  };
}

/** Every file that a part's install goes by. */
export function filesOf({ inputs, lockFile }: Part): string[] {
  return lockFile ? [...inputs, lockFile.path] : inputs;
}

/** The project's own checks: those in its settings, or else those that its manifests imply. */
export async function projectChecks({ root, config }: Project, env: Environment): Promise<string[]> {
  return config.checks ?? (await detectEnvironment({ cwd: root, env: withoutRepository(env) })).checks;
}

/** The root, and where that has no more than a Makefile, the folders just below it, such as `web` and `api`. */
function projectFolders(root: string): string[] {
  const isProject = (folder: string): boolean =>
    namesIn(join(root, folder)).some((name) => isManifest(name) && !/makefile$/i.test(name));
  if (isProject(".")) return ["."];
  const entries = readdirSync(root, { withFileTypes: true });
  const below = entries.filter((entry) => entry.isDirectory() && !ASIDE.test(entry.name)).map(({ name }) => name);
  return [...(entries.some(({ name }) => isManifest(name)) ? ["."] : []), ...below.filter(isProject).sort()];
}

function partsIn({ cwd: root, env }: Place, name: string, tracked: readonly string[]): Part[] {
  const prefix = name === "." ? "" : `${name}/`;
  const files = tracked.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  const folder: Folder = {
    has: (path) => existsSync(join(root, name, path)),
    text: (path) => readIfPresent(join(root, name, path)) ?? "",
    manifests: files.filter((path) => !LOCK_FILE_NAMES.includes(posix.basename(path))),
  };
  const lockOf = ({ lockFiles }: Ecosystem): string | undefined => lockFiles?.find((path) => files.includes(path));
  const atRoot = (command: string): string => (prefix ? `(cd ${shellWord(`./${name}`)} && ${command})` : command);
  const resolved = (command?: Command): string | undefined => {
    const text = typeof command === "function" ? command(folder) : command;
    return text && atRoot(text);
  };

  const present = ECOSYSTEMS.filter(({ manifests }) =>
    files.filter((path) => !path.includes("/")).some(namedLike(manifests)),
  );
  return [...new Set(present.map(({ language }) => language))].map((language) => {
    const rivals = present.filter((each) => each.language === language);
    const locked = rivals.filter(lockOf);
    const fitting = (each: Ecosystem): boolean => each.fits?.(folder) ?? true;
    const own = (locked.find(fitting) ?? locked[0] ?? rivals.find(fitting)) as Ecosystem;
    const ecosystem = standInFor(own, env) ?? own;
    const lock = lockOf(ecosystem) ?? (ecosystem.needsLockFile ? ecosystem.lockFiles?.[0] : undefined);
    const regenerate = resolved(ecosystem.regenerate);
    const manifests = inputNames(ecosystem).map((each) => `${prefix}**/${each}`);
    return {
      ecosystem,
      lacking: own === ecosystem ? undefined : own,
      folder: name,
      packages: [...new Set(files.filter(namedLike(ecosystem.manifests)).map((path) => posix.dirname(prefix + path)))],
      inputs: files.filter(namedLike(inputNames(ecosystem))).map((path) => prefix + path),
      lockFile: lock && regenerate ? { path: prefix + lock, manifests, regenerate } : undefined,
      install: resolved(lock ? ecosystem.install : (ecosystem.installUnlocked ?? ecosystem.install)),
      checks: ecosystem.checks(folder).map(atRoot),
    };
  });
}

function standInFor({ programs: [tool = ""], standIn }: Ecosystem, env: Environment): Ecosystem | undefined {
  const isHere = (program: string): boolean => findProgram(program, { root: "/" }, env) !== undefined;
  if (!standIn || isHere(tool) || !isHere(standIn.program)) return undefined;
  return ECOSYSTEMS.find(({ name }) => name === standIn.name);
}

function inputNames({ manifests, settings = [] }: Ecosystem): string[] {
  return [...manifests, ...settings];
}
