// Compiling its dependencies is most of a Rust project's first build. Cargo knows those by name, version and settings,
// so they fit any worktree. It knows the project's own crates only by file times, so those are never kept.
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Part } from "../../project/environment/detect.ts";
import { sha256 } from "../../protocol/pins.ts";
import { ifPresent, namesIn, removeFolder } from "../../system/files.ts";
import { randomHex } from "../../system/random.ts";
import type { Site } from "../commands.ts";
import { installKey } from "../install.ts";
import { isLink } from "../links.ts";
import { amendNotes, readNotes } from "../notes.ts";
import { foreignUnits, unitOf } from "./cargo-units.ts";
import { beginEntry, dropEntry, entryPath, moveIfPossible, poolFolder, trimPool } from "./folder.ts";
import { filesIn, originalIn } from "./originals.ts";
import { lend } from "./spares.ts";
import { markMoment } from "./tools.ts";

/** The rest of a profile's folder is the project's own programs and their incremental state. */
const KEPT = [".fingerprint", "build", "deps"];
/** Backup programs go by it, and Cargo writes it only into a folder that it makes itself. */
const TAG = "CACHEDIR.TAG";

/** Lends a new worktree the kept build. If there is none, notes where one is wanted. */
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
  const loan = await lend(original, cwd, readNotes(worktree)?.holder ?? "agents");
  if (!loan) return removeFolder(join(cwd, target));
  amendNotes(worktree, { cargo: { folder: part.folder, key, lent: { roots: original.roots, loan } } });
  ifPresent(() => copyFileSync(join(original.folder, TAG), join(cwd, target, TAG)));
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
  moveIfPossible(join(top, "target", TAG), join(entry, TAG));
  const roots = KEPT.map((name) => `${root}/debug/${name}`);
  if (KEPT.every((name) => moveIfPossible(join(debug, name), join(to, name)))) {
    for (const folder of KEPT.map((name) => join(to, name)))
      for (const name of namesIn(folder)) if (!units.has(unitOf(name))) removeFolder(join(folder, name));
    const about = { id: randomHex(6), roots, place: "", placeBound: [], since: await markMoment(entry) };
    writeFileSync(join(entry, "about.json"), JSON.stringify(about));
    moveIfPossible(entry, kept);
  }
  dropEntry(entry);
  trimPool(project);
}
