import { lockPath, type Team } from "../../clone/team.ts";
import { isAncestor } from "../../git/commits.ts";
import { readRef, swapRef, worktreeOfBranch } from "../../git/refs.ts";
import { fetchRef } from "../../git/remotes.ts";
import { hasEnded, readSnapshot, type Snapshot } from "../../history/snapshot.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { fetchedRef, runRef } from "../../protocol/paths.ts";
import { withLock } from "../../system/lock.ts";
import { requireVerified } from "../../verify/branch.ts";
import { chainOf } from "../../verify/replay.ts";
import { Violation } from "../../verify/violation.ts";
import { collectGarbage } from "../housekeeping.ts";
import { type Link, linkTo, noteContact, notedRemote, noteRemote, rideOutages } from "./link.ts";

/** A first fetch may bring a whole history. */
const FETCH_PATIENCE_MS = 3600_000;

/** The remote is asked after a tenth of the time for which the run has stood still, within these bounds. */
const POLL_MS = { shortest: 500, longest: 10_000 };

/**
 * Brings the run's branch up to the remote's, if that goes on from it by events that keep the rules.
 * Returns the remote's tip; undefined if neither side has the run.
 */
export function follow(team: Team, link: Link): Promise<string | undefined> {
  return withLock(lockPath(team, `${link.run}-fetch`), () => fetchAndJudge(team, link), FETCH_PATIENCE_MS);
}

async function fetchAndJudge(team: Team, link: Link): Promise<string | undefined> {
  const { repo } = team;
  const { run, remote } = link;
  // Read first: a push of ours that lands during the fetch must not look like a rewind.
  const known = await readRef(repo, runRef(run));
  link.agreedAt = -Infinity;
  const tip = await fetchRef(repo, remote, runRef(run), fetchedRef(run));
  noteContact(link);
  if (!tip && !known) return undefined;
  if (!tip) throw new TeamError("RUN_DELETED", { run, remote });
  // A branch that git made, and team never followed, has not been checked.
  const isChecked = tip === known && notedRemote(repo, run) !== undefined;
  if (!isChecked) await takeIn(team, link, tip, known);
  noteRemote(repo, link);
  link.agreedAt = performance.now();
  return tip;
}

async function takeIn(team: Team, link: Link, tip: string, known?: string): Promise<void> {
  const { repo } = team;
  const { run, remote } = link;
  const added = await requireGenuine(team, link, tip, known);
  const { run: compiled, state } = await readSnapshot(repo.objects, run, tip);
  if (!compiled.header.published) throw new TeamError("RUN_NOT_SHARED", { run, remote });
  const folder = tip !== known && (await worktreeOfBranch(repo, runRef(run)));
  if (folder) throw new TeamError("RUN_CHECKED_OUT", { run, folder });
  await advance(team, link, known, tip);
  if (known) collectGarbage(repo, state.sequence - added, state.sequence);
}

/** Returns how many events `tip` adds. */
async function requireGenuine(team: Team, { run, remote }: Link, tip: string, known?: string): Promise<number> {
  try {
    // By first parents: the other side of a sync is an ancestor too, but its events are not the run's.
    const added = await chainOf(team.repo.objects, run, tip, known);
    if (known && tip !== known && added[0]?.parents[0] !== known)
      throw new TeamError("RUN_REWOUND", { run, remote, commit: tip, known });
    await requireVerified(team, run, tip, { incremental: true });
    return added.length;
  } catch (error) {
    if (!(error instanceof Violation)) throw error;
    const { commit, detail } = error;
    throw new TeamError("RUN_FORGED", { run, remote, commit }, { detail });
  }
}

/** Moves the local branch to a commit that the remote holds, unless another process has taken it further. */
export async function advance({ repo }: Team, link: Link, from: string | undefined, to: string): Promise<void> {
  for (let now = from; now !== to && !(await swapRef(repo, runRef(link.run), to, now)); ) {
    now = await readRef(repo, runRef(link.run));
    if (now && !(await isAncestor(repo, now, to))) break;
  }
  link.movedAt = performance.now();
  noteRemote(repo, link);
}

/** Follows a run before it is read. What cannot be followed is a warning where an earlier state is known. */
export async function refresh(team: Team, run: string, known: Snapshot | undefined, remote?: string): Promise<void> {
  let link: Link | undefined;
  try {
    link = await linkTo(team, run, remote);
    await rideOutages({ ...team, patient: team.patient && known !== undefined }, link, () =>
      follow(team, link as Link),
    );
    link.warnedOf = undefined;
  } catch (error) {
    if (!known && !remote && hasCode(error, "NO_REMOTE")) return;
    // Servers delete a branch once it is merged.
    if (known && hasEnded(known) && hasCode(error, "RUN_DELETED")) return;
    if (!known || team.patient || !(error instanceof TeamError)) throw error;
    if (link?.warnedOf === error.code) return;
    if (link) link.warnedOf = error.code;
    const isOffline = hasCode(error, "REMOTE_UNREACHABLE");
    team.warn?.(isOffline ? new TeamError("RUN_OUT_OF_DATE", { run }, { detail: error.detail }) : error);
  }
}

/** For whoever watches a run: it may be called at any rate, and asks the remote only when that is due. */
export async function poll(team: Team, known: Snapshot): Promise<void> {
  if (!known.run.header.published || hasEnded(known)) return;
  const link = await linkTo(team, known.state.run);
  const now = performance.now();
  const interval = Math.min(Math.max((now - link.movedAt) / 10, POLL_MS.shortest), POLL_MS.longest);
  if (now - Math.max(link.agreedAt, link.polledAt) < interval * (0.5 + Math.random())) return;
  link.polledAt = Infinity;
  await refresh(team, link.run, known).finally(() => {
    link.polledAt = performance.now();
  });
}
