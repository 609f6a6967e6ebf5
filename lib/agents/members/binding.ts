import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { mayUseHelpers } from "../../commands/authorize/enforce.ts";
import type { FrozenRole, Member } from "../../generated/types.ts";
import { withoutRepository } from "../../git/process.ts";
import { openRepository } from "../../git/repository.ts";
import { isLanded } from "../../history/landed.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import { loadRun, type Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { say } from "../../messages/catalogue.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import type { Project } from "../../project/config.ts";
import { requireRole } from "../../project/roles/names.ts";
import { frozenRoleNamed, loadRoster } from "../../project/roles/roster.ts";
import { worktreeFolder } from "../../project/worktree-folder.ts";
import { isWithin } from "../../protocol/globs.ts";
import type { Run } from "../../protocol/graph.ts";
import { requireUnended } from "../../protocol/preconditions.ts";
import { randomHex } from "../../system/random.ts";
import { chooseHost } from "../hosts/choice.ts";
import type { Host } from "../hosts/host.ts";
import { changeMembers, holdsRoleIn, obstacleTo, readMembers, taskInHand } from "./store.ts";

const SESSION_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export interface BindOptions extends RunOption {
  role: string;
  host?: string;
  /** A session that exists. Without one, the role keeps its member, or gets one at its first task. */
  session?: string;
  /** Gives up the role's member for a new one. */
  fresh?: boolean;
  /** For this run alone. */
  temporary?: boolean;
}

export interface Members {
  run: string;
  /** `blocked` says why one could not take a task of this run now. */
  members: (Member & { blocked?: string })[];
}

/** The members that this run's roles have, each checked afresh. */
export async function members(team: Team, options: RunOption = {}): Promise<Members> {
  const snapshot = await openRun(team, options);
  const { run } = snapshot.state;
  const project = await projectOfRun(team, run);
  const checked = (member: Member) => ({
    ...member,
    blocked: obstacleTo(team, snapshot, member, chooseHost(project, team.repo.env, [member])),
  });
  return { run, members: readMembers(team).flatMap((member) => (holdsRoleIn(run, member) ? checked(member) : [])) };
}

/** Ties a host session to a role, in one run of this project. */
export async function bind(team: Team, options: BindOptions): Promise<Members> {
  requirePerson(team, "bind");
  const snapshot = await openRun(team, options);
  const { run } = snapshot.state;
  const project = await projectOfRun(team, run);
  if (await isLanded(team, snapshot)) throw new TeamError("RUN_LANDED", { run });
  requireUnended(snapshot.state);
  const role = roleIn(snapshot.run, project, options.role);
  const refuse = (why: string): never => {
    throw new TeamError("BIND_REFUSED", { role: role.ref, run, why });
  };
  if (options.temporary && !(await mayUseHelpers(team, snapshot.run))) refuse(say("bind.noHelpers"));
  await changeMembers(team, async (all) => {
    const current = all.find((member) => member.roleId === role.id && holdsRoleIn(run, member));
    const given = options.session?.trim().toLowerCase();
    const isSame = !options.fresh && (!given || given === current?.session);
    const kept = isSame ? current : undefined;
    if (current && !current.temporary && options.temporary) refuse(say("bind.standing"));
    if (kept && kept.project !== project.config.id) refuse(say("bind.otherProject"));
    if (kept && options.host && options.host !== kept.host) refuse(say("bind.otherHost", { host: kept.host }));
    const busy = current && (await whyNotIdle(team, snapshot, current, kept !== undefined));
    if (busy) refuse(busy);

    const choice = chooseHost(project, team.repo.env, [kept ?? options, role]);
    if ("unavailable" in choice) return refuse(choice.unavailable);
    const member: Member = {
      ...{ id: `MEMBER-${randomHex(6)}`, session: given, temporary: options.temporary || undefined, ...kept },
      ...{ project: project.config.id, run, roleId: role.id, role: role.ref, host: choice.host.name },
    };
    const unfit = await whyUnfit(team, project, choice.host, member, all);
    if (unfit) refuse(unfit);
    if (kept) return void Object.assign(kept, member);
    if (current) current.ended = true;
    all.push(member);
  });
  return members(team, { run });
}

/** From now on each of the role's attempts gets a new session. */
export async function unbind(team: Team, options: Pick<BindOptions, "role" | "run">): Promise<Members> {
  requirePerson(team, "bind");
  const { run } = (await openRun(team, options)).state;
  const project = await projectOfRun(team, run);
  await changeMembers(team, async (all) => {
    const holders = all.filter((member) => holdsRoleIn(run, member));
    // A member's role may have left the roster.
    const id =
      holders.find(({ role }) => role === options.role)?.roleId ?? requireRole(loadRoster(project), options.role).id;
    for (const member of holders) if (member.roleId === id) member.ended = true;
  });
  return members(team, { run });
}

function roleIn({ header }: Run, project: Project, name: string): FrozenRole {
  const role = frozenRoleNamed(project, header, name);
  if (!role) throw new TeamError("BIND_REFUSED", { role: name, run: header.id, why: say("bind.notInRun") });
  return role;
}

/** A member leaves a run only when that run has ended, and is replaced only while it has no task. */
async function whyNotIdle(team: Team, here: Snapshot, member: Member, isKept: boolean): Promise<string | undefined> {
  if (member.run === here.state.run && isKept) return undefined;
  const own = await loadRun(team, member.run).catch((error) =>
    hasCode(error, "UNKNOWN_RUN") ? undefined : Promise.reject(error),
  );
  const task = own && taskInHand(team, own, member);
  if (task) return say("member.busy", { role: member.role, task });
  const hasEnded = !own || own.state.status === "complete" || own.state.status === "cancelled";
  return isKept && !hasEnded ? say("bind.runOpen", { run: member.run }) : undefined;
}

/** Why a session cannot serve this role in this run of this project. */
async function whyUnfit(
  team: Team,
  project: Project,
  host: Host,
  member: Member,
  all: Member[],
): Promise<string | undefined> {
  const { session, run } = member;
  if (!host.findSession) return say("hosts.noSessions", { host: host.name });
  if (!session) return undefined;
  const stored = SESSION_ID.test(session) && host.findSession(session, team.repo.env);
  if (!stored) return say("bind.noSession", { host: host.name, session });
  const earlier = all.filter((each) => each.session === session);
  if (earlier.some((each) => each.project !== member.project)) return say("bind.otherProject");
  const rival = earlier.find(({ roleId }) => roleId !== member.roleId);
  if (rival) return say("bind.otherRole", { role: rival.role });
  if (earlier.some((each) => each.temporary && each.run !== run)) return say("bind.helper");
  if (earlier.length > 0) return undefined;
  const { folder = "" } = stored;
  if (isWithin(folder, join(worktreeFolder(project), run))) return undefined;
  if (isWithin(folder, worktreeFolder(project))) return say("bind.helper");
  return (await isOurs(team, folder)) ? undefined : say("bind.otherProject");
}

async function isOurs({ repo }: Team, folder: string): Promise<boolean> {
  if (!existsSync(folder)) return false;
  const other = await openRepository(folder, withoutRepository(repo.env)).catch((error) =>
    hasCode(error, "NOT_A_REPOSITORY") ? undefined : Promise.reject(error),
  );
  return other !== undefined && realpathSync(other.commonDir) === realpathSync(repo.commonDir);
}
