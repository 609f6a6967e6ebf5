import type { RoleView } from "../../commands/configure/roster.ts";
import { say } from "../../messages/catalogue.ts";
import { describeProblem, type Problem } from "../../messages/errors.ts";
import { firstRows } from "../../messages/lists.ts";
import { block, lines, paragraphs, table } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";

const MOST_PATHS = 20;

export function problemList(problems: readonly Problem[]): string {
  return lines(...problems.map((each) => oneLine(describeProblem(each))));
}

export function unreadableNote(problems: readonly Problem[]): string {
  return block(say("roles.unreadable"), problemList(problems));
}

/** Rows about paths, cut short where a large change would bury the rest. */
export function pathTable(rows: readonly string[][]): string {
  return firstRows(rows, MOST_PATHS, (first) => table(first.map((row) => row.map((cell) => oneLine(cell)))));
}

export function rolesTable(roles: readonly RoleView[]): string {
  if (roles.length === 0) return say("roles.none");
  return table(
    roles.map(({ ref, name, aliases, class: roleClass, description }) => [
      oneLine([name, ...(ref === name ? [] : [`(${ref})`]), ...aliases.map((alias) => `@${alias}`)].join(" ")),
      roleClass,
      oneLine(description.replace(/\\n.*/s, "").slice(0, 200), 70),
    ]),
  );
}

export function describeRole(role: RoleView & { prompt?: string }): string {
  const listed = (items: string[] | null, unlimited = ""): string => (items ? items.join(", ") || "-" : unlimited);
  const rows = [
    ["id", role.id],
    ["file", role.file],
    ["class", say(`roles.classFrom.${role.classFrom}`, { class: role.class })],
    ["tools", listed(role.tools, say("roles.allTools"))],
    ["scope", listed(role.scope)],
    ["handoff_to", listed(role.handoff_to, say("roles.anyRole"))],
    ["aliases", listed(role.aliases)],
    ["host", role.host ?? "-"],
    ["model", role.model ?? "-"],
  ];
  return paragraphs(
    block(role.name, table(rows.map((row) => row.map((cell) => oneLine(cell))))),
    role.description,
    role.prompt,
  );
}
