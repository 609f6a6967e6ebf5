// Which files a run, an attempt, a review or a gate is about, and how they changed.
import { hasBegun, readAttempt } from "../../clone/attempts.ts";
import type { RunOption, Team } from "../../clone/team.ts";
import type { AttemptRecord, Pin } from "../../generated/types.ts";
import { forkOf, treeOf } from "../../git/commits.ts";
import { readRef } from "../../git/refs.ts";
import { findWorktree } from "../../git/worktrees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { baseOf, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { isWithin } from "../../protocol/globs.ts";
import { type Task, taskOf } from "../../protocol/graph.ts";
import { type AttemptId, resultPath, STATE_FOLDER, workRef } from "../../protocol/paths.ts";
import { digestOf, pinsFor } from "../../protocol/pins.ts";
import { recordOf } from "../../protocol/state.ts";
import { readWork } from "../../worktrees/work.ts";
import { type Comparison, compareTrees, pathsOf } from "./file-changes.ts";
import { Past } from "./past.ts";

/** As for `team approve --pins`. */
const SHORTEST_DIGEST = 8;

export interface ChangesOptions extends RunOption {
  /** A work task's own changes, or what a review or gate pins. Default: the whole run. */
  task?: string;
  /** One attempt of the task. */
  attempt?: number;
  /** For a review or gate: the digest, or its start, of pins that were shown before. `since` then starts there. */
  seen?: string;
}

/** How the pinned files changed since an earlier attempt of a review or gate. */
export interface ChangesSince extends Comparison {
  attempt: number;
  /** The digest of what was pinned then. */
  pins: string;
  time: string;
  /** Absent if that attempt was shown and never answered. */
  outcome?: AttemptRecord["outcome"];
  /** The last answer or verdict, and who gave it. */
  words?: string;
  by?: string;
}

export interface Changes extends Comparison {
  run: string;
  /** For a review or a gate: the digest of the pins that this shows. */
  pins?: string;
  /** Pinned files that the run left as they were. */
  unchanged: string[];
  /** The tasks whose work stands in each file, the latest last. */
  writers: Record<string, string[]>;
  /** The attempt ended without delivering, and this is the work that was saved. */
  isSaved?: boolean;
  /** The attempt delivered nothing, and this clone holds none of its work. */
  isNotKept?: boolean;
  since?: ChangesSince;
}

export const among = (pins: readonly Pick<Pin, "path">[]): ((path: string) => boolean) => {
  const paths = new Set(pins.map(({ path }) => path));
  return (path) => paths.has(path);
};

export const isProjectFile = (path: string): boolean => !isWithin(path, STATE_FOLDER);

export async function changes(team: Team, options: ChangesOptions = {}): Promise<Changes> {
  return changesIn(team, await openRun(team, options), options);
}

export async function changesIn(team: Team, snapshot: Snapshot, options: ChangesOptions): Promise<Changes> {
  const { run, state } = snapshot;
  const past = new Past(team, snapshot);
  const task = options.task === undefined ? undefined : taskOf(run, options.task);
  const latest = task ? recordOf(state, task.id).attempt : 0;
  const { attempt = latest } = options;
  if (task && options.attempt !== undefined && (attempt > latest || (attempt < 1 && latest > 0)))
    throw new TeamError("UNKNOWN_ATTEMPT", { task: task.id, attempt, run: state.run });
  const found = await (!task
    ? wholeChange(team, snapshot, past)
    : task.kind === "work"
      ? attemptChange(team, snapshot, past, { task: task.id, attempt })
      : pinnedChange(team, snapshot, past, task, options)
  ).catch((error) => {
    throw hasCode(error, "OBJECT_MISSING") ? past.missing() : error;
  });
  const writersOf = (path: string): string[] => [
    ...new Set(state.files.get(path)?.versions.flatMap((version) => version.task ?? [])),
  ];
  const writers = Object.fromEntries(found.files.map(({ path }) => [path, writersOf(path)]));
  return { run: state.run, unchanged: [], writers, ...found };
}

async function wholeChange(team: Team, snapshot: Snapshot, past: Past): Promise<Comparison> {
  // The commit of a squash is the run's change. From the run's base, it would have other people's too.
  const isSquashed = await past.isSquashed();
  const from = await treeOf(team.repo.objects, isSquashed ? await past.parentOf(snapshot.tip) : baseOf(snapshot));
  return compareTrees(team, { from, to: snapshot.tree }, isProjectFile);
}

/** What one attempt of a work task delivered, has in its worktree, or left behind. */
export async function attemptChange(
  team: Team,
  snapshot: Snapshot,
  past: Past,
  id: AttemptId,
): Promise<Comparison & Pick<Changes, "isSaved" | "isNotKept">> {
  const { repo } = team;
  const { run, state, tip, tree } = snapshot;
  const nothing = { from: tree, to: tree, files: [] };
  if (id.attempt === 0) return nothing;
  if (await past.isSquashed()) throw past.missing();
  const record = await readRecord(repo.objects, snapshot, id);
  if (record?.outcome === "done") {
    const [before, after] = await past.closing(id);
    return compareTrees(team, { from: before.tree, to: after.tree }, among(record.files ?? []));
  }
  const { attempt: latest, open } = recordOf(state, id.task);
  const local = open && id.attempt === latest ? readAttempt(repo, state.run, open.handoff) : undefined;
  const worktree = local?.worktree && findWorktree(repo, local.worktree);
  if (hasBegun(local) && worktree) {
    const work = await readWork(await ObjectWriter.open(repo), local, worktree);
    return compareTrees(team, { from: await treeOf(repo.objects, local.commit), to: work.tree }, () => true);
  }
  const saved = await readRef(repo, workRef(state.run, id));
  const claim = saved && (await forkOf(repo, saved, tip));
  if (!claim) return local ? nothing : { ...nothing, isNotKept: true };
  const trees = { from: await treeOf(repo.objects, claim), to: await treeOf(repo.objects, saved) };
  return { ...(await compareTrees(team, trees, (path) => path !== resultPath(run.header, id))), isSaved: true };
}

async function pinnedChange(
  team: Team,
  snapshot: Snapshot,
  past: Past,
  task: Task,
  { attempt, seen }: ChangesOptions,
): Promise<Comparison & Pick<Changes, "pins" | "unchanged" | "since">> {
  if (await past.isSquashed()) throw past.missing();
  const { attempt: latest, open } = recordOf(snapshot.state, task.id);
  const then = attempt && (attempt < latest || !open) ? await shownAt(past, { task: task.id, attempt }) : undefined;
  const shown = then ?? { ...snapshot, pins: pinsFor(snapshot.run, snapshot.state, task) };
  const from = await treeOf(team.repo.objects, baseOf(shown));
  const last = then && attempt ? attempt - 1 : latest - (open ? 1 : 0);
  const [whole, since] = await Promise.all([
    compareTrees(team, { from, to: shown.tree }, among(shown.pins)),
    // The run's own change cannot show it all: a line that a sync brought in is part of the new base.
    changeSinceShown(team, snapshot, past, shown, { task: task.id, attempt: last }, seen),
  ]);
  const changed = new Set(pathsOf(whole.files));
  const unchanged = shown.pins.flatMap(({ path, mode }) => (mode && !changed.has(path) ? path : []));
  // An answer that still stands leaves nothing to catch up on.
  const stands = !then && !open && since?.files.length === 0;
  return { ...whole, pins: digestOf(shown.pins), unchanged, since: stands ? undefined : since };
}

type Shown = Snapshot & { pins: Pin[]; time?: string };

async function shownAt(past: Past, id: AttemptId): Promise<Shown> {
  const opening = await past.opening(id);
  const { pins = [], time } = recordOf(opening.state, id.task).open ?? {};
  return { ...opening, pins, time };
}

/** From the attempt with the pins that were `seen`; else from the last answer; else from when a gate first asked. */
async function changeSinceShown(
  team: Team,
  snapshot: Snapshot,
  past: Past,
  now: Shown,
  { task, attempt: last }: AttemptId,
  seen = "",
): Promise<ChangesSince | undefined> {
  let answer: AttemptRecord | undefined;
  for (let attempt = last; attempt > 0 && !answer; attempt--) {
    const record = await readRecord(team.repo.objects, snapshot, { task, attempt });
    if (record && record.outcome !== "released" && record.outcome !== "blocked") answer = record;
  }
  let attempt = answer?.attempt ?? (taskOf(snapshot.run, task).kind === "gate" ? Math.min(last, 1) : 0);
  const digest = seen.trim().toLowerCase();
  const isSeen = ({ pins }: Shown): boolean => digest.length >= SHORTEST_DIGEST && digestOf(pins).startsWith(digest);
  if (digest && !isSeen(now)) {
    attempt = last;
    while (attempt > 0 && !isSeen(await shownAt(past, { task, attempt }))) attempt--;
    if (attempt === 0) throw new TeamError("UNKNOWN_PINS", { task, digest: seen, run: snapshot.state.run });
  }
  if (attempt === 0) return undefined;
  const then = await shownAt(past, { task, attempt });
  const difference = await compareTrees(team, { from: then.tree, to: now.tree }, among([...then.pins, ...now.pins]));
  if (!answer && difference.files.length === 0) return undefined;
  const answered = answer?.attempt === attempt ? answer : undefined;
  return {
    ...difference,
    attempt,
    pins: digestOf(then.pins),
    time: answered?.endedAt ?? then.time ?? "",
    outcome: answered?.outcome,
    words: answer?.summary,
    by: answer?.by,
  };
}
