// The pool is plain folders, which git knows nothing of. Whoever renames an entry first has it, so it needs no lock.
import { mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode } from "../../messages/errors.ts";
import { limitsOf, type Project } from "../../project/config.ts";
import { worktreeFolder } from "../../project/worktree-folder.ts";
import { namesIn, readJson, removeFolder, removeIfEmpty } from "../../system/files.ts";
import { sendSignal } from "../../system/processes.ts";
import { randomHex } from "../../system/random.ts";

/** Those of the project's manifests, and of one change to them. */
const MOST_INSTALLS = 2;

/** An entry that an agent has had goes only to other agents. */
export type Holder = "agents" | "checks";

/**
 * `checkout`: a worktree's tracked files. `install`: what one install made, which is only ever copied.
 * `build`: the same for the compiled dependencies of a Rust project. `spare`: a copy of either.
 * `refused`: why an install cannot be kept. `busy`: an entry that a process is working on.
 */
export type EntryKind = `${"checkout" | "spare"}-${Holder}` | "install" | "build" | "refused" | "busy";

export function poolFolder(project: Project): string {
  // Several projects may share one folder of worktrees.
  return join(worktreeFolder(project), ".pool", project.config.id);
}

export function entryPath(pool: string, kind: EntryKind, ...rest: string[]): string {
  return join(pool, [kind, ...rest].join("-"));
}

/** The latest first. `of` is what their names go on with. */
export function entriesOf(pool: string, kinds: EntryKind | EntryKind[], ...of: string[]): string[] {
  const prefixes = [kinds].flat().map((kind) => entryPath(pool, kind, ...of, ""));
  return namesIn(pool)
    .map((name) => join(pool, name))
    .filter((path) => prefixes.some((prefix) => path.startsWith(prefix)))
    .map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((one, other) => other.time - one.time)
    .map(({ path }) => path);
}

function busyPath(pool: string): string {
  return entryPath(pool, "busy", String(process.pid), randomHex(4));
}

/** An empty folder of this process's own, in which to put an entry together. */
export function beginEntry(pool: string): string {
  const path = busyPath(pool);
  mkdirSync(path, { recursive: true });
  return path;
}

/** False if there is nothing to move, or the two places lie on different file systems. */
export function moveIfPossible(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "ENOTEMPTY", "EEXIST", "EXDEV", "EBUSY", "EACCES", "EPERM")) return false;
    throw error;
  }
}

/** Makes an entry this process's own, and returns where it is now. Undefined if another came first. */
export function takeEntry(entry: string): string | undefined {
  const path = busyPath(dirname(entry));
  return moveIfPossible(entry, path) ? path : undefined;
}

export function dropEntry(entry: string): void {
  const path = takeEntry(entry);
  try {
    if (path) removeFolder(path);
  } catch {
    // What another user owns, as a container's root may, stays behind. It must not stop the run.
  }
}

/** Drops the oldest entries until the pool holds no more than the project's agents and checks can use at once. */
export function trimPool(project: Project): void {
  const pool = poolFolder(project);
  const { jobs } = limitsOf(project);
  const limits: [EntryKind, number][] = [
    ["install", MOST_INSTALLS],
    ["build", MOST_INSTALLS],
    ["refused", MOST_INSTALLS],
    ["checkout-agents", jobs],
    ["checkout-checks", 1],
  ];
  for (const [kind, most] of limits) for (const entry of entriesOf(pool, kind).slice(most)) dropEntry(entry);
  const unwanted = new Set(entriesOf(pool, ["spare-agents", "spare-checks"]));
  for (const kind of ["install", "build"] as const) {
    const ids = entriesOf(pool, kind).map((entry) => readJson<{ id: string }>(join(entry, "about.json"))?.id);
    const sparesFor = (holder: Holder): string[] =>
      entriesOf(pool, `spare-${holder}`).filter((entry) => ids.includes(entry.split("-").at(-2)));
    for (const entry of [...sparesFor("agents").slice(0, jobs), ...sparesFor("checks").slice(0, 1)])
      unwanted.delete(entry);
  }
  for (const entry of unwanted) dropEntry(entry);
  for (const entry of entriesOf(pool, "busy").filter(isAbandoned)) dropEntry(entry);
  for (const folder of [pool, dirname(pool)]) removeIfEmpty(folder);
}

function isAbandoned(entry: string): boolean {
  const pid = /\/busy-(\d+)-\w+$/.exec(entry)?.[1];
  return pid !== undefined && !sendSignal(Number(pid), 0);
}

/** Removes all that no process is working on. Returns whether there was anything. */
export function emptyPool(project: Project): boolean {
  const pool = poolFolder(project);
  const idle = namesIn(pool)
    .filter((name) => !name.startsWith("busy-") || isAbandoned(join(pool, name)))
    .map((name) => join(pool, name));
  for (const entry of idle) dropEntry(entry);
  for (const folder of [pool, dirname(pool), worktreeFolder(project)]) removeIfEmpty(folder);
  return idle.length > 0;
}
