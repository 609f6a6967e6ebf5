import { say } from "../../messages/catalogue.ts";
import { paragraphs } from "../../messages/text-layout.ts";
import { defineCommand, EXIT } from "../command.ts";
import { choiceOf } from "../options/choice.ts";
import { describeRole, problemList, rolesTable, unreadableNote } from "../views/roles.ts";

const CLASSES = ["planner", "implementer", "reviewer", "verifier"] as const;

export const command = defineCommand({
  group: "Set up",
  summary:
    "List the roles in your agent files, show one, add one, give one an alias, lint them, or write a picker page",
  arguments: "[list|show|add|alias|lint|panel] [ROLE] [ALIAS...]",
  options: {
    class: { value: CLASSES.join("|"), help: "add: the template to start from. Default reviewer" },
    description: { value: "TEXT", help: "add: what the role is for" },
    scope: { value: "GLOB", multiple: true, help: "add: the changes that it should look at" },
    "handoff-to": { value: "ROLE", multiple: true, help: "add: a role that may follow it. Default: any" },
    alias: { value: "NAME", multiple: true, help: "add: a short name for it" },
    output: { value: "FILE", short: "o", help: "panel: where its HTML file goes; - prints it. Default: under .git" },
    force: { help: "panel: replace the --output file if it exists" },
  },
  examples: [
    "team roles",
    "team roles show @rev",
    'team roles add api-reviewer --scope "api/**"',
    "team roles alias reviewer rev",
    "team roles lint",
    "team roles panel",
  ],
  async run({ args: [word = "list", name = "", ...names], flags, team: open, usageError }) {
    const verb = choiceOf(word, ["list", "show", "add", "alias", "lint", "panel"], usageError);
    const isAboutOne = verb === "show" || verb === "add" || verb === "alias";
    if (isAboutOne && !name) usageError(say("usage.argumentMissing", { argument: "ROLE" }));
    if (!isAboutOne && name) usageError(say("usage.argumentExtra", { argument: name }));
    if (verb === "alias" && names.length === 0) usageError(say("usage.argumentMissing", { argument: "ALIAS" }));
    if (verb !== "alias" && names[0]) usageError(say("usage.argumentExtra", { argument: names[0] }));
    const { description, scope, alias: aliases, "handoff-to": handoffTo } = flags;
    if (verb !== "add" && (flags.class ?? description ?? scope ?? aliases ?? handoffTo))
      usageError(say("usage.onlyWithAdd"));
    if (verb === "panel")
      return (await import("../views/role-panel.ts")).rolePanelOutput(await open(), flags, usageError);
    const [team, roster] = await Promise.all([open(), import("../../commands/configure/roster.ts")]);
    if (verb === "show") {
      const role = await roster.showRole(team, name);
      return { json: role, text: () => describeRole(role) };
    }
    if (verb === "add") {
      const roleClass = choiceOf(flags.class ?? "reviewer", CLASSES, usageError);
      const role = await roster.addRole(team, { name, class: roleClass, description, scope, aliases, handoffTo });
      return { json: role, text: () => say("roles.added", { role: role.name, class: role.class, file: role.file }) };
    }
    if (verb === "alias") {
      const role = await roster.aliasRole(team, { role: name, aliases: names });
      return {
        json: role,
        text: () => say("roles.aliased", { role: role.name, aliases: role.aliases, file: role.file }),
      };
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
