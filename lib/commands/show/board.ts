import { hasDispatcher } from "../../clone/dispatcher.ts";
import type { Team } from "../../clone/team.ts";
import { unrecordedUsage } from "../../clone/unrecorded-usage.ts";
import type { AttemptRecord } from "../../generated/types.ts";
import { readRef } from "../../git/refs.ts";
import { landingOf } from "../../history/landed.ts";
import { loadRun, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { poll } from "../../journal/remote/follow.ts";
import { hasCode } from "../../messages/errors.ts";
import { roleOf, type Task } from "../../protocol/graph.ts";
import { runRef } from "../../protocol/paths.ts";
import { recordOf } from "../../protocol/state.ts";
import { Past } from "./past.ts";
import { RunList, type RunSummary } from "./runs.ts";
import { statusOf } from "./status.ts";
import { reworkEdges, type TaskGraph } from "./task-graph.ts";

export type { RunSummary };

/** One bar of the timeline. An open attempt has no end. One that another event ended is `stopped`. */
export type AttemptSpan = Pick<AttemptRecord, "task" | "attempt" | "role" | "by" | "host" | "startedAt" | "usage"> & {
  endedAt?: string;
  outcome?: AttemptRecord["outcome"] | "stopped";
};

export interface RunView extends TaskGraph {
  createdAt: string;
  attempts: AttemptSpan[];
}

/** By task and attempt. What has ended never changes, so each is read once. */
type Ended = Map<string, { span?: AttemptSpan; record?: AttemptRecord }>;

/** Every run of a repository, kept up to date at the cost of what has changed. */
export class Board {
  readonly #team: Team;
  readonly #list: RunList;
  /** The runs being looked at. */
  readonly #views = new Map<string, { snapshot: Snapshot; view: RunView; ended: Ended }>();

  constructor(team: Team) {
    this.#team = team;
    this.#list = new RunList(team);
  }

  runs(): Promise<RunSummary[]> {
    return this.#list.summaries();
  }

  /** The same object for as long as the run stands still. */
  async view(id: string): Promise<RunView> {
    const team = this.#team;
    const known = this.#views.get(id);
    if (known && (await this.#isCurrent(known.snapshot, known.view))) return known.view;
    const snapshot = await loadRun(team, id);
    const { run, state } = snapshot;
    const ended: Ended = known && state.sequence > known.snapshot.state.sequence ? known.ended : new Map();
    const past = new Past(team, snapshot);
    const attempts: AttemptSpan[] = [];
    for (const task of run.order) {
      const { attempt: latest = 0, open } = state.tasks.get(task.id) ?? {};
      for (let attempt = 1; attempt <= latest - (open ? 1 : 0); attempt++) {
        const key = `${task.id} ${attempt}`;
        const found = ended.get(key) ?? (await endOf(team, snapshot, past, task, attempt));
        ended.set(key, found);
        const { span } = found;
        // A stopped agent says what it used only once it has gone.
        if (span) attempts.push(found.record ? span : { ...span, usage: unrecordedUsage(team.repo, id, span) });
      }
      if (!open) continue;
      const { by, host, time: startedAt } = open;
      attempts.push({ task: task.id, attempt: latest, role: roleOf(run, task)?.name, by, host, startedAt });
    }
    const rework = reworkEdges(
      run,
      [...ended.values()].flatMap(({ record }) => record ?? []),
    );
    const view = { ...(await statusOf(team, snapshot)), createdAt: run.header.createdAt, attempts, rework };
    this.#views.set(id, { snapshot, view, ended });
    return view;
  }

  /** Fetches the shared runs that are due, in the background. Their branches then move like any other. */
  pollRemotes(): void {
    // A fetch that fails is warned of. A run with no remote to ask stays as this clone knows it.
    for (const shared of this.#list.shared) poll(this.#team, shared).catch(() => {});
  }

  /** Frees what is held for runs that nobody looks at. */
  keepViews(ids: ReadonlySet<string | undefined>): void {
    for (const id of this.#views.keys()) if (!ids.has(id)) this.#views.delete(id);
  }

  async #isCurrent(snapshot: Snapshot, view: RunView): Promise<boolean> {
    const tip = await readRef(this.#team.repo, runRef(view.run));
    if ((tip && tip !== snapshot.tip) || hasDispatcher(this.#team, view.run) !== view.hasDispatcher) return false;
    const shown = view.landed ? false : view.state === "reverted" || undefined;
    return (await landingOf(this.#team, snapshot))?.isReverted === shown;
  }
}

async function endOf(
  team: Team,
  snapshot: Snapshot,
  past: Past,
  task: Task,
  attempt: number,
): Promise<{ span?: AttemptSpan; record?: AttemptRecord }> {
  const id = { task: task.id, attempt };
  const record = await readRecord(team.repo.objects, snapshot, id);
  if (record) {
    const { role, by, host, startedAt, endedAt, outcome, usage } = record;
    return { record, span: { ...id, role, by, host, startedAt, endedAt, outcome, usage } };
  }
  try {
    const { opened, by: stopper } = await past.stopping(id);
    const { by = "", host, time: startedAt = stopper.time } = recordOf(opened.state, task.id).open ?? {};
    const role = roleOf(snapshot.run, task)?.name;
    // A commit's time is in whole seconds.
    const endedAt = new Date(Math.max(Date.parse(stopper.time), Date.parse(startedAt))).toISOString();
    return { span: { ...id, role, by, host, startedAt, endedAt, outcome: "stopped" } };
  } catch (error) {
    if (!hasCode(error, "HISTORY_MISSING")) throw error;
    return {};
  }
}
