// An original is what one install made, copied before any agent or check could change it. It is only ever read.
import {
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { ifPresent, namesIn, readJson } from "../../system/files.ts";
import { randomHex } from "../../system/random.ts";
import { beginEntry, dropEntry, entriesOf, entryPath, moveIfPossible } from "./folder.ts";
import { copyInto, findPaths, markMoment, outputOf, touchedSince } from "./tools.ts";

/** Python corrects the path in its compiled files as it loads them. In these others it only serves a debugger. */
const HARMLESS_BINARY = /\.(pyc|o|a)$/;

/** A script or a link that names the worktree which it was installed in. */
interface PlaceBound {
  path: string;
  /** One character for each byte. */
  text: string;
  isLink?: boolean;
}

export interface Original {
  /** The entry in the pool. */
  folder: string;
  /** Tells it from a later install with the same key, which may have found other versions. */
  id: string;
  /** Its files and folders, from the top of a worktree. */
  roots: string[];
  /** The end of that worktree's path. */
  place: string;
  placeBound: PlaceBound[];
  since: number;
}

/** All worktrees lie in one folder. The rest of the path is in characters that no tool quotes or encodes. */
export function placeOf(worktree: string): string {
  return `/${basename(dirname(worktree))}/${basename(worktree)}`;
}

export function filesIn(entry: string): string {
  return join(entry, "files");
}

export function originalIn(folder: string): Original | undefined {
  const about = readJson<Original>(join(folder, "about.json"));
  return about && { ...about, folder };
}

export function findOriginal(pool: string, key: string): Original | undefined {
  return originalIn(entryPath(pool, "install", key));
}

export function latestOriginal(pool: string): Original | undefined {
  const [folder] = entriesOf(pool, "install");
  return folder ? originalIn(folder) : undefined;
}

/** Marks it as the last to drop. */
export function noteUse({ folder }: Original): void {
  ifPresent(() => utimesSync(folder, new Date(), new Date()));
}

export async function copyRoots(from: string, to: string, roots: readonly string[]): Promise<boolean> {
  for (const root of roots) {
    mkdirSync(dirname(join(to, root)), { recursive: true });
    if (!(await copyInto(dirname(join(to, root)), [join(from, root)]))) return false;
  }
  return true;
}

/** Keeps what has just been installed in a worktree. `unmovable` is a file that would not work in another. */
export async function keepOriginal(
  pool: string,
  key: string,
  worktree: string,
  roots: string[],
): Promise<{ original?: Original; unmovable?: string }> {
  const place = placeOf(worktree);
  const entry = beginEntry(pool);
  const files = filesIn(entry);
  try {
    mkdirSync(files);
    const [placeBound, isCopied] = await Promise.all([
      findPlaceBound(worktree, roots, place),
      copyRoots(worktree, files, roots),
    ]);
    if (!placeBound || !isCopied) return {};
    const unmovable = placeBound.find(isUnmovable)?.path;
    if (unmovable) return { unmovable };
    for (const { path } of placeBound) dropCompiled(join(files, path));
    const about = { id: randomHex(6), roots, place, placeBound, since: await markMoment(entry) };
    writeFileSync(join(entry, "about.json"), JSON.stringify(about));
    const folder = entryPath(pool, "install", key);
    return moveIfPossible(entry, folder) ? { original: { ...about, folder } } : {};
  } finally {
    dropEntry(entry);
  }
}

async function findPlaceBound(top: string, roots: string[], place: string): Promise<PlaceBound[] | undefined> {
  if (roots.length === 0) return [];
  const [named, links] = await Promise.all([
    outputOf(top, "grep", ["-rlF", "--null", "-D", "skip", "-e", place, "--", ...roots], [1]),
    findPaths(top, roots, ["-type", "l", "-lname", `*${place}*`]),
  ]);
  if (named === undefined || !links) return undefined;
  return [
    ...named
      .split("\0")
      .filter((path) => path && !HARMLESS_BINARY.test(path) && !links.includes(path))
      .map((path) => ({ path, text: readFileSync(join(top, path), "latin1") })),
    ...links.map((path) => ({ path, text: readlinkSync(join(top, path)), isLink: true })),
  ];
}

/** A path in a program cannot be changed. And a `pip install .` has copied the sources of that moment. */
function isUnmovable({ path, text }: PlaceBound): boolean {
  return text.includes("\0") || (basename(path) === "direct_url.json" && !/"editable":\s*true/.test(text));
}

/** Python would take the compiled form for current, if the changed source had the same size and second. */
function dropCompiled(source: string): void {
  if (!source.endsWith(".py")) return;
  const cache = join(dirname(source), "__pycache__");
  for (const name of namesIn(cache)) if (name.startsWith(`${basename(source, ".py")}.`)) rmSync(join(cache, name));
}

/** Makes the scripts and links of a copy name the worktree that it is in now. */
export function settleIn(worktree: string, { place, placeBound }: Original): void {
  for (const { path, text, isLink } of placeBound) {
    const [file, moved] = [join(worktree, path), text.replaceAll(place, () => placeOf(worktree))];
    const { mode } = lstatSync(file);
    dropCompiled(file);
    // It may be read-only.
    rmSync(file);
    if (isLink) symlinkSync(moved, file);
    else writeFileSync(file, moved, { encoding: "latin1", mode });
  }
}

/** Asked after copying `paths` from it, since it may be dropped at any time. One that somebody has changed is dropped. */
export async function isStillWhole(original: Original, scratch: string, paths = ["."]): Promise<boolean> {
  const { folder, id, since } = original;
  const touched = await touchedSince(since, filesIn(folder), paths, scratch);
  if (readJson<Original>(join(folder, "about.json"))?.id !== id) return false;
  if (touched?.length !== 0) dropEntry(folder);
  return touched?.length === 0;
}
