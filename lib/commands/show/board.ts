import type { Team } from "../../clone/team.ts";
import type { AttemptRecord } from "../../generated/types.ts";
import { readRef } from "../../git/refs.ts";
import { landingOf } from "../../history/landed.ts";
import { runBranches, runsInCheckout } from "../../history/run-list.ts";
import { loadRun, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { poll } from "../../journal/remote/follow.ts";
import { asTeamError, type ErrorReport } from "../../messages/errors.ts";
import { countDone } from "../../messages/figures.ts";
import { roleOf } from "../../protocol/graph.ts";
import { runRef } from "../../protocol/paths.ts";
import { oneLine } from "../../protocol/text.ts";
import { type Status, statusOf } from "./status.ts";
import { reworkEdges, type TaskGraph } from "./task-graph.ts";

export interface RunSummary {
  run: string;
  goal: string;
  /** Absent if the run cannot be read. */
  state?: Status["state"] | "landed";
  error?: ErrorReport;
  /** It is paused, or one of its gates is open, whatever else goes on. */
  asks: boolean;
  done: number;
  total: number;
  createdAt: string;
}

/** One bar of the timeline. An open attempt has no end. */
export type AttemptSpan = Pick<AttemptRecord, "task" | "attempt" | "role" | "by" | "host" | "startedAt" | "usage"> &
  Partial<Pick<AttemptRecord, "endedAt" | "outcome">>;

export interface RunView extends TaskGraph {
  createdAt: string;
  attempts: AttemptSpan[];
}

/** Every run of a repository, kept up to date at the cost of what has changed. */
export class Board {
  readonly #team: Team;
  readonly #summaries = new Map<
    string,
    { tip?: string; inCheckout: boolean; summary: RunSummary; shared?: Snapshot }
  >();
  /** The runs being looked at. A result never changes, so each is read once. */
  readonly #views = new Map<string, { snapshot: Snapshot; view: RunView; records: Map<string, AttemptRecord> }>();

  constructor(team: Team) {
    this.#team = team;
  }

  /** Those that ask a person first, then those under way, then the rest; the newest first within each. */
  async runs(): Promise<RunSummary[]> {
    const held = new Set(runsInCheckout(this.#team));
    const ids = new Set([...(await runBranches(this.#team)), ...held]);
    for (const id of this.#summaries.keys()) if (!ids.has(id)) this.#summaries.delete(id);
    const summaries: RunSummary[] = [];
    for (const id of ids) summaries.push(await this.#summarise(id, held.has(id)));
    const rank = ({ asks, state }: RunSummary): number =>
      asks ? 0 : state === "complete" ? 1 : state === "active" ? 2 : 3;
    return summaries.sort((one, other) => rank(one) - rank(other) || other.createdAt.localeCompare(one.createdAt));
  }

  /** The same object for as long as the run stands still. */
  async view(id: string): Promise<RunView> {
    const known = this.#views.get(id);
    const tip = await readRef(this.#team.repo, runRef(id));
    if (known && known.snapshot.tip === (tip ?? known.snapshot.tip)) {
      const landing = await landingOf(this.#team, known.snapshot);
      const shown = known.view.landed ? false : known.view.state === "reverted" || undefined;
      if (landing?.isReverted === shown) return known.view;
    }
    const snapshot = await loadRun(this.#team, id);
    const { run, state } = snapshot;
    const hasAdvanced = known && state.sequence > known.snapshot.state.sequence;
    const records = hasAdvanced ? known.records : new Map<string, AttemptRecord>();
    const attempts: AttemptSpan[] = [];
    for (const task of run.order) {
      const { attempt: latest = 0, open } = state.tasks.get(task.id) ?? {};
      for (let attempt = 1; attempt <= latest - (open ? 1 : 0); attempt++) {
        const key = `${task.id} ${attempt}`;
        const record =
          records.get(key) ?? (await readRecord(this.#team.repo.objects, snapshot, { task: task.id, attempt }));
        if (!record) continue;
        records.set(key, record);
        const { role, by, host, startedAt, endedAt, outcome, usage } = record;
        attempts.push({ task: task.id, attempt, role, by, host, startedAt, endedAt, outcome, usage });
      }
      if (!open) continue;
      const { by, host, time: startedAt } = open;
      attempts.push({ task: task.id, attempt: latest, role: roleOf(run, task)?.name, by, host, startedAt });
    }
    const rework = reworkEdges(run, [...records.values()]);
    const view = { ...(await statusOf(this.#team, snapshot)), createdAt: run.header.createdAt, attempts, rework };
    this.#views.set(id, { snapshot, view, records });
    return view;
  }

  /** Fetches the shared runs that are due, in the background. Their branches then move like any other. */
  pollRemotes(): void {
    // A fetch that fails is warned of. A run with no remote to ask stays as this clone knows it.
    for (const { shared } of this.#summaries.values()) if (shared) poll(this.#team, shared).catch(() => {});
  }

  /** Frees what is held for runs that nobody looks at. */
  keepViews(ids: ReadonlySet<string | undefined>): void {
    for (const id of this.#views.keys()) if (!ids.has(id)) this.#views.delete(id);
  }

  async #summarise(id: string, inCheckout: boolean): Promise<RunSummary> {
    const known = this.#summaries.get(id);
    const tip = await readRef(this.#team.repo, runRef(id));
    const isOver = known?.summary.state === "landed" || known?.summary.state === "reverted";
    // A run lands, and is reverted, without its branch moving.
    const isSame = isOver ? known.inCheckout === inCheckout : known?.summary.state !== "complete" && known?.tip === tip;
    if (known && isSame) return known.summary;
    try {
      const snapshot = await loadRun(this.#team, id);
      const summary = summaryOf(await statusOf(this.#team, snapshot), snapshot.run.header.createdAt);
      this.#summaries.set(id, {
        tip,
        inCheckout,
        summary,
        shared: snapshot.run.header.published ? snapshot : undefined,
      });
      return summary;
    } catch (cause) {
      return { run: id, goal: id, error: asTeamError(cause).toJSON(), asks: false, done: 0, total: 0, createdAt: "" };
    }
  }
}

function summaryOf({ run, goal, state, landed, tasks }: Status, createdAt: string): RunSummary {
  return {
    run,
    goal: oneLine(goal, 200),
    state: landed ? "landed" : state,
    asks: state === "paused" || tasks.some((task) => task.state === "waiting"),
    done: countDone(tasks),
    total: tasks.length,
    createdAt,
  };
}
