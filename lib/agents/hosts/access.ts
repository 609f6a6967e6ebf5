import type { FrozenRole, RoleClass } from "../../generated/types.ts";
import { EDITING, READING, WEB } from "../../project/roles/tools.ts";
import { matches } from "../../protocol/globs.ts";

const CLASS_TOOLS: Record<RoleClass, string[]> = {
  planner: READING,
  reviewer: READING,
  verifier: [...READING, "Bash"],
  implementer: [...READING, ...EDITING, "Bash"],
};

/** So that tests can be run where a plan names no check. */
const TEST_COMMANDS = [
  ...["npm", "pnpm", "yarn", "bun"].flatMap((manager) => [`${manager} test`, `${manager} run test`]),
  ...["cargo", "go", "make", "mix", "dotnet", "mvn", "./gradlew"].map((tool) => `${tool} test`),
  ...["node --test", "pytest", "python -m pytest", "uv run pytest", "bundle exec rspec"],
];
/** Edit tools cannot delete, rename or undo, and these cannot leave the worktree. */
export const FILE_COMMANDS = ["git rm", "git mv", "git restore", "git clean"];

/** What an agent may do: as much as both its role's class and its role's `tools` allow. */
export interface Access {
  tools: string[];
  /** The paths that its edit tools may change. A leading ! excludes. */
  write: string[];
  /** The command lines that it may run, with * for any text. */
  commands: string[];
  /** For a tool that the role names only with brackets, as in `Bash(git log *)`, what they hold. */
  limits: Map<string, string[]>;
}

export function accessOf(
  role: Pick<FrozenRole, "class" | "tools">,
  wanted: { write: readonly string[]; commands: readonly string[] },
): Access {
  const named = (role.tools ?? CLASS_TOOLS[role.class]).map((entry) => {
    const [, name = "", limit] = /^([^(]*)(?:\((.*)\))?$/s.exec(entry) ?? [];
    return { name: name.toLowerCase().replace("multiedit", "edit"), limit: limit === "*" ? undefined : limit };
  });
  const limits = new Map<string, string[]>();
  const tools = [...CLASS_TOOLS[role.class], ...WEB].filter((tool) => {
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
  const prefixes = new Set([...wanted.commands, ...TEST_COMMANDS, ...(write.length > 0 ? FILE_COMMANDS : [])]);
  const commands = limits.get("Bash") ?? [...prefixes].flatMap((prefix) => [prefix, `${prefix} *`]);
  return { tools, write, commands: tools.includes("Bash") ? commands : [], limits };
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
