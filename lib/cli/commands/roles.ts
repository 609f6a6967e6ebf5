import { say } from "../../messages/catalogue.ts";
import { paragraphs } from "../../messages/text-layout.ts";
import { defineCommand, EXIT } from "../command.ts";
import { choiceOf } from "../options/choice.ts";
import { describeRole, problemList, rolesTable, unreadableNote } from "../views/roles.ts";

const CLASSES = ["planner", "implementer", "reviewer", "verifier"] as const;

export const command = defineCommand({
  group: "Set up",
  summary: "List the roles in your agent files, show one, add one, lint them, or write a picker page",
  arguments: "[list|show|add|lint|panel] [ROLE]",
  options: {
    class: { value: CLASSES.join("|"), help: "add: the template to start from. Default reviewer" },
    description: { value: "TEXT", help: "add: what the role is for" },
    scope: { value: "GLOB", multiple: true, help: "add: the changes that it should look at" },
    alias: { value: "NAME", multiple: true, help: "add: a short name for it" },
    output: { value: "FILE", short: "o", help: "panel: where its HTML file goes; - prints it. Default: under .git" },
    force: { help: "panel: replace the --output file if it exists" },
  },
  examples: [
    "team roles",
    "team roles show @rev",
    'team roles add api-reviewer --scope "api/**"',
    "team roles lint",
    "team roles panel",
  ],
  async run({ args: [word = "list", name = ""], flags, team: open, usageError }) {
    const verb = choiceOf(word, ["list", "show", "add", "lint", "panel"], usageError);
    const isAboutOne = verb === "show" || verb === "add";
    if (isAboutOne && !name) usageError(say("usage.argumentMissing", { argument: "ROLE" }));
    if (!isAboutOne && name) usageError(say("usage.argumentExtra", { argument: name }));
    const { description, scope, alias: aliases } = flags;
    if (verb !== "add" && (flags.class ?? description ?? scope ?? aliases)) usageError(say("usage.onlyWithAdd"));
    if (verb === "panel")
      return (await import("../views/role-panel.ts")).rolePanelOutput(await open(), flags, usageError);
    const [team, roster] = await Promise.all([open(), import("../../commands/configure/roster.ts")]);
    if (verb === "show") {
      const role = await roster.showRole(team, name);
      return { json: role, text: () => describeRole(role) };
    }
    if (verb === "add") {
      const roleClass = choiceOf(flags.class ?? "reviewer", CLASSES, usageError);
      const role = await roster.addRole(team, { name, class: roleClass, description, scope, aliases });
      return { json: role, text: () => say("roles.added", { role: role.name, class: role.class, file: role.file }) };
    }
    if (verb === "lint") {
      const linted = await roster.lintRoles(team);
      const text = (): string => problemList(linted.problems) || say("roles.clean", { count: linted.roles.length });
      return { json: linted, text, exit: linted.problems.length > 0 ? EXIT.failed : EXIT.done };
    }
    const found = await roster.listRoles(team);
    return { json: found, text: () => paragraphs(rolesTable(found.roles), unreadableNote(found.problems)) };
  },
});
