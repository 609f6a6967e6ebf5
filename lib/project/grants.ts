import type { FrozenRole, Grant, GrantAction, GrantedRole, RoleClass } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { STATE_FOLDER } from "../protocol/paths.ts";

export const AUTHORIZATION_FILE = `${STATE_FOLDER}/authorization.json`;
export const ACTIONS: readonly GrantAction[] = ["start", "dispatch", "review", "rework"];

const POWER: Record<RoleClass, number> = { reviewer: 0, planner: 0, verifier: 1, implementer: 2 };

/** What a Manager wants to do on its own. */
export interface Request {
  roles: readonly Pick<FrozenRole, "id" | "name" | "class" | "tools">[];
  actions: readonly GrantAction[];
  helpers?: boolean;
}

function hasGrown(role: Request["roles"][number], granted: GrantedRole): boolean {
  const { tools } = granted;
  const hasMoreTools = tools && !role.tools?.every((tool) => tools.includes(tool));
  return hasMoreTools || POWER[role.class] > POWER[granted.class];
}

/** What a grant lacks for a request. */
function shortfall(grant: Grant, { roles, actions, helpers }: Request): Problem[] {
  const names = { grant: grant.id };
  if (grant.revoked) return [problem("GRANT_REVOKED", { ...names, by: grant.revoked.by })];
  const granted = new Map(grant.roles.map((role) => [role.id, role]));
  return [
    ...roles.flatMap((role) => {
      const known = granted.get(role.id);
      if (!known) return problem("GRANT_LACKS_ROLE", { ...names, role: role.name });
      return hasGrown(role, known) ? problem("GRANT_ROLE_GREW", { ...names, role: role.name }) : [];
    }),
    ...actions
      .filter((action) => !grant.actions.includes(action))
      .map((action) => problem("GRANT_LACKS_ACTION", { ...names, action })),
    ...(helpers && !grant.helpers ? [problem("GRANT_LACKS_HELPERS", names)] : []),
  ];
}

/** One grant must cover a whole request: two narrow ones do not add up to something that nobody said. */
export function coveringGrants(grants: readonly Grant[], request: Request): Grant[] {
  return grants.filter((grant) => shortfall(grant, request).length === 0);
}

/** Why no grant covers a request. Of the revoked ones, it names the one in `relied` or else the latest. */
export function refusals(grants: readonly Grant[], request: Request, relied?: string): Problem[] {
  const telling = grants.filter(({ id, revoked }) => !revoked || id === relied);
  const found = (telling.length > 0 ? telling : grants.slice(-1)).flatMap((grant) => shortfall(grant, request));
  return found.length > 0 ? found : [problem("NO_GRANT")];
}
