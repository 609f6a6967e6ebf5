// An install may run or copy the project's own code. What comes of that depends on the sources, and must not be kept.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Worktree } from "../../git/worktree-index.ts";
import { shellWord } from "../../messages/catalogue.ts";
import type { Part } from "../../project/environment/detect.ts";
import type { InstallStep } from "../../project/environment/install-steps.ts";
import { readIfPresent } from "../../system/files.ts";

const LOCAL_COPY = /"(file:|injected"\s*:\s*true)|inject-?workspace-?packages\W+true/i;
const NO_SCRIPTS = /^\s*ignore-?scripts\W+true/im;

export interface OwnCode {
  /** Does again what the install does with the sources. */
  commands: string[];
  /** A file that asks for more than that can do. */
  obstacle?: string;
}

function scriptsOf(manifest: string | undefined): string[] {
  try {
    return Object.keys(JSON.parse(manifest?.trim() || "{}").scripts ?? {});
  } catch {
    // The install will say what is wrong with it.
    return [];
  }
}

/** `run install` runs `preinstall` and `postinstall` too, and so does `run prepare` its two. */
function installScripts(manifest: string | undefined, stages: readonly string[]): string[] {
  const scripts = scriptsOf(manifest);
  return stages.flatMap((stage) =>
    (scripts.includes(stage) ? [stage] : [`pre${stage}`, `post${stage}`]).filter((name) => scripts.includes(name)),
  );
}

function ofNodePart({ cwd, env }: Worktree, { command, isPlain }: InstallStep, part: Part): OwnCode {
  const { ecosystem, folder, packages, inputs } = part;
  const text = (path: string): string | undefined => readIfPresent(join(cwd, path));
  const manifest = posix.join(folder, "package.json");
  const isWorkspace =
    /"workspaces"\s*:/.test(text(manifest) ?? "") || existsSync(join(cwd, folder, "pnpm-workspace.yaml"));
  const members = isWorkspace ? packages.map((each) => posix.join(each, "package.json")) : [manifest];
  const settings = inputs.filter((path) => !path.endsWith("package.json"));
  const copier = [...members, ...settings].find((path) => LOCAL_COPY.test(text(path) ?? ""));
  if (copier) return { commands: [], obstacle: copier };

  const npmrcs = [join(cwd, folder), env.HOME ?? "/"].map((each) => readIfPresent(join(each, ".npmrc")) ?? "");
  const variable = env.npm_config_ignore_scripts ?? env.NPM_CONFIG_IGNORE_SCRIPTS;
  if (command.includes("--ignore-scripts") || variable === "true" || npmrcs.some((each) => NO_SCRIPTS.test(each)))
    return { commands: [] };
  const stages = ["install", ...(ecosystem.name === "npm" ? ["prepublish"] : []), "prepare"];
  const scripted = members.filter((path) => installScripts(text(path), stages).length > 0);
  // Only the tool knows the order of a workspace's scripts, and which ones each version of Yarn runs.
  const canRepeat = isPlain && ecosystem.name !== "yarn";
  const addon = posix.join(folder, "binding.gyp");
  const obstacle = existsSync(join(cwd, addon)) ? addon : scripted.find((path) => !canRepeat || path !== manifest);
  const run = (name: string): string => `cd ./${shellWord(folder)} && ${ecosystem.name} run ${name}`;
  return { commands: installScripts(text(manifest), stages).map(run), obstacle };
}

function ofPart(worktree: Worktree, step: InstallStep, part: Part): OwnCode {
  if (part.ecosystem.language === "node") return ofNodePart(worktree, step, part);
  // Composer writes a map of the project's classes among the dependencies, and runs scripts of its own.
  const manifest = posix.join(part.folder, "composer.json");
  const text = part.ecosystem.language === "php" ? (readIfPresent(join(worktree.cwd, manifest)) ?? "") : "";
  const readsSources = /"(classmap[\w-]*|optimize-autoloader|(pre|post)-(install-cmd|autoload-dump))"/.test(text);
  return { commands: [], obstacle: readsSources ? manifest : undefined };
}

export function ownCodeIn(worktree: Worktree, steps: readonly InstallStep[]): OwnCode {
  const all = steps.flatMap((step) => step.parts.map((part) => ofPart(worktree, step, part)));
  return {
    commands: all.flatMap(({ commands }) => commands),
    obstacle: all.find(({ obstacle }) => obstacle)?.obstacle,
  };
}
