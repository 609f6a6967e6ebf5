import type { Team } from "../../clone/team.ts";
import type { FrozenRole, Grant, GrantAction, RunHeader } from "../../generated/types.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import type { Project } from "../../project/config.ts";
import { coveringGrants, type Request, refusals } from "../../project/grants.ts";
import type { CheckedPlan } from "../../project/plans/check-plan.ts";
import { type Run, roleOf, type Task } from "../../protocol/graph.ts";
import { recordOf } from "../../protocol/state.ts";
import { oneLine } from "../../protocol/text.ts";
import { readLedger } from "./ledger.ts";

export async function grantsOf(team: Team, project: string, header?: RunHeader): Promise<Grant[]> {
  return (await readLedger(team, header)).grants.filter((grant) => grant.project === project);
}

/** The grant that covers a request, preferring the one relied on so far. */
export async function requireGrant(team: Team, project: string, request: Request, header?: RunHeader): Promise<Grant> {
  const relied = header?.authority?.grant;
  const grants = await grantsOf(team, project, header);
  const covering = coveringGrants(grants, request);
  const found = covering.find(({ id }) => id === relied) ?? covering[0];
  if (!found) throw new TeamError("NOT_AUTHORIZED", {}, { problems: refusals(grants, request, relied) });
  return found;
}

/** What a run that a Manager starts rests on: nothing more if the plan has a person's words, else a grant. */
export async function managerAuthority(
  team: Team,
  { config }: Project,
  { plan, roles }: Omit<CheckedPlan, "problems">,
): Promise<RunHeader["authority"]> {
  if (plan.instruction?.trim()) return undefined;
  const claims = plan.tasks.filter(({ kind }) => kind !== "gate").map(({ kind }) => firstAction(kind));
  return { grant: (await requireGrant(team, config.id, { roles, actions: ["start", ...new Set(claims)] })).id };
}

function firstAction(kind: Task["kind"] | undefined): GrantAction {
  return kind === "review" ? "review" : "dispatch";
}

/**
 * The id of the grant under which a task may be claimed now. A run on a person's instruction needs none, but their
 * standing choice of members over helpers binds it too.
 */
export async function grantForClaim(
  team: Team,
  { run, state }: Pick<Snapshot, "run" | "state">,
  task: Task,
  { helper }: { helper?: boolean } = {},
): Promise<string | undefined> {
  const { authority, project } = run.header;
  const roles = [roleOf(run, task) ?? []].flat();
  if (!authority) {
    const choice = helper && (await membersOnlyChoice(team, run, roles[0]));
    if (choice) throw new TeamError("MEMBERS_ONLY", { grant: choice.id, role: shellWord(roles[0]?.ref ?? "") });
    return undefined;
  }
  const isRework = task.kind === "work" && !!recordOf(state, task.id).feedback?.length;
  const request = {
    roles,
    actions: [isRework ? "rework" : firstAction(task.kind)] as const,
    helpers: helper,
  };
  return (await requireGrant(team, project, request, run.header)).id;
}

/** Why a task may not be claimed now, by a temporary helper if `helper` is set; undefined if it may. */
export async function claimRefusal(...question: Parameters<typeof grantForClaim>): Promise<string | undefined> {
  try {
    await grantForClaim(...question);
    return undefined;
  } catch (error) {
    if (!(error instanceof TeamError)) throw error;
    if (hasCode(error, "MEMBERS_ONLY")) return `${error.message} ${error.action}`;
    return say("auth.blocked", { why: oneLine(error.detail || error.message) });
  }
}

/** The grant in which the person chose standing members only. Grants that name the role decide; without any, all do. */
async function membersOnlyChoice(
  team: Team,
  { header }: Pick<Run, "header">,
  role?: FrozenRole,
): Promise<Grant | undefined> {
  // A round of `team review` comes from no plan, and to ask for one is to ask for fresh reviewers.
  if (!header.source) return undefined;
  const standing = (await grantsOf(team, header.project, header)).filter(({ revoked }) => !revoked);
  const naming = standing.filter(({ roles }) => roles.some(({ id }) => id === role?.id));
  const deciding = naming.length > 0 ? naming : standing;
  return deciding.some(({ helpers }) => helpers) ? undefined : deciding.at(-1);
}

/** Whether a run may use temporary helpers for any role. */
export async function mayUseHelpers(team: Team, run: Pick<Run, "header">): Promise<boolean> {
  if (!run.header.authority) return !(await membersOnlyChoice(team, run));
  return (await grantsOf(team, run.header.project, run.header)).some((each) => each.helpers && !each.revoked);
}
