import { hasBegun, localAttempts } from "../../clone/attempts.ts";
import { localPath } from "../../clone/local.ts";
import { lockPath, type Team } from "../../clone/team.ts";
import type { FrozenRole, Member } from "../../generated/types.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { type Run, roleOf, type Task } from "../../protocol/graph.ts";
import { storedJson } from "../../protocol/paths.ts";
import { claimedRecords } from "../../protocol/state.ts";
import { readJson, replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { isRunning } from "../../system/processes.ts";
import type { Choice, Unavailable } from "../hosts/choice.ts";

/** Sessions exist on one machine, so bindings are never committed. Ended ones stay, to tell whose a session was. */
export function readMembers({ repo }: Team): Member[] {
  return readJson(localPath(repo, "members.json")) ?? [];
}

export function changeMembers<Value>(team: Team, change: (members: Member[]) => Promise<Value>): Promise<Value> {
  return withLock(lockPath(team, "members"), async () => {
    const members = readMembers(team);
    const value = await change(members);
    replaceFile(localPath(team.repo, "members.json"), storedJson(members), 0o600);
    return value;
  });
}

/** A standing member holds its role in every run, bound to it or not. A temporary helper holds it in its own. */
export function holdsRoleIn(run: string, member: Member): boolean {
  return !member.ended && (!member.temporary || member.run === run);
}

export function memberFor(team: Team, { header }: Run, role: FrozenRole): Member | undefined {
  return readMembers(team).find((member) => member.roleId === role.id && holdsRoleIn(header.id, member));
}

/** Keeps the session that a member's first turn opened. */
export async function noteSession(team: Team, { id }: Member, session: string): Promise<void> {
  await changeMembers(team, async (members) => {
    for (const member of members) if (member.id === id) member.session = session;
  });
}

/** The task of its role that is claimed in this run, or whose agent is still being stopped. */
export function taskInHand({ repo }: Team, { run, state }: Snapshot, member: Member): string | undefined {
  const winding = localAttempts(repo, state.run)
    .filter(hasBegun)
    .filter(({ agent, holder }) => agent && isRunning(holder));
  return [...claimedRecords(state).map(({ id }) => id), ...winding.map(({ task }) => task)].find((id) => {
    const task = run.tasks.get(id);
    return task && !task.run && roleOf(run, task)?.id === member.roleId;
  });
}

/** Why a member cannot take a task now. `choice` is its host as the project has it today. */
export function obstacleTo(
  team: Team,
  snapshot: Snapshot,
  member: Member,
  choice: Choice | Unavailable,
  task?: Task,
): string | undefined {
  const { id: run, project } = snapshot.run.header;
  const { role, host, session } = member;
  const bind = `team bind ${shellWord(role)} --run ${run}`;
  const replace = `${bind} --new`;
  if (member.project !== project)
    return say("member.otherProject", { role, project: member.project, command: replace });
  if (member.run !== run) return say("member.otherRun", { role, run: member.run, command: bind });
  if (task?.host && task.host !== host) return say("member.otherHost", { role, host, wanted: task.host });
  if ("unavailable" in choice) return say("member.noHost", { role, why: choice.unavailable });
  if (!choice.host.findSession) return say("member.noHost", { role, why: say("hosts.noSessions", { host }) });
  const busyWith = taskInHand(team, snapshot, member);
  if (busyWith) return say("member.busy", { role, task: busyWith });
  if (!session) return undefined;
  const stored = choice.host.findSession(session, team.repo.env);
  if (!stored) return say("member.missing", { role, host, command: replace });
  return stored.openIn ? say("member.open", { role, pid: stored.openIn }) : undefined;
}
