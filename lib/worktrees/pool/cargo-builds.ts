// Compiling its dependencies is most of a Rust project's first build. Cargo knows those by name, version and settings,
// so they fit any worktree. It knows the project's own crates only by file times, so those are never kept.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { parse } from "smol-toml";
import type { Part } from "../../project/environment/detect.ts";
import { sha256 } from "../../protocol/pins.ts";
import { namesIn, readIfPresent, removeFolder } from "../../system/files.ts";
import { randomHex } from "../../system/random.ts";
import type { Site } from "../commands.ts";
import { installKey } from "../install.ts";
import { isLink } from "../links.ts";
import { amendNotes, readNotes } from "../notes.ts";
import { beginEntry, dropEntry, entryPath, moveIfPossible, poolFolder, trimPool } from "./folder.ts";
import { copyRoots, filesIn, isStillWhole, noteUse, originalIn, placeOf } from "./originals.ts";
import { markMoment, outputOf } from "./tools.ts";

/** The rest of a profile's folder is the project's own programs and their incremental state. */
const KEPT = [".fingerprint", "build", "deps"];
/** Cargo corrects the paths in its own notes, and in object files they only serve a debugger. */
const MAY_NAME_ITS_PLACE = /^deps\/[^/]+\.d$|^build\/[^/]+\/([^/]+\.d|output|root-output|stderr|out\/.*\.[oa])$/;

interface Crate {
  name: string;
  /** Absent for a crate that is known by its path. */
  source?: string;
}

/** Copies the kept build into a new worktree. If there is none, notes where one is wanted. */
export async function provideCargoBuilds({ project, worktree }: Site, parts: readonly Part[]): Promise<void> {
  const { cwd } = worktree;
  const part = parts.find(({ ecosystem }) => ecosystem.language === "rust");
  const target = part && posix.join(part.folder, "target");
  if (!part || !target || existsSync(join(cwd, target)) || isLink(join(cwd, target))) return;
  const steps = [{ command: "", parts: [part], isPlain: true }];
  const key = sha256(JSON.stringify(installKey(worktree, steps))).slice(0, 16);
  amendNotes(worktree, { cargo: { folder: part.folder, key } });
  const original = originalIn(entryPath(poolFolder(project), "build", key));
  if (!original) return;
  noteUse(original);
  const isCopied = await copyRoots(filesIn(original.folder), cwd, original.roots);
  if (!((await isStillWhole(original, worktree.gitDir)) && isCopied)) removeFolder(join(cwd, target));
}

/** For a worktree that no agent has had, once its checks have passed. It takes the build out of the worktree. */
export async function keepCargoBuilds({ project, worktree }: Site): Promise<void> {
  const { cargo } = readNotes(worktree) ?? {};
  if (!cargo) return;
  const pool = poolFolder(project);
  const [kept, top] = [entryPath(pool, "build", cargo.key), join(worktree.cwd, cargo.folder)];
  const debug = join(top, "target", "debug");
  if (existsSync(kept) || !existsSync(join(debug, ".fingerprint"))) return;
  const units = await foreignUnits(worktree.cwd, top, debug);
  if (units.size === 0) return;
  const root = posix.join(cargo.folder, "target");
  const entry = beginEntry(pool);
  const to = join(filesIn(entry), root, "debug");
  mkdirSync(to, { recursive: true });
  moveIfPossible(join(top, "target", "CACHEDIR.TAG"), join(to, "..", "CACHEDIR.TAG"));
  if (KEPT.every((name) => moveIfPossible(join(debug, name), join(to, name)))) {
    for (const folder of KEPT.map((name) => join(to, name)))
      for (const name of namesIn(folder)) if (!units.has(unitOf(name))) removeFolder(join(folder, name));
    const about = { id: randomHex(6), roots: [root], place: "", placeBound: [], since: await markMoment(entry) };
    writeFileSync(join(entry, "about.json"), JSON.stringify(about));
    moveIfPossible(entry, kept);
  }
  dropEntry(entry);
  trimPool(project);
}

/** Cargo names all files of one compilation, which it calls a unit, with the same hash. */
function unitOf(path: string): string | undefined {
  return /-([0-9a-f]{16})\b/.exec(path)?.[1];
}

/** The units of crates from a registry or from git, but for those that have this worktree's path built in. */
async function foreignUnits(worktree: string, top: string, debug: string): Promise<Set<string | undefined>> {
  const crates = (parse(readIfPresent(join(top, "Cargo.lock")) ?? "").package ?? []) as unknown as Crate[];
  const isForeign = (name: string): boolean => {
    const named = crates.filter((crate) => crate.name === name);
    return named.length > 0 && named.every(({ source }) => source);
  };
  const units = namesIn(join(debug, ".fingerprint")).flatMap((name) =>
    isForeign(name.slice(0, name.lastIndexOf("-"))) ? (unitOf(name) ?? []) : [],
  );
  if (units.length === 0) return new Set();
  const found = await outputOf(debug, "grep", ["-rlF", "--null", "-e", placeOf(worktree), "--", "build", "deps"], [1]);
  const bound = new Set(found?.split("\0").flatMap((path) => (MAY_NAME_ITS_PLACE.test(path) ? [] : unitOf(path))));
  return new Set(found === undefined ? [] : units.filter((unit) => !bound.has(unit)));
}
