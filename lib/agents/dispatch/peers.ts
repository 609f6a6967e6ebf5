import type { LocalAttempt } from "../../clone/attempts.ts";
import { readAttempt } from "../../clone/attempts.ts";
import type { Team } from "../../clone/team.ts";
import { releaseAttempt } from "../../commands/attempt/release.ts";
import { pauseWith } from "../../commands/decide/control.ts";
import type { AttemptRecord, RunHeader } from "../../generated/types.ts";
import { loadRun, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { poll } from "../../journal/remote/follow.ts";
import { backOff, type Link, linkTo } from "../../journal/remote/link.ts";
import { forTheRecord } from "../../messages/catalogue.ts";
import type { Task } from "../../protocol/graph.ts";
import { automaticStep } from "../../protocol/readiness.ts";
import { hasRule } from "../../protocol/rules.ts";
import { claimedRecords } from "../../protocol/state.ts";
import { isRunning } from "../../system/processes.ts";
import type { Activity } from "./activity.ts";

/** Workers choose at random among this many ready tasks, which keeps roughly to the plan's order. */
const SPREAD = 64;
const UNASKED_GAPS = 0.25;
const GAP_PUSHES = 6;
const LONGEST_GAP_MS = 8000;
/** For this long, the checks on the integrated tip are left to the worker whose handoff made it. */
const CHECKS_GRACE_MS = 60_000;
/** A task that outlasts its lease every time would otherwise be paid for without end. */
const LAPSES_BEFORE_PAUSE = 3;

export async function joinPeers(team: Team, snapshot: Snapshot): Promise<Peers> {
  return new Peers(team, await linkTo(team, snapshot.state.run), snapshot.tip);
}

/** What a dispatcher does because other machines work on its run too. */
export class Peers {
  readonly #team: Team;
  readonly #link: Link;
  readonly #joinedAtTip: string;
  /** When each open claim was first seen here. A lease is timed from that, since clocks of machines disagree. */
  #claimsSeenAt = new Map<string, number>();

  constructor(team: Team, link: Link, tip: string) {
    this.#team = team;
    this.#link = link;
    this.#joinedAtTip = tip;
  }

  /** Follows the remote if it is time to, and frees the claims that nobody will finish. */
  async keepUp(own: LocalAttempt[], report: (activity: Activity) => void): Promise<Snapshot> {
    const team = this.#team;
    const { run } = this.#link;
    await poll(team, await loadRun(team, run));
    await this.#releaseLapsed(await loadRun(team, run), own, report);
    return loadRun(team, run);
  }

  /** Whether another worker is most likely running the checks that the run waits for. */
  leavesStep({ run, state, tip }: Snapshot): boolean {
    const step = automaticStep(run, state);
    if (!step || step.type === "pause" || step.checks.length === 0 || tip === this.#joinedAtTip) return false;
    const grace = Math.min(CHECKS_GRACE_MS, (run.header.lease ?? Infinity) * 1000);
    return performance.now() - this.#link.movedAt < grace;
  }

  /**
   * Whoever pushed last knows the tip first, and would win every race if it went straight on. So a claim leaves a
   * gap: always while others have work to hand off, and now and then for a newcomer or a person's pause.
   */
  async giveWay({ state }: Snapshot, own: number): Promise<void> {
    const { pushedAt, pushMs } = this.#link;
    const gap = Math.min(GAP_PUSHES * pushMs, LONGEST_GAP_MS) - (performance.now() - pushedAt);
    const isOwed = claimedRecords(state).length > own || Math.random() < UNASKED_GAPS;
    if (gap > 0 && isOwed) await backOff(this.#team, gap);
  }

  spread(ready: Task[]): Task[] {
    const first = Math.floor(Math.random() * Math.min(ready.length, SPREAD));
    return [...ready.slice(first), ...ready.slice(0, first)];
  }

  async #releaseLapsed(snapshot: Snapshot, own: LocalAttempt[], report: (activity: Activity) => void): Promise<void> {
    const { run, state } = snapshot;
    if (state.status !== "active") return;
    const now = performance.now();
    const seenBefore = this.#claimsSeenAt;
    this.#claimsSeenAt = new Map();
    for (const { id: task, attempt, open } of claimedRecords(state)) {
      const handoff = open?.handoff ?? "";
      if (own.some((each) => each.handoff === handoff)) continue;
      const seenAt = seenBefore.get(handoff) ?? now;
      this.#claimsSeenAt.set(handoff, seenAt);
      // Nobody could hand off during an outage, so its end starts every lease anew.
      const isOverdue = now - Math.max(seenAt, this.#link.restoredAt) > (run.header.lease ?? Infinity) * 1000;
      const local = readAttempt(this.#team.repo, state.run, handoff);
      // The last push of a killed worker can arrive after its successor in this clone has looked.
      const isAbandoned = local?.dispatched && local.phase === "claiming" && !isRunning(local.holder);
      if (!isOverdue && !isAbandoned) continue;
      const reason = forTheRecord(isAbandoned ? "recorded.workerEnded" : "recorded.lease");
      const { released } = await releaseAttempt(
        this.#team,
        { run: state.run, task, handoff },
        { reason, carryOver: true, lapsed: !isAbandoned || undefined },
      );
      if (!released) continue;
      report({ type: "ended", task, attempt, end: { kind: "stopped", reason } });
      if (isOverdue) await this.#pauseIfHopeless(task, attempt);
    }
  }

  async #pauseIfHopeless(task: string, attempt: number): Promise<void> {
    const snapshot = await loadRun(this.#team, this.#link.run);
    for (let back = 0; back < LAPSES_BEFORE_PAUSE; back++) {
      const record = await readRecord(this.#team.repo.objects, snapshot, { task, attempt: attempt - back });
      if (!record || !hasLapsed(snapshot.run.header, record)) return;
    }
    const text = forTheRecord("recorded.leases", {
      seconds: String(snapshot.run.header.lease),
      count: LAPSES_BEFORE_PAUSE,
    });
    await pauseWith(this.#team, this.#link.run, { reason: "agent", task, text });
  }
}

/** Rules 1 do not record it, so there the clocks of two machines must tell. */
function hasLapsed(header: RunHeader, { lapsed = false, outcome, startedAt, endedAt }: AttemptRecord): boolean {
  if (hasRule(header, "recordedLapses")) return lapsed;
  return outcome === "released" && Date.parse(endedAt) - Date.parse(startedAt) > (header.lease ?? Infinity) * 1000;
}
