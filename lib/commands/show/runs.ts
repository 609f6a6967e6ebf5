import { hasDispatcher } from "../../clone/dispatcher.ts";
import type { Team } from "../../clone/team.ts";
import { readHead, readRef } from "../../git/refs.ts";
import { textAt } from "../../git/trees.ts";
import { readLanded } from "../../history/landed-record.ts";
import { runBranches, runsInCheckout } from "../../history/run-list.ts";
import { loadRun, type Snapshot } from "../../history/snapshot.ts";
import { say } from "../../messages/catalogue.ts";
import { asTeamError, type ErrorReport } from "../../messages/errors.ts";
import { countDone } from "../../messages/figures.ts";
import { describeAsking } from "../../protocol/asking.ts";
import { actsIn } from "../../protocol/landed-record.ts";
import { runFilePath, runRef } from "../../protocol/paths.ts";
import { oneLine } from "../../protocol/text.ts";
import { type Status, statusOf } from "./status.ts";

const LONGEST_TEXT = 200;

export interface RunSummary {
  id: string;
  /** The same as `id`, under the name that every other result gives it. */
  run: string;
  goal: string;
  /** Absent if the run cannot be read. */
  state?: Status["state"] | "landed";
  error?: ErrorReport;
  /** A person is asked something, whatever else goes on. */
  asks: boolean;
  /** In a sentence. Absent once the run has ended. */
  waitsFor?: string;
  /** The command that moves the run on, if one is needed. */
  next?: string;
  done: number;
  total: number;
  createdAt: string;
  /** The time of its last event. */
  updatedAt: string;
}

/** Every run that this clone knows of. It asks no remote. */
export async function runs(team: Team): Promise<{ runs: RunSummary[] }> {
  const found = await new RunList(team).summaries();
  const { trackedRuns } = await import("../../journal/remote/link.ts");
  for (const snapshot of await trackedRuns(team))
    if (!found.some(({ id }) => id === snapshot.state.run)) found.push(await summaryOf(team, snapshot));
  return { runs: found.sort(byUrgency) };
}

export const isOpenRun = ({ state }: RunSummary): boolean =>
  state !== "landed" && state !== "reverted" && state !== "cancelled";

/** Those that ask a person first, then those under way, then the rest; the newest first within each. */
function byUrgency(one: RunSummary, other: RunSummary): number {
  const rank = ({ asks, state }: RunSummary): number =>
    asks ? 0 : state === "complete" ? 1 : state === "active" ? 2 : 3;
  return rank(one) - rank(other) || other.createdAt.localeCompare(one.createdAt);
}

/** Lists the runs again and again, at the cost of what has changed. */
export class RunList {
  readonly #team: Team;
  readonly #known = new Map<string, { version: string; summary: RunSummary; shared?: Snapshot }>();

  constructor(team: Team) {
    this.#team = team;
  }

  /** The shared runs of the last listing. */
  get shared(): Snapshot[] {
    return [...this.#known.values()].flatMap(({ shared }) => shared ?? []);
  }

  async summaries(): Promise<RunSummary[]> {
    const held = new Set(runsInCheckout(this.#team));
    const branches = new Set(await runBranches(this.#team));
    const ids = new Set([...branches, ...held]);
    for (const id of this.#known.keys()) if (!ids.has(id)) this.#known.delete(id);
    const summaries: RunSummary[] = [];
    for (const id of ids) summaries.push(await this.#summarise(id, branches.has(id), held.has(id)));
    return summaries.sort(byUrgency);
  }

  async #summarise(id: string, hasBranch: boolean, inCheckout: boolean): Promise<RunSummary> {
    const team = this.#team;
    const known = this.#known.get(id);
    const tip = hasBranch ? await readRef(team.repo, runRef(id)) : undefined;
    // A run lands, is reverted and loses its dispatcher without its branch moving.
    const version = [tip, inCheckout, hasBranch && hasDispatcher(team, id)].join();
    if (known?.version === version && known.summary.state !== "complete") return known.summary;
    try {
      const landed = tip ? undefined : await landedSummary(team, id);
      const snapshot = landed ? undefined : await loadRun(team, id);
      const summary = landed ?? (await summaryOf(team, snapshot as Snapshot));
      this.#known.set(id, { version, summary, shared: snapshot?.run.header.published ? snapshot : undefined });
      return summary;
    } catch (cause) {
      const error = asTeamError(cause).toJSON();
      return { id, run: id, goal: id, error, asks: false, done: 0, total: 0, createdAt: "", updatedAt: "" };
    }
  }
}

/** From the record in HEAD, since finding a run's events in the history takes several git processes. */
async function landedSummary({ repo }: Team, id: string): Promise<RunSummary | undefined> {
  const { commit } = await readHead(repo);
  const record = commit && (await readLanded(repo.objects, id, commit));
  if (!record) return undefined;
  const { goal, createdAt, tasks } = record;
  const updatedAt =
    actsIn(record)
      .map(({ endedAt }) => endedAt)
      .sort()
      .at(-1) ?? createdAt;
  const counts = { done: tasks.length, total: tasks.length };
  return {
    id,
    run: id,
    goal: oneLine(goal, LONGEST_TEXT),
    state: "landed",
    asks: false,
    ...counts,
    createdAt,
    updatedAt,
  };
}

async function summaryOf(team: Team, snapshot: Snapshot): Promise<RunSummary> {
  const status = await statusOf(team, snapshot);
  const { run, goal, state, landed, tasks, next } = status;
  const { createdAt } = snapshot.run.header;
  const event = await textAt(team.repo.objects, snapshot.tree, runFilePath(run, "event"));
  const asked = askedOfPerson(status);
  const waitsFor = asked ?? otherWait(status);
  return {
    id: run,
    run,
    goal: oneLine(goal, LONGEST_TEXT),
    state: landed ? "landed" : state,
    asks: asked !== undefined,
    waitsFor: waitsFor && oneLine(waitsFor, LONGEST_TEXT),
    next,
    done: countDone(tasks),
    total: tasks.length,
    createdAt,
    updatedAt: event ? JSON.parse(event).time : createdAt,
  };
}

function askedOfPerson({ question, asking: [asked], tasks }: Status): string | undefined {
  if (question) return say("waits.answer", { question: question.summary });
  if (asked) return say("waits.answer", { question: describeAsking(asked) });
  const gate = tasks.find(({ state }) => state === "waiting");
  return gate && say("waits.gate", { task: gate.id });
}

function otherWait({ state, landed, tasks, hasDispatcher }: Status): string | undefined {
  if (state === "complete") return landed ? undefined : say("waits.landing");
  if (state !== "active") return undefined;
  const busy = tasks.flatMap(({ id, state, isUnattended }) => (state === "claimed" && !isUnattended ? id : []));
  if (busy.length > 0) return say("waits.work", { tasks: busy.slice(0, 10) });
  return say(hasDispatcher ? "waits.dispatcher" : "waits.nobody");
}
