import type { Routed, RoutedRole } from "../../commands/configure/route.ts";
import { say } from "../../messages/catalogue.ts";
import { block, paragraphs } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { defineCommand } from "../command.ts";
import { pathTable, unreadableNote } from "../views/roles.ts";

function describeRouting({ paths, reviewers, others, uncovered, problems }: Routed): string {
  const tableOf = ({ matches }: RoutedRole): string =>
    pathTable(matches.map(({ path, globs }) => [path, globs.join(", ")]));
  return paragraphs(
    paths.length === 0 && say("route.noChange"),
    ...reviewers.map((role) => block(oneLine(role.name), tableOf(role))),
    ...others.map((role) => block(say("route.other", { role: oneLine(role.name), class: role.class }), tableOf(role))),
    block(say("route.uncovered"), pathTable(uncovered.map((path) => [path]))),
    unreadableNote(problems),
  );
}

export const command = defineCommand({
  group: "Look",
  summary: "Say which reviewers a change calls for and why, and which paths nobody covers",
  arguments: "[PATH...]",
  options: {
    base: { value: "REV", help: "The change since HEAD forked from REV. Default: from the main branch" },
    staged: { help: "Only the staged change" },
    write: { help: "Write the routing as .claude/rules/agent-routing.md" },
    force: { help: "With --write, replace a file that team did not generate" },
  },
  examples: ["team route", "team route --staged", "team route lib/app.js", "team route --write"],
  async run({ args: paths, flags: { base, staged, write, force }, team: open, usageError }) {
    if ([paths.length > 0, base !== undefined, staged, write].filter(Boolean).length > 1)
      usageError(say("usage.oneChange"));
    const [team, { route, writeRouting }] = await Promise.all([open(), import("../../commands/configure/route.ts")]);
    if (write) {
      const written = await writeRouting(team, { force });
      const note = say(written.changed ? "route.written" : "route.current", { file: written.file });
      return { json: written, text: () => paragraphs(note, unreadableNote(written.problems)) };
    }
    const routed = await route(team, { paths, base, staged });
    return { json: routed, text: () => describeRouting(routed) };
  },
});
