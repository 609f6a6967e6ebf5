import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import type { HostConfig } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import type { Project } from "../../project/config.ts";
import { suggestion } from "../../protocol/suggest.ts";
import type { Environment } from "../../system/program.ts";
import { claudeHost } from "./claude.ts";
import { codexHost } from "./codex.ts";
import { commandHost } from "./command.ts";
import type { Host } from "./host.ts";
import { geminiHost, opencodeHost } from "./presets.ts";

/** By the name of their program, in the order in which PATH is searched. */
const ADAPTERS = { claude: claudeHost, codex: codexHost, gemini: geminiHost, opencode: opencodeHost };
const BUILT_IN = Object.keys(ADAPTERS);

/** Agent files that were written for Claude Code name these, and no other host knows them. */
const CLAUDE_MODEL = /^((opus|sonnet|haiku|fable)(plan)?(\[\w+\])?$|claude-)/i;

/** What a task, the command line, a member or a role asks for. */
export interface Preference {
  host?: string;
  model?: string;
}

/** A checkout, which need not be a project yet. */
export type Setting = Pick<Project, "root"> & Partial<Project>;

export interface Choice {
  host: Host;
  model?: string;
}

export interface Unavailable {
  unavailable: string;
}

/** The first preference that names a host wins; then the project's; then the first host on PATH. */
export function chooseHost(project: Setting, env: Environment, preferences: Preference[]): Choice | Unavailable {
  const layers: Preference[] = [...preferences, project.config ?? {}];
  const name = layers.find(({ host }) => host)?.host ?? BUILT_IN.find((each) => findProgram(each, project, env));
  if (!name) return { unavailable: say("hosts.none", { hosts: BUILT_IN }) };
  const known = { ...Object.fromEntries(BUILT_IN.map((each) => [each, {}])), ...project.config?.hosts };
  if (!Object.hasOwn(known, name))
    return { unavailable: say("hosts.unknown", { host: name, hint: suggestion(name, Object.keys(known)) }) };
  const config = known[name] as HostConfig;
  const { command, resubmit } = config;
  const type = config.type ?? (!command && BUILT_IN.includes(name) ? (name as keyof typeof ADAPTERS) : "command");

  // A model goes with the host that was named beside it, so changing hosts cannot send one vendor's name to another.
  const model = layers
    .toSpliced(-1, 0, { model: config.model })
    .find(
      ({ host = name, model }) =>
        model &&
        model !== "inherit" &&
        host === name &&
        (["claude", "command"].includes(type) || !CLAUDE_MODEL.test(model)),
    )?.model;
  if (type === "command")
    return command
      ? { host: commandHost(name, command, resubmit), model }
      : { unavailable: say("hosts.noCommand", { host: name }) };
  const file = findProgram(command ?? type, project, env);
  return file
    ? { host: ADAPTERS[type](name, file), model }
    : { unavailable: say("hosts.notInstalled", { program: command ?? type }) };
}

/** A relative entry of PATH is passed over: in a worktree it would name what an agent wrote. */
export function findProgram(name: string, { root }: Setting, env: Environment): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return (name.includes("/") ? [resolve(root, name)] : folders.map((folder) => join(folder, name))).find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return statSync(path).isFile();
    } catch {
      return false;
    }
  });
}
