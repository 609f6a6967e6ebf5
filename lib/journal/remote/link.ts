import { localPath } from "../../clone/local.ts";
import { lockPath, type Team } from "../../clone/team.ts";
import { fetchRef, remoteNames, trackedBranches } from "../../git/remotes.ts";
import type { Repository } from "../../git/repository.ts";
import { runsInCheckout } from "../../history/run-list.ts";
import { readSnapshot, type Snapshot } from "../../history/snapshot.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { branchName, isRunId, RUN_REFS } from "../../protocol/paths.ts";
import { readIfPresent, replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { sleep } from "../../system/processes.ts";

const OUTAGE_PATIENCE_MS = 10 * 60_000;
const OUTAGE_RETRY_MS = { first: 200, longest: 10_000 };

/** What this process knows of its way to a shared run. Times are of the monotonic clock. */
export interface Link {
  run: string;
  remote: string;
  /** When the local branch was last known to be the remote's. */
  agreedAt: number;
  /** When the last push ended, and about how long one takes. */
  pushedAt: number;
  pushMs: number;
  /** When the last poll ended; in the future while one is under way. */
  polledAt: number;
  /** When the run was last seen to move. */
  movedAt: number;
  /** The failure that a reader was last told of, and is not told of again. */
  warnedOf?: string;
  /** When the outage that is going on began. */
  downSince?: number;
  /** When the last outage ended. */
  restoredAt: number;
}

const links = new WeakMap<Repository, Map<string, Link>>();

/** The named remote, else the first of `preferred` that exists, else origin or the only one. */
export async function chooseRemote(repo: Repository, named?: string, preferred: string[] = []): Promise<string> {
  const known = await remoteNames(repo);
  if (known.length === 0) throw new TeamError("NO_REMOTE", {});
  if (named && !known.includes(named)) throw new TeamError("UNKNOWN_REMOTE", { remote: named, known });
  const remote = named || [...preferred, "origin"].find((name) => known.includes(name));
  if (!remote && known.length > 1) throw new TeamError("SEVERAL_REMOTES", { known });
  return remote ?? (known[0] as string);
}

/** A remote's name differs from clone to clone, so it is not part of the run. */
export function notedRemote(repo: Repository, run: string): string | undefined {
  return readIfPresent(localPath(repo, "runs", run, "remote"));
}

export function noteRemote(repo: Repository, { run, remote }: Link): void {
  if (notedRemote(repo, run) !== remote) replaceFile(localPath(repo, "runs", run, "remote"), remote);
}

export async function linkTo({ repo }: Team, run: string, named?: string): Promise<Link> {
  const byRun = links.get(repo) ?? new Map<string, Link>();
  links.set(repo, byRun);
  const known = byRun.get(run);
  if (known && (!named || named === known.remote)) return known;
  const noted = notedRemote(repo, run);
  const holders = noted
    ? [noted]
    : (await trackedBranches(repo, branchName(RUN_REFS)))
        .filter(({ name }) => name === run)
        .map(({ remote }) => remote);
  const remote = await chooseRemote(repo, named, holders.includes("origin") ? [] : holders);
  const link = {
    run,
    remote,
    agreedAt: -Infinity,
    pushedAt: -Infinity,
    pushMs: 0,
    polledAt: -Infinity,
    movedAt: performance.now(),
    restoredAt: -Infinity,
  };
  byRun.set(run, link);
  return link;
}

/** The open shared runs that the user's own clone or fetch has seen. They are not checked until one is followed. */
export async function trackedRuns(team: Team): Promise<Snapshot[]> {
  const passed = new Set(runsInCheckout(team));
  const found: Snapshot[] = [];
  for (const { name, commit } of await trackedBranches(team.repo, branchName(RUN_REFS))) {
    if (!isRunId(name) || passed.has(name)) continue;
    passed.add(name);
    const snapshot = await readSnapshot(team.repo.objects, name, commit).catch(() => undefined);
    if (snapshot?.run.header.published && snapshot.state.status !== "cancelled") found.push(snapshot);
  }
  return found;
}

/** Where a remote's branch is now. The user's remote-tracking branches stay as they are. */
export function fetchBranch(team: Team, remote: string, branch: string): Promise<string | undefined> {
  return withLock(lockPath(team, "fetch-branch"), () =>
    fetchRef(team.repo, remote, `refs/heads/${branch}`, "refs/team/fetched/base"),
  );
}

/** The base of a shared run is the remote's branch, whatever each clone has made of its own. */
export async function remoteBase(team: Team, run: string, branch: string): Promise<string | undefined> {
  const link = await linkTo(team, run);
  return rideOutages(team, link, () => fetchBranch(team, link.remote, branch));
}

export function noteContact(link: Link): void {
  if (link.downSince !== undefined) link.restoredAt = performance.now();
  link.downSince = undefined;
}

/** A patient team tries again while the remote is away. Anyone else is refused at once. */
export async function rideOutages<Value>(team: Team, link: Link, work: () => Promise<Value>): Promise<Value> {
  for (let wait = OUTAGE_RETRY_MS.first; ; wait = Math.min(wait * 2, OUTAGE_RETRY_MS.longest)) {
    try {
      return await work();
    } catch (error) {
      if (!team.patient || !hasCode(error, "REMOTE_UNREACHABLE", "PUSH_UNKNOWN")) throw error;
      if (team.signal?.aborted) throw new TeamError("INTERRUPTED", {});
      if (link.downSince === undefined) {
        const { detail } = error as TeamError;
        team.warn?.(new TeamError("REMOTE_AWAITED", { remote: link.remote }, { detail }));
      }
      link.downSince ??= performance.now();
      if (performance.now() - link.downSince > OUTAGE_PATIENCE_MS) throw error;
      await backOff(team, wait);
    }
  }
}

/** Waits for a random part of `ms`, so that workers which failed together do not return together. */
export function backOff({ signal }: Team, ms: number): Promise<void> {
  return sleep(Math.random() * ms, signal);
}
