import { oneLine } from "../../protocol/text.ts";
import type { Roster } from "./names.ts";
import { GENERATED_MARKER } from "./role-file.ts";
import { generalRole, globsOf, isRouted } from "./routing.ts";

export const ROUTING_FILE = ".claude/rules/agent-routing.md";

const cell = (text: string): string => oneLine(text).replaceAll("|", "\\|");
const code = (text: string): string => (text.includes("`") ? `\`\` ${cell(text)} \`\`` : `\`${cell(text)}\``);

/** The rule file that tells a Claude Code session what `team route` knows. */
export function routingRules(roster: Roster): string {
  const routed = roster.roles.filter(isRouted);
  const others = roster.roles.filter((role) => role.scope.length > 0 && !isRouted(role));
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
    others.length > 0 && "## Other roles\n\nPrefer these for planning, building or verifying a change in their scope.",
    others.length > 0 &&
      tableOf(
        "| Role | Scope (`!` excludes) |",
        others.map((role) => `| ${cell(role.ref)} (${role.class}) | ${globsOf(role).map(code).join(", ")} |`),
      ),
    senders.length > 0 && "## Handoffs",
    senders.length > 0 &&
      tableOf(
        "| Role | May hand off to |",
        senders.map(({ ref, handoff_to = [] }) => `| ${cell(ref)} | ${cell(handoff_to.join(", ")) || "nobody"} |`),
      ),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
