// Taking team out of a clone. No commit is made or changed, and nothing that holds undelivered work is removed.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { localRuns } from "../clone/attempts.ts";
import { localPath } from "../clone/local.ts";
import { lockPath, requirePerson, type Team } from "../clone/team.ts";
import { type Cleaned, clean } from "../commands/attempt/clean.ts";
import { gitFields } from "../git/process.ts";
import { deleteRefs, readRef, refNames } from "../git/refs.ts";
import { uninstallHooks } from "../git-hooks/install.ts";
import { unlandedRuns } from "../history/run-list.ts";
import { type Problem, TeamError } from "../messages/errors.ts";
import { findProject } from "../project/config.ts";
import { worktreeFolder } from "../project/worktree-folder.ts";
import { isWithin } from "../protocol/globs.ts";
import { branchName, fetchedRef, runRef } from "../protocol/paths.ts";
import { ifPresent, namesIn, removeFolder, removeIfEmpty } from "../system/files.ts";
import { holdersOf } from "../system/lock.ts";
import { realOrGiven } from "../system/places.ts";
import { isRunning } from "../system/processes.ts";
import { otherWorktrees } from "./doctor/worktrees.ts";
import { SETUP_HOSTS, type SetupHost } from "./hosts/built-in.ts";
import { setup } from "./setup/setup.ts";

export interface Left {
  /** Worktrees, branches and local folders. */
  removed: string[];
  /** Files of the project that were changed, and are for the user to commit. */
  files: string[];
  /** What was left in those files because the user has edited it. */
  notes: Problem[];
  /** Attempts that are open, or hold work that was never delivered. */
  kept: Cleaned["kept"];
  /** The branches of runs that have not landed. */
  keptRuns: { run: string; branch: string; goal: string }[];
  /** Other worktrees, and copies of the ignored files that agents wrote. */
  keptFolders: string[];
}

export async function removeTeam(team: Team): Promise<Left> {
  requirePerson(team, "init --remove");
  requireQuiet(team);
  const { repo } = team;
  const project = await findProject(repo, team.checkout);
  const left: Left = { removed: [], files: [], notes: [], kept: [], keptRuns: [], keptFolders: [] };
  for (const host of project ? (Object.keys(SETUP_HOSTS) as SetupHost[]) : []) {
    const { changes, notes } = await setup(team, { host, remove: true });
    left.files.push(...changes.map(({ path }) => path));
    left.notes.push(...notes);
  }
  const { removed, kept } = await clean(team, { pool: project !== undefined });
  if (project) for (const { repair } of await otherWorktrees(team)) await repair?.();
  left.files = [...new Set([...left.files, ...(await uninstallHooks(team)).files])];
  for (const { state, run } of await unlandedRuns(team))
    left.keptRuns.push({ run: state.run, branch: branchName(runRef(state.run)), goal: run.plan.goal });
  if (project) {
    const folder = realOrGiven(worktreeFolder(project));
    const listed = await gitFields(repo, ["worktree", "list", "--porcelain", "-z"]);
    const paths = listed.flatMap((field) => /^worktree (.*)/s.exec(field)?.[1] ?? []);
    left.keptFolders = paths.filter(
      (path) => isWithin(path, folder) && !kept.some(({ worktree }) => worktree === path),
    );
    removeIfEmpty(folder);
  }
  const ignored = localPath(repo, "ignored");
  if (holdsFiles(ignored)) left.keptFolders.push(ignored);
  await forgetFetches(team);
  return { ...left, kept, removed: [...removed, ...removeLocalState(team, kept)] };
}

function requireQuiet(team: Team): void {
  const holder = namesIn(localPath(team.repo, "locks"))
    .flatMap((name) => holdersOf(lockPath(team, name)))
    .find(isRunning);
  if (holder) throw new TeamError("STILL_AT_WORK", { pid: holder.pid });
}

function holdsFiles(folder: string): boolean {
  const entries = ifPresent(() => readdirSync(folder, { recursive: true, withFileTypes: true })) ?? [];
  return entries.some((entry) => !entry.isDirectory());
}

/** They only repeat what a remote has. */
async function forgetFetches({ repo }: Team): Promise<void> {
  const refs = new Map<string, string>();
  for (const ref of (await refNames(repo, fetchedRef(""))).map(fetchedRef))
    refs.set(ref, (await readRef(repo, ref)) ?? "");
  await deleteRefs(repo, refs);
}

/** The notes on a kept attempt stay, so that it can still be finished. So do revocations, or a grant could revive. */
function removeLocalState({ repo }: Team, kept: Cleaned["kept"]): string[] {
  const top = localPath(repo);
  const isNeeded = (path: string): boolean =>
    basename(path) === "revocations.json" || (basename(path) === "ignored" && holdsFiles(path));
  const spent = [
    ...namesIn(top).flatMap((name) => (name === "runs" ? [] : join(top, name))),
    ...localRuns(repo).flatMap((id) => (kept.some(({ run }) => run === id) ? [] : join(top, "runs", id))),
  ];
  for (const path of spent) if (!isNeeded(path)) removeFolder(path);
  for (const folder of [join(top, "runs"), top]) removeIfEmpty(folder);
  return existsSync(top) ? [] : [top];
}
