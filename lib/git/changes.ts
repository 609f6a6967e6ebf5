import type { Change, Pin, Version } from "../generated/types.ts";
import { type Folder, type Hazard, linkHazard, placeHazard } from "../protocol/hazards.ts";
import { ABSENT, pinOf } from "../protocol/pins.ts";
import { mapInBatches } from "../system/batches.ts";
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

export async function versionOf(objects: ObjectReader, entry: Entry | undefined): Promise<Version> {
  if (!entry) return ABSENT;
  if (entry.mode === SUBMODULE_MODE) return { mode: SUBMODULE_MODE, sha256: null };
  // Old repositories hold modes such as 100664, which git reads by the owner's execute bit.
  const mode = entry.mode === LINK_MODE ? LINK_MODE : Number.parseInt(entry.mode, 8) & 0o100 ? "100755" : "100644";
  return { mode, sha256: await objects.sha256(entry.oid) };
}

export function pinsAt(objects: ObjectReader, tree: string, paths: readonly string[]): Promise<Pin[]> {
  return mapInBatches(paths, async (path) => pinOf(path, await versionOf(objects, await fileAt(objects, tree, path))));
}

/** Differences as the rules see them: hashed, and with what only the tree that they lead to can tell. */
export function describeChanges(
  objects: ObjectReader,
  tree: string,
  differences: readonly Difference[],
): Promise<Change[]> {
  return mapInBatches(differences, async (difference) => ({
    path: difference.path,
    before: await versionOf(objects, difference.before),
    after: await versionOf(objects, difference.after),
    ...(await hazardOf(objects, tree, difference)),
  }));
}

/** Reads what the rules need in order to say whether a change is barred. `tree` holds the change. */
export async function hazardOf(
  objects: ObjectReader,
  tree: string,
  { path, before, after }: Difference,
): Promise<Hazard> {
  const segments = path.split("/");
  const folders: Folder[] = [];
  for (const depth of segments.keys())
    folders.push(asFolder(await folderAt(objects, tree, segments.slice(0, depth).join("/"))));
  const isSubmodule = before?.mode === SUBMODULE_MODE || after?.mode === SUBMODULE_MODE;
  const hazard = placeHazard({ path, isNew: !before, isSubmodule, folders });
  if (hazard || after?.mode !== LINK_MODE) return hazard ?? {};
  const walk = linkHazard(path);
  let step = walk.next();
  while (!step.done) {
    const entry = await fileAt(objects, tree, step.value);
    step = walk.next(entry?.mode === LINK_MODE ? (await objects.read(entry.oid)).toString() : undefined);
  }
  return step.value;
}

const folderCache = new WeakMap<Tree, Folder>();

/** The same tree gives the same object, so the rules look for twins in a large folder only once. */
function asFolder(tree: Tree): Folder {
  const folder = folderCache.get(tree) ?? {
    has: (name: string): boolean => tree.has(nameKey(name)),
    names: (): string[] => Array.from(tree.keys(), nameOf),
  };
  folderCache.set(tree, folder);
  return folder;
}
