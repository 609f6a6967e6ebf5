import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { isAncestor, resolveCommit } from "../../git/commits.ts";
import { readHead } from "../../git/refs.ts";
import { isOnChain } from "../../history/landed.ts";
import { baseOf, type Snapshot } from "../../history/snapshot.ts";
import { selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { isTeamRef } from "../../protocol/paths.ts";
import { mergeBase } from "../settle/merge-base.ts";
import { settle } from "../settle/settle.ts";
import { type Status, statusOf } from "../show/status.ts";
import { baseBranchOf, isBehind } from "./base.ts";

export interface SyncOptions extends RunOption {
  /** What to merge in. Default: HEAD if it follows the run's base, else the branch that the run started from. */
  base?: string;
}

export interface Synced extends Status {
  /** False if the run held that commit already. */
  merged: boolean;
  /** Each is in the scope of a new task, which comes before all others. */
  conflicts: string[];
}

/** Merges the base into the run. Only reviews and approvals whose files it changes are asked again. */
export async function sync(team: Team, options: SyncOptions = {}): Promise<Synced> {
  requirePerson(team, "sync");
  const id = await selectRun(team, options);
  const { decision, conflicts } = await mergeBase(team, id, (now) => chooseBase(team, now, options.base));
  return {
    ...(await statusOf(team, await settle(team, id))),
    merged: decision !== undefined,
    conflicts: decision ? conflicts : [],
  };
}

async function chooseBase(team: Team, snapshot: Snapshot, named?: string): Promise<string | undefined> {
  const { repo } = team;
  const head = await readHead(repo);
  // This is where `land` would merge to.
  const isOnBase =
    !named &&
    head.commit &&
    !isTeamRef(head.ref) &&
    !(await isOnChain(team, snapshot)) &&
    (await isAncestor(repo, baseOf(snapshot), head.commit));
  const branch = named || isOnBase ? undefined : await baseBranchOf(team, snapshot);
  const revision = named ?? (branch ? `refs/heads/${branch}` : "HEAD");
  const commit = await resolveCommit(repo, revision);
  if (!commit) throw new TeamError("UNKNOWN_REVISION", { revision });
  // A branch that has yet to get the run's base has dropped nothing.
  const isOlder = commit !== baseOf(snapshot) && (await isAncestor(repo, commit, baseOf(snapshot)));
  return isOlder && !named && (await isBehind(team, snapshot)) ? undefined : commit;
}
