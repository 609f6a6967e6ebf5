import type { HostConfig } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import type { Project } from "../../project/config.ts";
import { suggestion } from "../../protocol/suggest.ts";
import { findProgram } from "../../system/places.ts";
import type { Environment } from "../../system/program.ts";
import { plainAcpHost } from "./acp/acp-host.ts";
import { BUILT_IN_HOSTS, type BuiltInHost, HOST_KINDS } from "./built-in.ts";
import { commandHost } from "./command.ts";
import type { Host } from "./host.ts";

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
  const name =
    layers.find(({ host }) => host)?.host ?? BUILT_IN_HOSTS.find((each) => findProgram(programOf(each), project, env));
  if (!name) return { unavailable: say("hosts.none", { hosts: [...BUILT_IN_HOSTS] }) };
  const known = { ...Object.fromEntries(BUILT_IN_HOSTS.map((each) => [each, {}])), ...project.config?.hosts };
  if (!Object.hasOwn(known, name))
    return { unavailable: say("hosts.unknown", { host: name, hint: suggestion(name, Object.keys(known)) }) };
  const config = known[name] as HostConfig;
  const { command, args = [], resubmit } = config;
  const type = config.type ?? (!command && Object.hasOwn(HOST_KINDS, name) ? (name as BuiltInHost) : "command");

  const isForeign = (model: string): boolean =>
    type !== "command" &&
    type !== "acp" &&
    BUILT_IN_HOSTS.some((other) => other !== type && HOST_KINDS[other].ownModels?.test(model));
  // A model goes with the host that was named beside it, so changing hosts cannot send one vendor's name to another.
  const model = layers
    .toSpliced(-1, 0, { model: config.model })
    .find(({ host = name, model }) => model && model !== "inherit" && host === name && !isForeign(model))?.model;
  const program = type === "command" || type === "acp" ? command : (command ?? programOf(type));
  if (!program) return { unavailable: say("hosts.noCommand", { host: name }) };
  if (config.args && type !== "acp") return { unavailable: say("hosts.strayArgs", { host: name }) };
  if (type === "command") return { host: commandHost(name, program, resubmit), model };
  const file = findProgram(program, project, env);
  const open = type === "acp" ? plainAcpHost(args) : HOST_KINDS[type].open;
  return file ? { host: open(name, file), model } : { unavailable: say("hosts.notInstalled", { program }) };
}

function programOf(host: BuiltInHost): string {
  return HOST_KINDS[host].program ?? host;
}
