import type { FrozenRole, RoleClass } from "../../generated/types.ts";
import { EDITING, READING, WEB } from "../../project/roles/tools.ts";
import { matches } from "../../protocol/globs.ts";
import { EVERYDAY_COMMANDS, TEST_COMMANDS } from "./everyday-commands.ts";

export { FILE_COMMANDS } from "./everyday-commands.ts";

const CLASS_TOOLS: Record<RoleClass, string[]> = {
  planner: READING,
  reviewer: READING,
  verifier: [...READING, "Bash"],
  implementer: [...READING, ...EDITING, "Bash"],
};

/** The tools that `team` serves to an agent. They run outside its sandbox. */
export const TEAM_TOOLS = ["run_checks", "install_dependencies", "request_paths", "ask_person"] as const;
export type TeamTool = (typeof TEAM_TOOLS)[number];

/** What a host's sandbox lets a command do, besides writing in the worktree. It never has the network. */
export interface Sandbox {
  /** Git commands that write work, such as `git mv` and `git restore`. */
  gitWrites: boolean;
  /** A test can listen on a local port. */
  ports: boolean;
}

/** What an agent may do: as much as its role's class, its role's `tools` and its host all allow. */
export interface Access extends Sandbox {
  tools: string[];
  /** The paths that its edit tools may change when it starts. A leading ! excludes. */
  write: string[];
  /** `sandboxed`: any command, inside the host's sandbox. `listed`: only `commands`. */
  shell: "sandboxed" | "listed" | "none";
  /** For a `listed` shell, the command lines that it may run, with * for any text. */
  commands: string[];
  /** For a tool that the role names only with brackets, as in `Bash(git log *)`, what they hold. */
  limits: Map<string, string[]>;
  /** Which of our tools it has. */
  teamTools: TeamTool[];
}

/** What the agent of a dispatched task can be given on this machine. */
export interface Offer {
  sandbox?: Sandbox;
  teamTools?: TeamTool[];
}

export function accessOf(
  role: Pick<FrozenRole, "class" | "tools">,
  wanted: { write: readonly string[]; commands: readonly string[] },
  offer?: Offer,
): Access {
  // Only a dispatcher throws away what a reviewer's commands write, so elsewhere it has no shell.
  const ofClass = [...CLASS_TOOLS[role.class], ...(offer && role.class === "reviewer" ? ["Bash"] : [])];
  const named = (role.tools ?? ofClass).map((entry) => {
    const [, name = "", limit] = /^([^(]*)(?:\((.*)\))?$/s.exec(entry) ?? [];
    return { name: name.toLowerCase().replace("multiedit", "edit"), limit: limit === "*" ? undefined : limit };
  });
  const limits = new Map<string, string[]>();
  const tools = [...ofClass, ...WEB].filter((tool) => {
    const entries = named.filter(({ name }) => name === tool.toLowerCase());
    if (entries.length === 0) return false;
    if (entries.some(({ limit }) => limit === undefined)) return true;
    limits.set(
      tool,
      entries.flatMap(({ limit }) => limit ?? []),
    );
    // No host can confine reading to a part of the worktree.
    return !READING.includes(tool);
  });
  const editors = tools.filter((tool) => EDITING.includes(tool));
  // Hosts have one rule for all edit tools, so each tool's limit binds them all.
  const write = editors.reduce((scope, tool) => within(scope, limits.get(tool)), editors[0] ? [...wanted.write] : []);
  const hasShell = tools.includes("Bash");
  const sandbox = hasShell ? offer?.sandbox : undefined;
  const shell = !hasShell ? "none" : sandbox && !limits.has("Bash") ? "sandboxed" : "listed";
  const listed = [...wanted.commands, ...(role.class === "reviewer" ? TEST_COMMANDS : EVERYDAY_COMMANDS)];
  const commands = limits.get("Bash") ?? [...new Set(listed)].flatMap((prefix) => [prefix, `${prefix} *`]);
  const mayRun = write.length > 0 || (hasShell && !limits.has("Bash"));
  const isOfUse: Record<TeamTool, boolean> = {
    run_checks: mayRun,
    install_dependencies: mayRun,
    request_paths: write.length > 0,
    ask_person: true,
  };
  return {
    tools,
    write,
    shell,
    commands: shell === "listed" ? commands : [],
    gitWrites: hasShell && write.length > 0 && !limits.has("Bash") && (sandbox?.gitWrites ?? true),
    ports: hasShell && (sandbox?.ports ?? true),
    limits,
    teamTools: (offer?.teamTools ?? []).filter((tool) => isOfUse[tool]),
  };
}

/** Whether the agent has this tool with no limit in brackets. */
export function hasWhole({ tools, limits }: Access, tool: string): boolean {
  return tools.includes(tool) && !limits.has(tool);
}

/** For a host that asks us about each edit and command. Limits on other tools cannot be held there. */
export function hasTool(access: Access, tool: string): boolean {
  if (EDITING.includes(tool)) return access.tools.includes(tool) && access.write.length > 0;
  return tool === "Bash" ? access.shell !== "none" : hasWhole(access, tool);
}

/** Whether a role that names its edit tools with brackets, as in `Write(docs/**)`, leaves them this path. */
export function withinEditLimits({ limits }: Access, path: string): boolean {
  return EDITING.every((tool) => limits.get(tool)?.some((limit) => matches(limit, path)) ?? true);
}

/** Of two patterns, the one that lies inside the other. */
function within(scope: string[], limits: string[] | undefined): string[] {
  if (!limits) return scope;
  return scope.flatMap((pattern) =>
    pattern.startsWith("!") || limits.some((limit) => matches(limit, pattern))
      ? pattern
      : limits.filter((limit) => matches(pattern, limit)),
  );
}
