import { TeamError } from "../messages/errors.ts";
import { mapInBatches } from "../system/batches.ts";
import type { ObjectReader } from "./objects.ts";

export const FOLDER_MODE = "40000";
export const FILE_MODE = "100644";
export const LINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";
const CACHED_TREES = 256;

export interface Entry {
  mode: string;
  oid: string;
}

/** Keyed by a name's bytes, one character each, so that any name is written back as it was. */
export type Tree = ReadonlyMap<string, Entry>;

/** New entries by path; undefined deletes. */
export type Edits = Map<string, Entry | undefined>;

export interface Difference {
  path: string;
  before?: Entry;
  after?: Entry;
}

const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);
export const nameKey = (name: string): string => (isAscii(name) ? name : Buffer.from(name).toString("latin1"));
export const nameOf = (key: string): string => (isAscii(key) ? key : Buffer.from(key, "latin1").toString());

/** Holds a tree from the moment it is asked for, so that many readers of one large folder share one copy. */
const caches = new WeakMap<ObjectReader, Map<string, Promise<Tree>>>();

function remember(objects: ObjectReader, oid: string, tree: Promise<Tree>): Promise<Tree> {
  const cache = caches.get(objects) ?? new Map<string, Promise<Tree>>();
  caches.set(objects, cache);
  cache.delete(oid);
  if (cache.size >= CACHED_TREES) cache.delete(cache.keys().next().value as string);
  cache.set(oid, tree);
  return tree;
}

export async function readTree(objects: ObjectReader, oid: string | undefined): Promise<Tree> {
  if (!oid) return new Map();
  return remember(objects, oid, caches.get(objects)?.get(oid) ?? loadTree(objects, oid));
}

async function loadTree(objects: ObjectReader, oid: string): Promise<Tree> {
  try {
    return parseTree(oid, await objects.read(oid));
  } catch (error) {
    // A fetch may yet bring it.
    caches.get(objects)?.delete(oid);
    throw error;
  }
}

function parseTree(oid: string, data: Buffer): Tree {
  const text = data.toString("latin1");
  const hex = data.toString("hex");
  const tree = new Map<string, Entry>();
  for (let offset = 0; offset < text.length; ) {
    const space = text.indexOf(" ", offset);
    const start = text.indexOf("\0", space) + 1;
    const key = text.slice(space + 1, start - 1);
    // A name given twice, or with a slash, would let git and these rules see different files.
    if (space < 0 || start === 0 || tree.has(key) || key.includes("/")) throw new TeamError("BAD_OBJECT", { oid });
    tree.set(key, {
      mode: text.slice(offset, space).replace(/^0/, ""),
      oid: hex.slice(start * 2, start * 2 + oid.length),
    });
    offset = start + oid.length / 2;
  }
  return tree;
}

const folderOid = (entry: Entry | undefined): string | undefined =>
  entry?.mode === FOLDER_MODE ? entry.oid : undefined;
const asFile = (entry: Entry | undefined): Entry | undefined => (entry?.mode === FOLDER_MODE ? undefined : entry);

export function sameEntry(one: Entry | undefined, other: Entry | undefined): boolean {
  return one?.oid === other?.oid && one?.mode === other?.mode;
}

export async function entryAt(objects: ObjectReader, tree: string, path: string): Promise<Entry | undefined> {
  let entry: Entry | undefined = { mode: FOLDER_MODE, oid: tree };
  for (const key of path ? nameKey(path).split("/") : []) entry = (await readTree(objects, folderOid(entry))).get(key);
  return entry;
}

export async function fileAt(objects: ObjectReader, tree: string, path: string): Promise<Entry | undefined> {
  return asFile(await entryAt(objects, tree, path));
}

export async function folderAt(objects: ObjectReader, tree: string, path: string): Promise<Tree> {
  return readTree(objects, folderOid(await entryAt(objects, tree, path)));
}

export async function textAt(objects: ObjectReader, tree: string, path: string): Promise<string | undefined> {
  const entry = await fileAt(objects, tree, path);
  return entry && (await objects.read(entry.oid)).toString();
}

/** Every file that differs. A rename is a deletion and an addition, so both sides are seen. */
export async function diffTrees(
  objects: ObjectReader,
  from: string | undefined,
  to: string | undefined,
  prefix = "",
): Promise<Difference[]> {
  if (from === to) return [];
  const [older, newer] = await Promise.all([readTree(objects, from), readTree(objects, to)]);
  const keys: string[] = [];
  older.forEach((entry, key) => void (sameEntry(entry, newer.get(key)) || keys.push(key)));
  newer.forEach((_entry, key) => void (older.has(key) || keys.push(key)));
  const differences = await mapInBatches(keys.sort(), async (key): Promise<Difference[]> => {
    const path = prefix + nameOf(key);
    const [before, after] = [older.get(key), newer.get(key)];
    const inside = await diffTrees(objects, folderOid(before), folderOid(after), `${path}/`);
    return asFile(before) || asFile(after)
      ? [{ path, before: asFile(before), after: asFile(after) }, ...inside]
      : inside;
  });
  return differences.flat();
}

export async function filesUnder(objects: ObjectReader, tree: string, folder: string): Promise<Difference[]> {
  return diffTrees(objects, undefined, folderOid(await entryAt(objects, tree, folder)), folder && `${folder}/`);
}

export interface TreeWriter {
  objects: ObjectReader;
  write(type: "tree", content: Buffer): Promise<string>;
}

/** The tree that results from edits, with no index in between. */
export async function editTree(writer: TreeWriter, tree: string | undefined, edits: Edits): Promise<string> {
  return (await editFolder(writer, tree, edits, "")) ?? writer.write("tree", Buffer.alloc(0));
}

async function editFolder(
  writer: TreeWriter,
  oid: string | undefined,
  edits: Edits,
  prefix: string,
): Promise<string | undefined> {
  const tree = new Map(await readTree(writer.objects, oid));
  const nested = new Map<string, Edits>();
  const own: Edits = new Map();
  for (const [path, entry] of edits) {
    const slash = path.indexOf("/");
    const name = path.slice(0, slash);
    if (slash < 0) own.set(path, entry);
    else nested.set(name, (nested.get(name) ?? new Map()).set(path.slice(slash + 1), entry));
  }
  for (const name of new Set([...own.keys(), ...nested.keys()])) {
    const key = nameKey(name);
    const inner = nested.get(name);
    const file = own.has(name) ? own.get(name) : asFile(tree.get(key));
    const folder = inner
      ? await editFolder(writer, folderOid(tree.get(key)), inner, `${prefix}${name}/`)
      : folderOid(tree.get(key));
    if (file && folder) throw new TeamError("PATH_CLASH", { path: prefix + name });
    const entry = folder ? { mode: FOLDER_MODE, oid: folder } : file;
    if (entry) tree.set(key, entry);
    else tree.delete(key);
  }
  if (tree.size === 0) return undefined;
  const written = await writer.write("tree", serializeTree(tree));
  remember(writer.objects, written, Promise.resolve(tree));
  return written;
}

function serializeTree(tree: Tree): Buffer {
  const keys: string[] = [];
  // Git orders a folder as if its name ended in a slash.
  tree.forEach(({ mode }, key) => void keys.push(mode === FOLDER_MODE ? `${key}/` : key));
  const names = keys.sort().map((key) => (key.endsWith("/") ? key.slice(0, -1) : key));
  const entries = names.map((name) => tree.get(name) as Entry);
  // All ids are decoded at once, since a call for each would take most of the time.
  const ids = Buffer.from(entries.map(({ oid }) => oid).join(""), "hex").toString("latin1");
  const size = ids.length / entries.length;
  const rows = entries.map(
    ({ mode }, index) => `${mode} ${names[index]}\0${ids.slice(index * size, (index + 1) * size)}`,
  );
  return Buffer.from(rows.join(""), "latin1");
}
