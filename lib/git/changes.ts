import { posix } from "node:path";
import type { Change, Pin, Version } from "../generated/types.ts";
import { leavesProject } from "../protocol/globs.ts";
import { STATE_FOLDER } from "../protocol/paths.ts";
import { ABSENT, pinOf } from "../protocol/pins.ts";
import { folded } from "../protocol/text.ts";
import type { ObjectReader } from "./objects.ts";
import {
  type Difference,
  type Entry,
  fileAt,
  folderAt,
  LINK_MODE,
  nameKey,
  nameOf,
  SUBMODULE_MODE,
  type Tree,
} from "./trees.ts";

const MOST_LINK_HOPS = 32;

export async function versionOf(objects: ObjectReader, entry: Entry | undefined): Promise<Version> {
  if (!entry) return ABSENT;
  if (entry.mode === SUBMODULE_MODE) return { mode: SUBMODULE_MODE, sha256: null };
  // Old repositories hold modes such as 100664, which git reads by the owner's execute bit.
  const mode = entry.mode === LINK_MODE ? LINK_MODE : Number.parseInt(entry.mode, 8) & 0o100 ? "100755" : "100644";
  return { mode, sha256: await objects.sha256(entry.oid) };
}

export function pinsAt(objects: ObjectReader, tree: string, paths: readonly string[]): Promise<Pin[]> {
  return Promise.all(
    paths.map(async (path) => pinOf(path, await versionOf(objects, await fileAt(objects, tree, path)))),
  );
}

/** Differences as the rules see them: hashed, and with what only the tree that they lead to can tell. */
export function describeChanges(
  objects: ObjectReader,
  tree: string,
  differences: readonly Difference[],
): Promise<Change[]> {
  return Promise.all(
    differences.map(async (difference) => ({
      path: difference.path,
      before: await versionOf(objects, difference.before),
      after: await versionOf(objects, difference.after),
      ...(await hazardOf(objects, tree, difference)),
    })),
  );
}

export async function hazardOf(
  objects: ObjectReader,
  tree: string,
  { path, before, after }: Difference,
): Promise<Pick<Change, "barred" | "leadsTo">> {
  if (before?.mode === SUBMODULE_MODE || after?.mode === SUBMODULE_MODE) return { barred: "submodule" };
  const segments = path.split("/");
  for (const [depth, name] of segments.entries()) {
    const folder = await folderAt(objects, tree, segments.slice(0, depth).join("/"));
    if (depth > 0 && folder.has(STATE_FOLDER)) return { barred: "nested-project" };
    if (!before && folder.has(nameKey(name)) && twinsIn(folder).has(folded(name))) return { barred: "case-twin" };
  }
  if (after?.mode !== LINK_MODE) return {};
  const leadsTo = await resolveLinks(objects, tree, path);
  return leadsTo === undefined ? { barred: "outside-link" } : { leadsTo };
}

const twinCache = new WeakMap<Tree, Set<string>>();

/** The names that a case-insensitive file system could not keep apart. */
function twinsIn(folder: Tree): Set<string> {
  let twins = twinCache.get(folder);
  if (!twins) {
    // Of two twins, at least one is not in its folded form, and most names are.
    const unfolded = [...folder.keys()].filter((key) => /[^ -@[-~]/.test(key)).map(nameOf);
    const names = unfolded.map(folded).sort();
    const isTwin = (name: string): boolean => folded(name) !== name && folder.has(nameKey(folded(name)));
    twins = new Set([
      ...names.filter((name, index) => name === names[index + 1]),
      ...unfolded.filter(isTwin).map(folded),
    ]);
    twinCache.set(folder, twins);
  }
  return twins;
}

/** Where a path leads once every link on the way is followed; undefined if that is not inside the project. */
async function resolveLinks(objects: ObjectReader, tree: string, path: string, hops = 0): Promise<string | undefined> {
  const segments = path.split("/");
  for (let depth = 1; depth <= segments.length; depth++) {
    const link = segments.slice(0, depth).join("/");
    const entry = await fileAt(objects, tree, link);
    if (entry?.mode !== LINK_MODE) continue;
    const target = (await objects.read(entry.oid)).toString().replaceAll("\\", "/");
    // After a name, `..` depends on what that name is, and a later change could make it a link.
    if (hops === MOST_LINK_HOPS || leavesProject(target.replace(/^(\.\.?(\/|$))+/, ""))) return undefined;
    const next = posix.join(posix.dirname(link), target, ...segments.slice(depth)).replace(/\/$/, "");
    return leavesProject(next) ? undefined : resolveLinks(objects, tree, next === "." ? "" : next, hops + 1);
  }
  return path;
}
