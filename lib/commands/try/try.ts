import { existsSync } from "node:fs";
import { join } from "node:path";
import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { saveTryout, type Tryout } from "../../clone/tryout.ts";
import { treeOf } from "../../git/commits.ts";
import { patchesByPath } from "../../git/diff.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { requireUnlanded } from "../../history/landed.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import type { Project } from "../../project/config.ts";
import { worktreeFolder } from "../../project/worktree-folder.ts";
import type { Environment } from "../../system/program.ts";
import type { CommandFailure } from "../../worktrees/commands.ts";
import { discardWorktree } from "../../worktrees/discard.ts";
import { furnish, openWorktree, requireSetup } from "../../worktrees/furnish.ts";
import { installIfChanged } from "../../worktrees/install.ts";
import { worktreeEnvironment } from "../../worktrees/variables.ts";
import { withLitter } from "../../worktrees/work.ts";
import { editsIn, findTryPlace, moveTo, type TryPlace, tryLog, withTryLock } from "./place.ts";

export interface Tried {
  run: string;
  /** The run's files, with their dependencies installed. */
  worktree: string;
  /** The files that have been edited there, and not yet handed in. */
  edits: string[];
  /** The run has moved on, and those edits keep the worktree from following it. */
  behind: boolean;
}

/** Gives a person a ready worktree of the run as it stands. It is the same folder each time, and keeps their edits. */
export async function tryRun(team: Team, options: RunOption = {}): Promise<Tried> {
  requirePerson(team, "try");
  const snapshot = await openRun(team, options);
  await requireUnlanded(team, snapshot);
  const { run } = snapshot.state;
  const [project, writer] = await Promise.all([projectOfRun(team, run), ObjectWriter.open(team.repo)]);
  return withTryLock(team, run, async () => {
    const found = findTryPlace(team, run);
    const place = found ? await refresh(team, project, snapshot, found) : await make(team, project, snapshot, writer);
    const edits = found ? await editedFiles(team, { run }) : [];
    return { run, worktree: place.worktree.cwd, edits, behind: place.tryout.commit !== snapshot.tip };
  });
}

/** The files that have been edited in that worktree, and not yet handed in. */
export async function editedFiles(team: Team, { run }: Pick<Tried, "run">): Promise<string[]> {
  const place = findTryPlace(team, run);
  const work = place && (await editsIn(await ObjectWriter.open(team.repo), place));
  return work?.differences.map(({ path }) => path) ?? [];
}

/** Those edits, as a patch. */
export async function editsPatch(team: Team, { run }: Pick<Tried, "run">): Promise<string> {
  const place = findTryPlace(team, run);
  if (!place) return "";
  const { tree: to, differences } = await editsIn(await ObjectWriter.open(team.repo), place);
  const pair = {
    from: await treeOf(team.repo.objects, place.tryout.commit),
    to,
    paths: differences.map(({ path }) => path),
  };
  return [...(await patchesByPath(place.worktree, pair)).values()].join("");
}

/** The variables for a command in that worktree, such as its own ports and its Python environment. */
export async function tryEnvironment(team: Team, { run }: Pick<Tried, "run">): Promise<Environment> {
  const place = findTryPlace(team, run);
  if (!place) throw new TeamError("NOTHING_EDITED", { run });
  return worktreeEnvironment(team, place.worktree);
}

async function make(team: Team, project: Project, { state, tip }: Snapshot, writer: ObjectWriter): Promise<TryPlace> {
  const { run } = state;
  const path = freePath(join(worktreeFolder(project), run, "try"));
  const log = tryLog(team, run);
  const { worktree, copied } = await openWorktree(team, { path, commit: tip }, run);
  try {
    const { failure } = await furnish({ team, project, worktree, log }, writer);
    requireSetup(failure, log);
    warnOf(team, failure, log);
    const bare = { run, checkout: team.checkout, commit: tip, copied };
    const { differences, failure: setupFailure } = await editsIn(writer, { worktree, tryout: bare });
    const litter = withLitter({}, "setup", differences);
    const tryout: Tryout = { ...bare, setupFailure, litter, toolTimes: [[0, Date.now()]] };
    return { worktree, tryout: saveTryout(worktree, tryout) };
  } catch (error) {
    // Nobody has been told of it yet.
    await discardWorktree(team, path);
    throw error;
  }
}

/** A folder that is in the way may hold a person's files, as after the repository was moved. */
function freePath(wanted: string): string {
  let path = wanted;
  for (let number = 2; existsSync(path); number++) path = `${wanted}-${number}`;
  return path;
}

async function refresh(team: Team, project: Project, { tip, state }: Snapshot, found: TryPlace): Promise<TryPlace> {
  const place = await moveTo(team, found, tip);
  const log = tryLog(team, state.run);
  warnOf(team, (await installIfChanged(team, project, place.worktree, log)).failure, log);
  return place;
}

function warnOf(team: Team, failure: CommandFailure | undefined, log: string): void {
  if (failure) team.warn?.(new TeamError("NOT_INSTALLED", { ...failure, log }, { detail: failure.output }));
}
