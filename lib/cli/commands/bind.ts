import { say } from "../../messages/catalogue.ts";
import { table } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Run",
  summary: "Give a role a member, who keeps one host session; or list and check the members",
  arguments: "[ROLE]",
  options: {
    host: { value: "NAME", help: "The session's host. Default: the role's" },
    session: { value: "ID", help: "A session that began in this project. Default: the role's member, else a new one" },
    new: { help: "Replace the role's member by a new session" },
    temporary: { help: "A helper for this run alone" },
    remove: { help: "Leave the role without a member, so that each attempt gets a new session" },
  },
  examples: ["team bind reviewer --host codex", "team bind reviewer --remove", "team bind"],
  async run({ args: [role], flags, team: open, usageError }) {
    const [first, ...others] = (["remove", "new", "session", "host", "temporary"] as const).filter(
      (name) => name in flags,
    );
    if (first && !role) usageError(say("usage.argumentMissing", { argument: "ROLE" }));
    const clash = first === "remove" ? others[0] : first === "new" && others.find((name) => name === "session");
    if (clash) usageError(say("usage.bindClash", { one: `--${first}`, other: `--${clash}` }));
    const { bind, members, unbind } = await import("../../agents/members/binding.ts");
    const team = await open();
    const found = role
      ? await (flags.remove ? unbind : bind)(team, { ...flags, role, fresh: flags.new })
      : await members(team, flags);
    const rows = found.members.map(({ role, host, session = say("bind.unopened"), temporary, blocked }) =>
      [
        role,
        say(temporary ? "bind.temporaryKind" : "bind.standingKind"),
        host,
        session,
        blocked ?? say("bind.idle"),
      ].map((cell) => oneLine(cell)),
    );
    return { json: found, text: () => table(rows) || say("bind.nobody", { run: found.run }) };
  },
});
