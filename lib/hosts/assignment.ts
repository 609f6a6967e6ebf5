import { say } from "../messages/catalogue.ts";
import type { Project } from "../project/config.ts";
import { roleOf, type Task } from "../protocol/graph.ts";
import type { Assignee } from "../runs/claim.ts";
import type { Snapshot } from "../runs/snapshot.ts";
import type { Team } from "../runs/team.ts";
import { commandHost } from "./command-host.ts";
import type { Host } from "./host.ts";

/** How agents are chosen and limited in one dispatch. */
export interface AgentOptions {
  /** The host of every task that names none, over the role's and the project's. */
  host?: string;
  /** Seconds for an attempt whose task sets none. */
  timeout?: number;
}

export interface DispatchContext {
  team: Team;
  project: Project;
  options: AgentOptions;
}

export interface Assignment {
  host: Host;
  /** What the claim records. */
  assignee: Assignee;
}

/** Who does a task, or why nobody here can. Asked afresh before each claim. */
export async function assign(
  { project, options }: DispatchContext,
  { run }: Snapshot,
  task: Task,
): Promise<Assignment | { unavailable: string }> {
  if (task.run) return { host: commandHost("command", task.run), assignee: { host: "command" } };
  const { config } = project;
  const role = roleOf(run, task);
  const name = task.host ?? options.host ?? config.roles?.[role?.name ?? ""]?.host ?? role?.host ?? config.host;
  if (!name) return { unavailable: say("dispatch.noHost", { role: role?.name ?? "" }) };
  const command = config.hosts?.[name]?.command;
  return command
    ? { host: commandHost(name, command), assignee: { host: name } }
    : { unavailable: say("dispatch.unknownHost", { host: name }) };
}
