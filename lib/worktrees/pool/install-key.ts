// All that decides what an install makes. Two worktrees with the same key get the same dependencies.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { gitFields } from "../../git/process.ts";
import type { Part } from "../../project/environment/detect.ts";
import type { InstallStep } from "../../project/environment/install-steps.ts";
import { leavesProject } from "../../protocol/globs.ts";
import { sha256 } from "../../protocol/pins.ts";
import { ifPresent, namesIn, readIfPresent } from "../../system/files.ts";
import { findProgram, realOrGiven } from "../../system/places.ts";
import { dependencyFolders } from "../borrow.ts";
import type { Site } from "../commands.ts";
import { unwantedLockFiles } from "../ignored-output.ts";
import { installKey } from "../install.ts";
import { readNotes } from "../notes.ts";
import { describePython } from "../python.ts";

/** Tracked files that package managers, version managers and well-known packages read as they install. */
const FURTHER_INPUTS = [
  "**/patches/**",
  "**/*.prisma",
  "**/.pnpmfile.*",
  "**/.yarn/releases/**",
  "**/.yarn/plugins/**",
  "**/constraints*.txt",
  "**/.nvmrc",
  "**/.node-version",
  "**/.ruby-version",
  "**/.tool-versions",
  "**/*mise.toml",
];
const USERS_SETTINGS = [
  ".npmrc",
  ".yarnrc",
  ".yarnrc.yml",
  ".config/pnpm/rc",
  ".config/pip/pip.conf",
  ".bundle/config",
];
const INSTALL_VARIABLE = /^(NODE_ENV|(npm_config|pnpm_config|YARN|BUN|UV|PIP|POETRY|PIPENV|BUNDLE|COMPOSER|MIX)_.*)$/i;
/** `npm run` and `npx` set these for whatever they start, and team sets the last. */
const INCIDENTAL =
  /^(npm_config_(cache|(global|local)_prefix|prefix|(global|user)config|init_module|node_gyp|noproxy|npm_version|user_agent|loglevel|update_notifier|yes)|UV_PROJECT_ENVIRONMENT)$/;

const modifiedAt = (path: string): number | undefined => ifPresent(() => statSync(path).mtimeMs);

export async function poolKey(site: Site, steps: readonly InstallStep[]): Promise<string> {
  const { team, worktree } = site;
  const { cwd, env } = worktree;
  const parts = steps.flatMap((step) => step.parts);
  // A command of the project's own goes by the files that it names, such as its script.
  const named = steps
    .filter(({ isPlain }) => !isPlain)
    .flatMap(({ command }) => command.split(/[\s;&|()<>='"]+/))
    .flatMap((word) => (word === "make" ? ["Makefile", "makefile", "GNUmakefile"] : posix.normalize(word)))
    .filter((path) => !leavesProject(path) && ifPresent(() => statSync(join(cwd, path)))?.isFile());
  // These count also where the copy list brought them.
  const settings = parts.flatMap(({ ecosystem, folder }) =>
    (ecosystem.settings ?? []).map((each) => join(folder, each)),
  );
  const files = [
    ...[...named, ...settings].map((path) => join(cwd, path)),
    ...USERS_SETTINGS.map((path) => join(env.HOME ?? "/", path)),
  ];
  const all = [
    installKey(worktree, steps),
    [process.platform, process.arch, process.version, realOrGiven(join(cwd, "..", "..")), team.checkout],
    await gitFields(worktree, ["ls-files", "-z", "--stage", "--", ...FURTHER_INPUTS.map((each) => `:(glob)${each}`)]),
    files.map((path) => sha256(ifPresent(() => readFileSync(path)) ?? "")),
    Object.entries(env)
      .filter(([name]) => INSTALL_VARIABLE.test(name) && !INCIDENTAL.test(name))
      .sort(),
    parts.filter(({ lockFile }) => !lockFile).map((part) => usersInstall(team.checkout, part)),
    parts.filter(({ ecosystem }) => ecosystem.language === "python").map((part) => pythonKey(site, part)),
  ];
  return sha256(JSON.stringify(all)).slice(0, 16);
}

/** With no lock file, an install starts from the user's own. Each tool notes its state in a hidden file there. */
function usersInstall(checkout: string, part: Part): unknown[] {
  const state = (folder: string, name: string): unknown => {
    if (!name.startsWith(".")) return name;
    const stats = ifPresent(() => statSync(join(folder, name)));
    return stats?.isFile() ? stats.mtimeMs : [];
  };
  return [
    dependencyFolders(part).flatMap((path) =>
      namesIn(join(checkout, path)).flatMap((name) => state(join(checkout, path), name)),
    ),
    unwantedLockFiles(part).map((path) => readIfPresent(join(checkout, path))),
  ];
}

/** An install leaves out what the user's environment has, and an editable one lists the project's packages. */
function pythonKey({ worktree }: Site, { folder }: Part): unknown[] {
  const { virtualEnv } = readNotes(worktree) ?? {};
  const facts = virtualEnv ? describePython(join(worktree.cwd, virtualEnv)) : undefined;
  const python = findProgram("python3", { root: "/" }, worktree.env);
  const packagesIn = (top: string): string[] =>
    namesIn(top).filter((name) => name.endsWith(".py") || existsSync(join(top, name, "__init__.py")));
  return [
    virtualEnv,
    facts ? [facts.prefix, facts.sites.map((site) => [site, modifiedAt(site)])] : python && realpathSync(python),
    [".", "src"].map((top) => packagesIn(join(worktree.cwd, folder, top))),
  ];
}
