import { hasBegun, readAttempt } from "../../clone/attempts.ts";
import type { RunOption, Team } from "../../clone/team.ts";
import type { Pin } from "../../generated/types.ts";
import { resolveCommit, treeOf } from "../../git/commits.ts";
import { git, runGit } from "../../git/process.ts";
import { diffTrees } from "../../git/trees.ts";
import { findWorktree } from "../../git/worktrees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { baseOf, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { isWithin } from "../../protocol/globs.ts";
import { type Task, taskOf } from "../../protocol/graph.ts";
import { resultPath, STATE_FOLDER } from "../../protocol/paths.ts";
import { digestOf, pinsFor } from "../../protocol/pins.ts";
import { recordOf } from "../../protocol/state.ts";
import { readWork } from "../../worktrees/work.ts";

/** Few enough for any system's limit on a command line. */
const PATHS_AT_ONCE = 200;

export interface DiffOptions extends RunOption {
  /** A work task's own changes, or what a review or gate pins. Default: the whole run. */
  task?: string;
  /** One attempt of a work task. */
  attempt?: number;
}

export interface Diff {
  run: string;
  files: string[];
  patch: string;
  /** For a review or a gate: the digest of the pins that this shows. */
  pins?: string;
  /** For a review that passed or a gate that was approved before: the patch from what was pinned then. */
  since?: string;
}

interface Span {
  from: string;
  to: string;
  /** Default: every project file. */
  paths?: string[];
}

/** Plumbing, so the user's diff drivers and prefixes have no say in what a person approves. */
export async function patchOf(
  { repo }: Team,
  from: string,
  to: string,
  paths: readonly string[],
  options: string[] = [],
): Promise<string> {
  let patch = "";
  for (let index = 0; index < paths.length; index += PATHS_AT_ONCE) {
    const args = [
      "-c",
      "core.quotePath=false",
      "--literal-pathspecs",
      "diff-tree",
      "-p",
      "-r",
      ...options,
      from,
      to,
      "--",
    ];
    patch += (await runGit(repo, [...args, ...paths.slice(index, index + PATHS_AT_ONCE)])).stdout;
  }
  return patch;
}

export async function diff(team: Team, options: DiffOptions = {}): Promise<Diff> {
  const { objects } = team.repo;
  const snapshot = await openRun(team, options);
  const { run, state, tree } = snapshot;
  const task = options.task === undefined ? undefined : taskOf(run, options.task);
  const pins = task && task.kind !== "work" ? pinsFor(run, state, task) : undefined;
  const whole = { from: await treeOf(objects, baseOf(snapshot)), to: tree, paths: pins?.map(({ path }) => path) };
  const found: Diff = { run: state.run, files: [], patch: "", pins: pins && digestOf(pins) };
  for (const { from, to, paths } of task?.kind === "work"
    ? await spansOf(team, snapshot, task, options.attempt)
    : [whole]) {
    const wanted = paths && new Set(paths);
    const files = (await diffTrees(objects, from, to))
      .map(({ path }) => path)
      .filter((path) => wanted?.has(path) ?? !isWithin(path, STATE_FOLDER));
    found.files = [...new Set([...found.files, ...files])];
    found.patch += await patchOf(team, from, to, files);
  }
  return task && pins ? { ...found, since: await changeSinceVerdict(team, snapshot, task, pins) } : found;
}

/** The run's own patch cannot show it all: a line that a sync brought in is part of the new base. */
async function changeSinceVerdict(
  team: Team,
  { state, tip, tree }: Snapshot,
  task: Task,
  pins: Pin[],
): Promise<string | undefined> {
  const { done } = recordOf(state, task.id);
  // A complete run may have been squashed, and then its events cannot be counted back.
  if (!done?.pins || state.status === "complete" || digestOf(done.pins) === digestOf(pins)) return undefined;
  const verdict = await resolveCommit(team.repo, `${tip}~${state.sequence - done.at}`);
  if (!verdict) return undefined;
  const from = await treeOf(team.repo.objects, verdict);
  const paths = new Set([...done.pins, ...pins].map(({ path }) => path));
  return (await patchOf(team, from, tree, [...paths])) || undefined;
}

/** A task's attempts since its work was last withdrawn, with the one in its worktree. */
async function spansOf(team: Team, snapshot: Snapshot, task: Task, only?: number): Promise<Span[]> {
  const { repo } = team;
  const { run, state, tip } = snapshot;
  const { attempt: latest, open, delivered = [] } = recordOf(state, task.id);
  if (only !== undefined && (only < 1 || only > latest))
    throw new TeamError("UNKNOWN_ATTEMPT", { task: task.id, attempt: only, run: state.run });
  const standing = new Set(
    delivered
      .flatMap((path) => state.files.get(path)?.versions ?? [])
      .flatMap((version) => (version.task === task.id ? version.at : [])),
  );
  const spans: Span[] = [];
  for (let attempt = only ?? 1; attempt <= (only ?? latest); attempt++) {
    const id = { task: task.id, attempt };
    const paths = (await readRecord(repo.objects, snapshot, id))?.files?.map(({ path }) => path) ?? [];
    if (paths.length === 0) continue;
    const commit = await git(repo, ["--literal-pathspecs", "rev-list", "-1", tip, "--", resultPath(run.header, id)]);
    const distance = Number(await git(repo, ["rev-list", "--first-parent", "--count", `${commit}..${tip}`]));
    if (only === undefined && !standing.has(state.sequence - distance)) continue;
    const [from = "", to = ""] = (await git(repo, ["rev-parse", `${commit}^^{tree}`, `${commit}^{tree}`])).split("\n");
    spans.push({ from, to, paths });
  }
  const local = open && (only ?? latest) === latest ? readAttempt(repo, state.run, open.handoff) : undefined;
  const worktree = local?.worktree && findWorktree(repo, local.worktree);
  if (!hasBegun(local) || !worktree) return spans;
  const work = await readWork(await ObjectWriter.open(repo), local, worktree);
  return [...spans, { from: await treeOf(repo.objects, local.commit), to: work.tree }];
}

/** What a person reads before the patch of a review or gate that is asked again. */
export function sinceNote({ since }: Diff): string {
  return since ? `${say("diff.sinceVerdict")}\n${since}\n${say("diff.wholeChange")}\n` : "";
}
