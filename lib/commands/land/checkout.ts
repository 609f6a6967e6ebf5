// Moves the user's branch and files to a landing, wholly or not at all.

import { lstatSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Team } from "../../clone/team.ts";
import { treeOf } from "../../git/commits.ts";
import { git, KILLED_BY, runGit } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { dirtyPaths } from "../../git/staging.ts";
import { diffTrees, fileAt, SUBMODULE_MODE } from "../../git/trees.ts";
import { NO_HOOKS } from "../../git/worktree-index.ts";
import { commitOfEvent, type Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { ifPresent, readJson, removeIfEmpty, replaceFile } from "../../system/files.ts";

/** Written before a file is touched, and removed once the checkout is whole again. */
interface Move {
  from: string;
  to: string;
  /** The files that the move may write. None held work that git lacks. */
  paths: string[];
  /** Uncommitted inputs among them, and the commit that holds them as they were. */
  carried?: { commit: string; paths: string[] };
}

const moveNote = ({ repo }: Team): string => join(repo.gitDir, "team-landing");

/** False if the branch is no longer at `from`. The user's uncommitted changes to other files stay as they are. */
export async function moveCheckout(team: Team, snapshot: Snapshot, from: string, to: string): Promise<boolean> {
  const { repo } = team;
  const { objects } = repo;
  const hasMoved = async (): Promise<boolean> => (await readHead(repo)).commit !== from;
  if (await hasMoved()) return false;
  const blocked = (detail: string): TeamError => new TeamError("LAND_BLOCKED", { run: snapshot.state.run }, { detail });
  const differences = await diffTrees(objects, await treeOf(objects, from), await treeOf(objects, to));
  const carried = await unchangedCarried(team, snapshot);
  const dirty = new Set(await dirtyPaths(repo));
  const inTheWay = differences
    .filter(({ path, before }) => dirty.has(path) || (!before && entryOnDisk(team, path)?.isDirectory() === false))
    .map(({ path }) => path)
    .filter((path) => !carried?.paths.includes(path));
  if (inTheWay.length > 0) throw blocked(inTheWay.join("\n"));

  const files = differences.filter(({ before, after }) => ![before?.mode, after?.mode].includes(SUBMODULE_MODE));
  const paths = [...new Set([...files.map(({ path }) => path), ...(carried?.paths ?? [])])];
  replaceFile(moveNote(team), JSON.stringify({ from, to, paths, carried } satisfies Move));
  try {
    if (carried) {
      await onPaths(team, ["add", "--force"], carried.paths);
      await onPaths(team, ["restore", "--staged", "--worktree", `--source=${to}`], carried.paths);
    }
    // A fast-forward touches only the files that differ, and refuses before it would overwrite one.
    const options = [
      "--ff-only",
      "--quiet",
      "--no-autostash",
      "--no-overwrite-ignore",
      "--no-verify-signatures",
      "--no-squash",
    ];
    await git(repo, ["merge", ...options, to], { env: { GIT_REFLOG_ACTION: "team land" } });
  } catch (error) {
    const { detail = "" } = error as TeamError;
    // Only a git that was killed leaves its lock behind.
    if (detail.includes(KILLED_BY)) rmSync(join(repo.gitDir, "index.lock"), { force: true });
    // If there is no room even for the old files, the note stays for the next landing.
    await mendCheckout(team).catch(() => {});
    if (await hasMoved()) return (await readHead(repo)).commit === to;
    throw /would be (overwritten|removed)|lose untracked|not concluded|unmerged files/.test(detail)
      ? blocked(detail)
      : error;
  }
  rmSync(moveNote(team));
  return true;
}

/** Puts back the files that a landing left half written. A file that the user has edited since is theirs. */
export async function mendCheckout(team: Team): Promise<void> {
  const { repo } = team;
  const move = readJson<Move>(moveNote(team));
  if (move && (await readHead(repo)).commit === move.from) {
    const sourceOf = (path: string): string => (move.carried?.paths.includes(path) ? move.carried.commit : move.from);
    const restores = new Map<string, string[]>();
    for (const path of move.paths) {
      const source = sourceOf(path);
      const [before, after] = [await contentAt(team, source, path), await contentAt(team, move.to, path)];
      const entry = entryOnDisk(team, path);
      const now = entry?.isFile() ? readFileSync(join(repo.cwd, path)) : undefined;
      const isPartOf = (whole?: Buffer): boolean => whole?.subarray(0, now?.length).equals(now as Buffer) ?? false;
      if (now && (before?.equals(now) || !(isPartOf(after) || isPartOf(before)))) continue;
      // Removing comes first, and makes room on a full disk.
      if (entry && !entry.isDirectory()) rmSync(join(repo.cwd, path));
      if (before)
        restores
          .set(source, restores.get(source) ?? [])
          .get(source)
          ?.push(path);
      else if (entry && !entry.isDirectory() && dirname(path) !== ".") removeIfEmpty(dirname(join(repo.cwd, path)));
    }
    for (const [source, paths] of restores) await onPaths(team, ["restore", "--worktree", `--source=${source}`], paths);
    if (restores.size > 0 || move.carried) await onPaths(team, ["reset", "--quiet", move.from], move.paths);
  }
  rmSync(moveNote(team), { force: true });
}

function entryOnDisk({ repo }: Team, path: string) {
  return ifPresent(() => lstatSync(join(repo.cwd, path)));
}

/** A file as git would write it to disk. */
async function contentAt({ repo }: Team, commit: string, path: string): Promise<Buffer | undefined> {
  const entry = await fileAt(repo.objects, await treeOf(repo.objects, commit), path);
  return entry && (await runGit(repo, ["cat-file", "--filters", `--path=${path}`, entry.oid])).stdout;
}

function onPaths({ repo }: Team, args: string[], paths: string[]): Promise<string> {
  const fromInput = ["--pathspec-from-file=-", "--pathspec-file-nul"];
  return git(repo, [...NO_HOOKS, "--literal-pathspecs", ...args, ...fromInput], { input: paths.join("\0") });
}

/** Uncommitted inputs that the run took along are in its history, so they may give way while they are unchanged. */
async function unchangedCarried(team: Team, snapshot: Snapshot): Promise<Move["carried"]> {
  const { repo } = team;
  const carried = [...snapshot.state.files.values()].filter(({ versions }) => versions[0]?.at === -1);
  if (carried.length === 0) return undefined;
  const commit = await commitOfEvent(team, snapshot, 0);
  const started = await treeOf(repo.objects, commit);
  const paths: string[] = [];
  for (const { path } of carried) {
    const onDisk = await git(repo, ["hash-object", "--", path], { accept: [128] });
    if (onDisk === (await fileAt(repo.objects, started, path))?.oid) paths.push(path);
  }
  return paths.length > 0 ? { commit, paths } : undefined;
}
