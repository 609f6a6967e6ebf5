// What agents say and do, as this machine has noted it.
import { type ActivityEntry, readActivity } from "../../clone/activity-feed.ts";
import type { RunOption, Team } from "../../clone/team.ts";
import { hasEnded, loadRun, type Snapshot } from "../../history/snapshot.ts";
import { poll } from "../../journal/remote/follow.ts";
import { openRun } from "../../journal/selection.ts";
import { taskOf } from "../../protocol/graph.ts";
import type { AttemptId } from "../../protocol/paths.ts";
import { readinessIn } from "../../protocol/readiness.ts";
import { recordOf } from "../../protocol/state.ts";
import { sleep } from "../../system/processes.ts";
import { eventsOf, type LogEntry, withWords } from "./log.ts";
import { statusOf } from "./status.ts";

const POLL_MS = 250;

export interface ActivityOptions extends RunOption {
  /** Default: every task. */
  task?: string[];
}

export interface AgentActivity extends ActivityEntry, AttemptId {}

/** One thing that has happened: an agent's step, an event of the run, or that nobody is at work any more. */
export type Happening = { activity: AgentActivity } | { event: LogEntry } | { standstill: { next?: string } };

/** What the agents of each task's last attempt have done so far, oldest first. */
export async function activity(
  team: Team,
  options: ActivityOptions = {},
): Promise<{ run: string; entries: AgentActivity[] }> {
  const snapshot = await openRun(team, options);
  const attempts = tasksOf(snapshot, options).map((task) => ({
    task,
    attempt: recordOf(snapshot.state, task).attempt,
  }));
  const run = snapshot.state.run;
  return {
    run,
    entries: attempts.flatMap((id) => readOn(team, run, id, new Map())).sort((one, other) => one.at - other.at),
  };
}

function tasksOf({ run }: Snapshot, { task }: ActivityOptions): string[] {
  return task?.map((id) => taskOf(run, id).id) ?? [...run.tasks.keys()];
}

function readOn({ repo }: Team, run: string, id: AttemptId, offsets: Map<string, number>): AgentActivity[] {
  const key = `${id.task} ${id.attempt}`;
  const found: AgentActivity[] = [];
  for (let more = id.attempt > 0; more; ) {
    const page = readActivity(repo, run, id, offsets.get(key));
    for (const entry of page.entries) found.push({ ...entry, ...id });
    offsets.set(key, page.offset);
    more = page.more;
  }
  return found;
}

/**
 * The events so far, with the activity of the named tasks or of those at work, and then all that follows.
 * It ends when the named tasks are done, the run has ended, or the team's signal is given.
 */
export async function* followActivity(team: Team, options: ActivityOptions = {}): AsyncGenerator<Happening> {
  let snapshot = await openRun(team, options);
  const { run } = snapshot.state;
  const named = options.task && tasksOf(snapshot, options);
  const offsets = new Map<string, number>();
  let shown: Snapshot | undefined;
  let watched: AttemptId[] = [];
  let wasStill = false;
  for (;;) {
    const { state, tip } = snapshot;
    const count = state.sequence - (shown?.state.sequence ?? -1);
    const recent = tip === shown?.tip ? [] : await eventsOf(team, snapshot, Math.max(count, 1));
    const events = await withWords(
      team,
      run,
      recent.filter(({ task }) => !named || !task || named.includes(task)),
    );
    const claimed = events.flatMap(({ event, task, attempt }) =>
      event === "claim" && task && attempt && (named || shown || recordOf(state, task).open) ? { task, attempt } : [],
    );
    const entries = [...watched, ...claimed].flatMap((id) => readOn(team, run, id, offsets));
    watched = [...watched, ...claimed].filter(({ task, attempt }) => {
      const record = recordOf(state, task);
      return record.open && record.attempt === attempt;
    });
    yield* inOrder(events, entries);
    const readiness = readinessIn(snapshot.run, state);
    const isOver = (id: string): boolean => {
      const task = snapshot.run.tasks.get(id);
      return !task || ["done", "skipped"].includes(readiness(task).state);
    };
    if (hasEnded(snapshot) || named?.every(isOver)) return;
    const { hasDispatcher, tasks, next } = await statusOf(team, snapshot);
    const isStill = !hasDispatcher && !tasks.some((task) => task.state === "claimed" && !task.isUnattended);
    if (isStill && !wasStill) yield { standstill: { next } };
    [shown, wasStill] = [snapshot, isStill];
    await sleep(POLL_MS, team.signal);
    if (team.signal?.aborted) return;
    // Not awaited: a remote that is away must not hold up what happens here. A fetch that fails is warned of.
    poll(team, snapshot).catch(() => {});
    snapshot = await loadRun(team, run);
  }
}

/** An attempt's steps come after its claim and before its end, whatever the whole seconds of a commit say. */
function* inOrder(events: LogEntry[], entries: AgentActivity[]): Generator<Happening> {
  const isOf = (event: LogEntry, { task, attempt }: AttemptId): boolean =>
    event.task === task && event.attempt === attempt;
  let rest = entries.sort((one, other) => one.at - other.at);
  for (const event of events) {
    const ends = event.event === "handoff" || event.event === "release";
    const isBefore = (entry: AgentActivity): boolean =>
      isOf(event, entry) && (ends || event.event === "claim")
        ? ends
        : entry.at < Date.parse(event.time) + (event.event === "pause" ? 1000 : 0);
    for (const activity of rest) if (isBefore(activity)) yield { activity };
    rest = rest.filter((entry) => !isBefore(entry));
    yield { event };
  }
  for (const activity of rest) yield { activity };
}
