import type { Grant, Statement } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { block, lines, paragraphs } from "../../messages/text-layout.ts";
import { ACTIONS, AUTHORIZATION_FILE } from "../../project/grants.ts";
import { oneLine } from "../../protocol/text.ts";
import { defineCommand } from "../command.ts";
import { choiceOf } from "../options/choice.ts";

function describeStatement(key: "auth.grantedBy" | "auth.revokedBy", { by, time, quote, ref }: Statement): string {
  const words = [quote && `"${oneLine(quote)}"`, ref && `(${oneLine(ref)})`];
  return [say(key, { by, date: time.slice(0, 10) }), ...words].filter(Boolean).join(" ");
}

function describeGrant({ id, granted, revoked, roles, actions, helpers }: Grant): string {
  return block(
    say(revoked ? "auth.isRevoked" : "auth.isStanding", { grant: id }),
    lines(
      describeStatement("auth.grantedBy", granted),
      revoked && describeStatement("auth.revokedBy", revoked),
      say("auth.roles", { roles: roles.map(({ name }) => oneLine(name)) }),
      say("auth.actions", { actions }),
      say(helpers ? "auth.withHelpers" : "auth.withoutHelpers"),
    ),
  );
}

export const command = defineCommand({
  group: "Decide",
  summary: "Grant, revoke, list or check what a Manager may do on its own",
  arguments: "[grant|revoke|list|check] [GRANT]",
  options: {
    role: { value: "ROLE", multiple: true, help: "A role that it may use. A grant's default: all that exist now" },
    action: { value: ACTIONS.join("|"), multiple: true, help: "What it may do. A grant's default: all four" },
    helpers: { help: "It may use temporary helpers where a role has no standing member" },
    quote: { value: "WORDS", help: "The person's own words" },
    ref: { value: "WHERE", help: "Where they said so: a message, a ticket, terminal" },
  },
  examples: [
    'team auth grant --quote "Run routine fixes without asking" --ref terminal --helpers',
    "team auth check --role reviewer --action review",
    "team auth revoke",
    "team auth list",
  ],
  async run({ args: [word = "list", id], flags, team: open, usageError }) {
    const verb = choiceOf(word, ["grant", "revoke", "list", "check"], usageError);
    if (id && verb !== "revoke") usageError(say("usage.argumentExtra", { argument: id }));
    const actions = flags.action?.flatMap((each) => each.split(",")).map((each) => choiceOf(each, ACTIONS, usageError));
    const coverage = { roles: flags.role, actions, helpers: flags.helpers };
    if (verb === "revoke" && (flags.role || actions || flags.helpers)) usageError(say("usage.revokeWhole"));
    const { checkGrant, grant, listGrants, revoke } = await import("../../commands/authorize/manage.ts");
    const team = await open();
    const saved = say("auth.saved", { file: AUTHORIZATION_FILE });
    if (verb === "grant") {
      const granted = await grant(team, { ...coverage, quote: flags.quote, ref: flags.ref });
      const note = granted.created ? saved : say("auth.alreadyGranted");
      return { json: granted, text: () => paragraphs(describeGrant(granted.grant), note) };
    }
    if (verb === "check") {
      const covering = await checkGrant(team, coverage);
      return { json: { allowed: true, grant: covering }, text: () => describeGrant(covering) };
    }
    if (verb === "revoke") {
      const { revoked } = await revoke(team, { grant: id, quote: flags.quote, ref: flags.ref });
      const note = revoked.length > 0 ? saved : say("auth.nothingToRevoke");
      return { json: { revoked }, text: () => paragraphs(...revoked.map(describeGrant), note) };
    }
    const { grants } = await listGrants(team);
    return { json: { grants }, text: () => paragraphs(...grants.map(describeGrant)) || say("NO_GRANT") };
  },
});
