import { matching } from "../../protocol/globs.ts";
import { folded, oneLine } from "../../protocol/text.ts";
import { GENERATED_MARKER, type Role } from "./role-file.ts";
import type { Roster } from "./roster.ts";

export const ROUTING_FILE = ".claude/rules/agent-routing.md";

export interface Route {
  role: Role;
  /** Each path that calls for it, with the globs that say so. */
  matches: { path: string; globs: string[] }[];
}

export interface Routing {
  routes: Route[];
  uncovered: string[];
}

/** Many reviewers have Bash, to run `git diff`, and are verifiers only by their tools. */
export function isRouted({ scope, class: roleClass, classFrom }: Role): boolean {
  return scope.length > 0 && (roleClass === "reviewer" || (roleClass === "verifier" && classFrom === "tools"));
}

/** A scope of exclusions alone means everything else. */
export function globsOf({ scope }: Role): string[] {
  return scope.every((glob) => glob.startsWith("!")) ? ["**", ...scope] : scope;
}

/** Which reviewers these paths call for. */
export function routePaths({ roles }: Roster, paths: readonly string[]): Routing {
  const routes = roles.filter(isRouted).flatMap((role) => {
    const scope = globsOf(role);
    const matches = paths.map((path) => ({ path, globs: matching(scope, path) })).filter(({ globs }) => globs.length);
    return matches.length > 0 ? [{ role, matches }] : [];
  });
  const covered = new Set(routes.flatMap(({ matches }) => matches.map(({ path }) => path)));
  return { routes, uncovered: paths.filter((path) => !covered.has(path)) };
}

/** The role that is simply called `reviewer` or `verifier`. Among namesakes, the one in team's own folder comes first. */
export function generalRole({ roles }: Roster, name: "reviewer" | "verifier"): Role | undefined {
  return roles.find((role) => folded(role.name) === name);
}

/** The start of the ids that are made from another. It leaves room for a role's name. */
export function idPrefix(id: string): string {
  return `${oneLine(id, 32).replace(/[.…]+$/, "")}-`;
}

/** A task id that says whose task it is and is not in `taken`, which it joins. */
export function taskIdFor(prefix: string, { name }: Pick<Role, "name">, taken: Set<string>): string {
  const slug = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["role"];
  const base = oneLine(idPrefix(prefix) + slug.join("-"), 58).replace(/[-…]+$/, "");
  let id = base;
  for (let count = 2; taken.has(folded(id)); count++) id = `${base}-${count}`;
  taken.add(folded(id));
  return id;
}

const cell = (text: string): string => oneLine(text).replaceAll("|", "\\|");
const code = (text: string): string => (text.includes("`") ? `\`\` ${cell(text)} \`\`` : `\`${cell(text)}\``);

/** The rule file that tells a Claude Code session what `team route` knows. */
export function routingRules(roster: Roster): string {
  const routed = roster.roles.filter(isRouted);
  const senders = roster.roles.filter((role) => role.handoff_to);
  const general = generalRole(roster, "reviewer");
  const tableOf = (heads: string, rows: string[]): string => [heads, "|---|---|", ...rows].join("\n");
  const parts = [
    `<!-- ${GENERATED_MARKER} from the agent files. Change those, then run: team route --write -->`,
    "# Agent routing",
    "After a change, call every reviewer whose scope matches a changed path, in parallel. `team route` lists them, and\n`team review` runs them. A scope says who should look; it is never permission to write.",
    routed.length === 0
      ? "No reviewer has a scope yet."
      : tableOf(
          "| Reviewer | Scope (`!` excludes) |",
          routed.map((role) => `| ${cell(role.ref)} | ${globsOf(role).map(code).join(", ")} |`),
        ),
    general && `Paths that no scope matches go to ${cell(general.ref)}.`,
    "Reviewers report and stop. A person decides what to fix, and a verifier then confirms each fix.",
    senders.length > 0 && "## Handoffs",
    senders.length > 0 &&
      tableOf(
        "| Role | May hand off to |",
        senders.map(({ ref, handoff_to = [] }) => `| ${cell(ref)} | ${cell(handoff_to.join(", ")) || "nobody"} |`),
      ),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
