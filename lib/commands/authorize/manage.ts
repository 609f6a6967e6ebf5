import { requirePerson, type Team } from "../../clone/team.ts";
import type { Grant, GrantAction, Statement } from "../../generated/types.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { TeamError } from "../../messages/errors.ts";
import { requireOwnProject } from "../../project/config.ts";
import { ACTIONS, coveringGrants } from "../../project/grants.ts";
import { requireRole } from "../../project/roles/names.ts";
import { loadRoster } from "../../project/roles/roster.ts";
import { randomHex } from "../../system/random.ts";
import { grantsOf, requireGrant } from "./enforce.ts";
import { updateLedger } from "./ledger.ts";

export interface Coverage {
  roles?: string[];
  actions?: GrantAction[];
  /** Temporary helpers may work where a role has no standing member. */
  helpers?: boolean;
}

export interface Words {
  quote?: string;
  ref?: string;
}

export interface Granted {
  grant: Grant;
  /** False when a standing grant covered it already. */
  created: boolean;
}

async function statementOf({ repo }: Team, { quote, ref }: Words): Promise<Statement> {
  const { author } = await ObjectWriter.open(repo);
  return {
    by: author,
    time: new Date().toISOString(),
    quote: quote?.trim() || undefined,
    ref: ref?.trim() || undefined,
  };
}

/** Records a standing grant. Its defaults, every role and action, are written out, so nothing added later joins it. */
export async function grant(team: Team, options: Coverage & Words): Promise<Granted> {
  requirePerson(team, "auth grant");
  const project = await requireOwnProject(team.repo, team.checkout);
  const granted = await statementOf(team, options);
  if (!granted.quote || !granted.ref) throw new TeamError("GRANT_WORDS_NEEDED", {});
  const roster = loadRoster(project);
  const named = options.roles?.map((name) => requireRole(roster, name)) ?? roster.roles;
  const request = {
    roles: [...new Set(named)].map(({ id, name, class: roleClass, tools }) => ({ id, name, class: roleClass, tools })),
    actions: ACTIONS.filter((action) => options.actions?.includes(action) ?? true),
    helpers: options.helpers ?? false,
  };
  const { id } = project.config;
  return updateLedger(team, ({ grants }) => {
    const standing = coveringGrants(grants, request).find((each) => each.project === id);
    if (standing) return { grant: standing, created: false };
    const added: Grant = { id: `GRANT-${randomHex(6)}`, project: id, granted, ...request, external_actions: false };
    grants.push(added);
    return { grant: added, created: true };
  });
}

/** Revokes one grant, or with none named every standing one. The entries stay in the ledger. */
export async function revoke(team: Team, options: Words & { grant?: string } = {}): Promise<{ revoked: Grant[] }> {
  requirePerson(team, "auth revoke");
  await requireOwnProject(team.repo, team.checkout);
  const statement = await statementOf(team, options);
  const id = options.grant?.trim().replace(/^(GRANT-)?/i, "GRANT-");
  return updateLedger(team, ({ grants }) => {
    if (id && !grants.some((each) => each.id === id)) throw new TeamError("UNKNOWN_GRANT", { grant: id });
    const revoked = grants.filter((each) => !each.revoked && each.id === (id ?? each.id));
    for (const each of revoked) each.revoked = statement;
    return { revoked };
  });
}

export async function listGrants(team: Team): Promise<{ grants: Grant[] }> {
  const { config } = await requireOwnProject(team.repo, team.checkout);
  return { grants: await grantsOf(team, config.id) };
}

/** The standing grant that covers all of this, or NOT_AUTHORIZED with what each grant lacks. */
export async function checkGrant(team: Team, { roles = [], actions = [], helpers }: Coverage = {}): Promise<Grant> {
  const project = await requireOwnProject(team.repo, team.checkout);
  const roster = loadRoster(project);
  const request = { roles: roles.map((name) => requireRole(roster, name)), actions, helpers };
  return requireGrant(team, project.config.id, request);
}
