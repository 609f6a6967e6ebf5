import { type Problem, problem } from "../../messages/errors.ts";
import { matches } from "../../protocol/globs.ts";
import { PROJECT_FILE } from "../../protocol/paths.ts";
import { suggestion } from "../../protocol/suggest.ts";
import { folded } from "../../protocol/text.ts";
import type { Roster } from "./names.ts";
import { rolesNamed } from "./names.ts";
import { isGenerated, type Role } from "./role-file.ts";
import { isRouted } from "./routing.ts";
import { ROUTING_FILE, routingRules } from "./routing-rules.ts";
import { writingTools } from "./tools.ts";

export interface LintContext {
  /** Every file of the project. */
  paths: readonly string[];
  /** The keys of `roles` in the project file. */
  overrides: readonly string[];
  /** The text of the routing rules, if there are any. */
  rules?: string;
}

/** All that is wrong with a roster: unreadable files, and readable ones that cannot mean what they say. */
export function lintRoster(roster: Roster, { paths, overrides, rules }: LintContext): Problem[] {
  const used = new Map<string, boolean>();
  const isUsed = (glob: string): boolean => {
    if (!used.has(glob))
      used.set(
        glob,
        paths.some((path) => matches(glob, path)),
      );
    return used.get(glob) as boolean;
  };
  const isStale = rules !== undefined && isGenerated(rules) && rules.replaceAll("\r\n", "\n") !== routingRules(roster);
  return [
    ...roster.problems,
    ...roster.roles.flatMap((role) =>
      findings(roster, role, isUsed).map(([key, found]) => ({ ...found, file: role.file, line: role.lines[key] })),
    ),
    ...overrides
      .filter((role) => rolesNamed(roster, role).length === 0)
      .map((role) => ({ ...problem("OVERRIDE_UNUSED", { role, hint: nearest(roster, role) }), file: PROJECT_FILE })),
    ...(isStale ? [{ ...problem("ROUTING_STALE"), file: ROUTING_FILE }] : []),
  ];
}

function nearest({ roles }: Roster, name: string): string {
  return suggestion(
    name,
    roles.map((role) => role.name),
  );
}

function findings(roster: Roster, role: Role, isUsed: (glob: string) => boolean): [key: string, found: Problem][] {
  const found: [string, Problem][] = [];
  const names = { role: role.name, class: role.class };
  const writes = writingTools(role.tools);
  const others = (name: string): string[] =>
    rolesNamed(roster, name).flatMap((other) => (other === role ? [] : other.file));

  if (role.class === "implementer" && writes.length === 0) found.push(["tools", problem("CANNOT_WRITE", names)]);
  if ((role.class === "reviewer" || role.class === "verifier") && writes.length > 0)
    found.push(
      role.tools
        ? ["tools", problem("JUDGE_WRITES", { ...names, tools: writes })]
        : ["role", problem("JUDGE_HAS_ALL", names)],
    );
  if (role.ref !== role.name)
    found.push(["name", problem("NAME_SHARED", { name: role.name, files: others(role.name) })]);
  for (const name of role.aliases.filter((alias) => folded(alias) !== folded(role.name) && others(alias).length > 0))
    found.push(["aliases", problem("NAME_SHARED", { name, files: others(name) })]);
  for (const name of role.handoff_to?.filter((each) => rolesNamed(roster, each).length === 0) ?? [])
    found.push(["handoff_to", problem("HANDOFF_TO_NOBODY", { name, hint: nearest(roster, name) })]);
  for (const glob of role.scope.filter((each) => !each.startsWith("!") && !isUsed(each)))
    found.push(["scope", problem("SCOPE_UNUSED", { glob })]);
  if (role.scope.length > 0 && role.classFrom === "tools" && !isRouted(role))
    found.push(["scope", problem("SCOPE_NOT_ROUTED", names)]);
  return found;
}
