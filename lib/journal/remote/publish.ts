import { lockPath, type Team } from "../../clone/team.ts";
import { type Pushed, pushLargeFiles, swapRemoteRef } from "../../git/remotes.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { EVENT_KINDS } from "../../protocol/event-kinds.ts";
import { runRef } from "../../protocol/paths.ts";
import { withLock } from "../../system/lock.ts";
import { chainOf } from "../../verify/replay.ts";
import type { Prepared } from "../prepared.ts";
import { advance, follow } from "./follow.ts";
import { backOff, type Link, linkTo, noteContact, rideOutages } from "./link.ts";

/** A command has just fetched its run, and a worker often has just pushed. Neither need fetch again. */
const FRESH_MS = 250;
/** A ref that was locked for an instant, or a hook that was killed, looks like a refusal. */
const PUSHES_BEFORE_REFUSAL = 3;
/**
 * After a lost race a writer stands back for a random part of this many pushes. Claims give way: a late claim
 * costs nothing, while a late handoff holds finished work under a lease that is running out.
 */
const BACKOFF_PUSHES = { claim: 16, other: 2 };
const LONGEST_BACKOFF_MS = 15_000;
/** The holder's own fetches and pushes time out. */
const TURN_PATIENCE_MS = 3600_000;

/** Decides on the local tip, and writes the event's objects. */
type Prepare = () => Promise<Prepared>;

/** Records an event of a shared run. The push is the swap, and the local branch only ever follows it. */
export async function publish(team: Team, run: string, prepare: Prepare, remote?: string): Promise<Prepared> {
  const link = await linkTo(team, run, remote);
  const publication = new Publication(team, link, prepare);
  // The lock is held for one try, so that neither a back-off nor an outage holds up the rest of this clone.
  const tryOnce = (): Promise<Prepared | undefined> =>
    withLock(lockPath(team, run), () => publication.tryOnce(), TURN_PATIENCE_MS);
  for (let setbacks = 1; ; setbacks++) {
    const recorded = await rideOutages(team, link, tryOnce);
    if (recorded) return recorded;
    const pushes = Math.min(2 ** setbacks, publication.isClaim ? BACKOFF_PUSHES.claim : BACKOFF_PUSHES.other);
    await backOff(team, Math.min(pushes * link.pushMs, LONGEST_BACKOFF_MS));
  }
}

function refusal({ run, remote }: Link, detail = ""): TeamError {
  if (/'refs\/heads\/team(\/run)?' exists|directory file conflict/.test(detail))
    return new TeamError("REMOTE_BRANCH_IN_THE_WAY", { remote }, { detail });
  const needsToken = /refusing to allow .* to create or update workflow/.test(detail);
  return new TeamError(needsToken ? "WORKFLOW_TOKEN_NEEDED" : "PUSH_REFUSED", { run, remote }, { detail });
}

interface Sent extends Prepared {
  swap: NonNullable<Prepared["swap"]>;
  failures: Pushed[];
}

class Publication {
  readonly #team: Team;
  readonly #link: Link;
  readonly #prepare: Prepare;
  /** A commit that the remote may hold, or may yet take. No other is made until that is settled. */
  #sent?: Sent;
  #hasSentLargeFiles = false;

  constructor(team: Team, link: Link, prepare: Prepare) {
    this.#team = team;
    this.#link = link;
    this.#prepare = prepare;
  }

  get isClaim(): boolean {
    return this.#sent?.swap.event === "claim";
  }

  /** Undefined if its push failed. */
  async tryOnce(): Promise<Prepared | undefined> {
    const isFresh = !this.#sent && performance.now() - this.#link.agreedAt < FRESH_MS;
    const arrived = !isFresh && (await this.#look());
    if (arrived) return arrived;
    if (!this.#sent) {
      const { swap, ...recorded } = await this.#prepare();
      if (!swap) return recorded;
      if (!this.#hasSentLargeFiles && EVENT_KINDS[swap.event].bringsFiles)
        await pushLargeFiles(this.#team.repo, this.#link.remote, swap.to);
      this.#hasSentLargeFiles = true;
      this.#sent = { ...recorded, swap, failures: [] };
    }
    return (await this.#push(this.#sent)) ? this.#sent : undefined;
  }

  /** Fetches. Returns the commit that was sent if the remote has it, and drops it if another came first. */
  async #look(): Promise<Sent | undefined> {
    const { run, remote } = this.#link;
    const sent = this.#sent;
    const tip = await follow(this.#team, this.#link).catch((error: TeamError) => {
      if (!sent || !hasCode(error, "REMOTE_UNREACHABLE")) throw error;
      if (sent.failures.every(({ outcome }) => outcome === "rejected")) {
        this.#sent = undefined;
        throw error;
      }
      // What failed during an outage was no refusal.
      sent.failures = [{ outcome: "unknown", detail: error.detail }];
      throw new TeamError("PUSH_UNKNOWN", { run, remote }, { detail: error.detail });
    });
    if (!sent) return undefined;
    const [next] = tip ? await chainOf(this.#team.repo.objects, run, tip, sent.swap.from) : [];
    if (next?.commit === sent.swap.to) return sent;
    if (tip !== sent.swap.from) this.#sent = undefined;
    else if (sent.failures.length >= PUSHES_BEFORE_REFUSAL) throw refusal(this.#link, sent.failures.at(-1)?.detail);
    return undefined;
  }

  async #push({ swap: { from, to }, failures }: Sent): Promise<boolean> {
    const link = this.#link;
    const startedAt = performance.now();
    const pushed = await swapRemoteRef(this.#team.repo, link.remote, runRef(link.run), to, from);
    link.pushedAt = performance.now();
    // A push that is seen to be stale ends early, so the measure sinks only slowly.
    link.pushMs = Math.max(link.pushedAt - startedAt, link.pushMs * 0.8);
    if (pushed.outcome !== "accepted") {
      failures.push(pushed);
      link.agreedAt = -Infinity;
      return false;
    }
    noteContact(link);
    await advance(this.#team, link, from, to);
    link.agreedAt = performance.now();
    return true;
  }
}
