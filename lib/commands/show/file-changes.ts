// A change, file by file, in the order in which it is worth reading. The list is cheap; patches and bytes come on demand.

import { posix } from "node:path";
import type { Team } from "../../clone/team.ts";
import { countLines, coveringPaths, patchesByPath, sizesOf } from "../../git/diff.ts";
import { git, type Place } from "../../git/process.ts";
import { diffTrees, type Entry, fileAt, SUBMODULE_MODE } from "../../git/trees.ts";
import { TeamError } from "../../messages/errors.ts";
import { LOCK_FILE_NAMES } from "../../project/environment/ecosystems.ts";
import { isWithin } from "../../protocol/globs.ts";

const KINDS = ["source", "generated", "lock", "large", "binary"] as const;
const GENERATED_FILE = /(\.min\.(js|css)|\.(js|css)\.map|\.pb\.go|_pb2\.py)$/;
/** Git takes a file for binary if it has a NUL among this many bytes. */
const BYTES_SNIFFED = 8000;
const LARGE_MEGABYTES = 8;
const LARGE_BYTES = LARGE_MEGABYTES * 1024 * 1024;

/** A file before or after a change. */
export interface FileSide extends Entry {
  /** In bytes. */
  size: number;
}

export interface ChangedFile {
  path: string;
  /** Where a renamed file was. */
  oldPath?: string;
  status: "added" | "deleted" | "modified" | "renamed";
  /** A `large` file has over 8 MB. It is not read, so it has no counts, and may be binary too. */
  kind: (typeof KINDS)[number];
  /** Lines. */
  added: number;
  removed: number;
  before?: FileSide;
  after?: FileSide;
}

export interface FilePatch extends ChangedFile {
  patch: string;
}

/** The ids of two trees. They name their content, so whatever is read from them stays true. */
export interface Trees {
  from: string;
  to: string;
}

export interface Comparison extends Trees {
  /** Source first, then generated, lock, large and binary files. */
  files: ChangedFile[];
}

/** The checkout's attributes count, so that the work under review cannot call itself generated or binary. */
function checkoutOf({ repo, checkout }: Team): Place {
  // A review in a repository without a project has its stand-in for one inside .git, which is no work tree.
  return { cwd: isWithin(checkout, repo.commonDir) ? repo.cwd : checkout, env: repo.env };
}

/** Both names of a renamed file. */
export const pathsOf = (files: readonly ChangedFile[]): string[] =>
  files.flatMap(({ path, oldPath }) => (oldPath === undefined ? path : [oldPath, path]));

const isText = ({ kind }: ChangedFile): boolean => kind !== "binary" && kind !== "large";

export async function compareTrees(
  team: Team,
  { from, to }: Trees,
  isWanted: (path: string) => boolean,
): Promise<Comparison> {
  const all = await diffTrees(team.repo.objects, from, to);
  const wanted = all.filter(({ path }) => isWanted(path));
  if (wanted.length === 0) return { from, to, files: [] };
  const names = wanted.map(({ path }) => path);
  const others = all.flatMap(({ path }) => (isWanted(path) ? [] : path));
  const blobs = wanted.flatMap(({ before, after }) => [before, after].filter(isBlob)).map(({ oid }) => oid);
  const [counted, sizes, attributes] = await Promise.all([
    countLines(checkoutOf(team), { from, to, paths: coveringPaths(names, others) }, LARGE_BYTES),
    sizesOf(team.repo, blobs),
    attributesOf(team, names),
  ]);
  const sideOf = (entry?: Entry): FileSide | undefined => entry && { ...entry, size: sizes.get(entry.oid) ?? 0 };
  const files: ChangedFile[] = [];
  const uncounted: ChangedFile[] = [];
  for (const { path, oldPath, lines, ...entries } of counted.filter(({ path }) => isWanted(path))) {
    const [before, after] = [sideOf(entries.before), sideOf(entries.after)];
    const status = oldPath !== undefined ? "renamed" : !before ? "added" : after ? "modified" : "deleted";
    const kind = await kindOf(team, path, [before, after], { ...attributes.get(path), isCounted: Boolean(lines) });
    const file: ChangedFile = { path, oldPath, status, kind, added: 0, removed: 0, before, after };
    if (isText(file) && lines) [file.added, file.removed] = lines;
    if (isText(file) && !lines) uncounted.push(file);
    files.push(file);
  }
  for (const [index, { patch }] of (await withPatches(team, { from, to, files: uncounted })).entries())
    Object.assign(uncounted[index] as ChangedFile, linesOfPatch(patch));
  return { from, to, files: KINDS.flatMap((kind) => files.filter((file) => file.kind === kind)) };
}

function isBlob<Side extends Entry>(entry?: Side): entry is Side {
  return entry !== undefined && entry.mode !== SUBMODULE_MODE;
}

type Attributes = { "linguist-generated"?: string; diff?: string };

async function attributesOf(team: Team, paths: string[]): Promise<Map<string, Attributes>> {
  const input = paths.map((path) => `${path}\0`).join("");
  const output = await git(checkoutOf(team), ["check-attr", "-z", "--stdin", "linguist-generated", "diff"], { input });
  const found = new Map<string, Attributes>();
  for (const [, path = "", name = "", value] of output.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g))
    if (value !== "unspecified") found.set(path, { ...found.get(path), [name]: value });
  return found;
}

async function kindOf(
  { repo }: Team,
  path: string,
  sides: (FileSide | undefined)[],
  { diff, isCounted, "linguist-generated": generated = "" }: Attributes & { isCounted: boolean },
): Promise<ChangedFile["kind"]> {
  const blobs = sides.filter(isBlob);
  if (blobs.some(({ size }) => size > LARGE_BYTES)) return "large";
  if (!isCounted && !diff) return "binary";
  // An attribute overrules git's look at the content, and could keep a text file's lines from a reviewer.
  for (const { oid } of !isCounted || diff === "set" ? blobs : [])
    if ((await repo.objects.read(oid)).subarray(0, BYTES_SNIFFED).includes(0)) return "binary";
  if (LOCK_FILE_NAMES.includes(posix.basename(path))) return "lock";
  return ["set", "true"].includes(generated) || GENERATED_FILE.test(path) ? "generated" : "source";
}

export function linesOfPatch(patch: string): Pick<ChangedFile, "added" | "removed"> {
  const hunks = patch.replace(/(^|\n)diff --git .*?(?=\n@@|$)/gs, "");
  return { added: hunks.split("\n+").length - 1, removed: hunks.split("\n-").length - 1 };
}

export interface PatchOptions {
  /** Unchanged lines around each change. Default: 3. */
  context?: number;
  /** Reads large files too. Otherwise their patch, like a binary file's, only says that they differ. */
  readsLarge?: boolean;
}

export async function withPatches(
  team: Team,
  { from, to, files }: Comparison,
  { context, readsLarge }: PatchOptions = {},
): Promise<FilePatch[]> {
  const of = (some: ChangedFile[], asText: boolean): Promise<Map<string, string>> =>
    patchesByPath(
      checkoutOf(team),
      { from, to, paths: pathsOf(some) },
      { asText, context, largestBytes: readsLarge ? undefined : LARGE_BYTES },
    );
  const rest = files.filter((file) => !isText(file));
  const [texts, others] = await Promise.all([of(files.filter(isText), true), of(rest, false)]);
  const patches: FilePatch[] = [];
  for (const file of files) {
    let patch = (isText(file) ? texts : others).get(file.path);
    // Among other files, git may pair a rename differently than it did for the list. Alone, it cannot.
    if (!patch || /^rename from /m.test(patch.split("\n@@", 1)[0] ?? "") !== (file.status === "renamed"))
      patch = (await of([file], isText(file))).get(file.path);
    patches.push({ ...file, patch: patch ?? "" });
  }
  return patches;
}

/** The patches of some files of a comparison. For a renamed file, `paths` holds both names. */
export async function filePatches(
  team: Team,
  { paths, context, ...trees }: Trees & { paths: string[]; context?: number },
): Promise<FilePatch[]> {
  const wanted = new Set(paths);
  for (const tree of [trees.from, trees.to]) requireObjectId(tree);
  return withPatches(team, await compareTrees(team, trees, (path) => wanted.has(path)), { context });
}

/** A file as one side of a comparison holds it. */
export async function fileBytes({ repo }: Team, { tree, path }: { tree: string; path: string }): Promise<Buffer> {
  const entry = await fileAt(repo.objects, requireObjectId(tree), path);
  if (!isBlob(entry)) throw new TeamError("NO_SUCH_PATH", { path });
  const size = (await sizesOf(repo, [entry.oid])).get(entry.oid) ?? 0;
  if (size > LARGE_BYTES) throw new TeamError("FILE_TOO_LARGE", { path, most: LARGE_MEGABYTES, oid: entry.oid });
  return repo.objects.read(entry.oid);
}

/** A caller's id goes into a file's path and git's arguments. */
function requireObjectId(oid: string): string {
  if (/^[0-9a-f]{40}([0-9a-f]{24})?$/.test(oid)) return oid;
  throw new TeamError("OBJECT_MISSING", { oid });
}
