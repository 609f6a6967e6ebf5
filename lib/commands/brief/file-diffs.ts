// A change, file by file, in the order in which it is worth reading.
import { posix } from "node:path";
import type { Team } from "../../clone/team.ts";
import { runGit } from "../../git/process.ts";
import { type Difference, diffTrees, type Entry, SUBMODULE_MODE } from "../../git/trees.ts";
import { LOCK_FILE_NAMES } from "../../project/environment/ecosystems.ts";
import { patchOf } from "../show/diff.ts";

const KINDS = ["source", "generated", "lock", "binary"] as const;
const GENERATED_FILE = /(\.min\.(js|css)|\.(js|css)\.map|\.pb\.go|_pb2\.py)$/;
/** Git takes a file for binary if it has a NUL among this many bytes. */
const BYTES_SNIFFED = 8000;

export interface FileDiff {
  path: string;
  kind: (typeof KINDS)[number];
  patch: string;
  /** In bytes, before and after. */
  sizes: number[];
}

export async function fileDiffs(
  team: Team,
  from: string,
  to: string,
  isWanted: (path: string) => boolean,
): Promise<FileDiff[]> {
  // In git's own order, so that the pieces of its patch can be matched with their files.
  const differences = (await diffTrees(team.repo.objects, from, to))
    .filter(({ path }) => isWanted(path))
    .sort((one, other) => Buffer.compare(Buffer.from(one.path), Buffer.from(other.path)));
  if (differences.length === 0) return [];
  const marked = await markedAsGenerated(team, differences);
  const files: FileDiff[] = [];
  for (const difference of differences) files.push(await classify(team, difference, marked));
  const texts = files.filter(({ kind }) => kind !== "binary");
  const paths = texts.map(({ path }) => path);
  // Without --text, an attribute could keep a text file's lines from the reviewer.
  const patches = splitByFile(await patchOf(team, from, to, paths, ["--text"]));
  for (const [index, file] of texts.entries()) file.patch = patches[index] ?? "";
  return KINDS.flatMap((kind) => files.filter((file) => file.kind === kind));
}

async function classify({ repo }: Team, { path, before, after }: Difference, marked: Set<string>): Promise<FileDiff> {
  const read = async (entry?: Entry): Promise<Buffer> =>
    entry && entry.mode !== SUBMODULE_MODE ? repo.objects.read(entry.oid) : Buffer.alloc(0);
  const sides = [await read(before), await read(after)];
  const file = { path, patch: "", sizes: sides.map(({ length }) => length) };
  if (sides.some((bytes) => bytes.subarray(0, BYTES_SNIFFED).includes(0))) return { ...file, kind: "binary" };
  if (LOCK_FILE_NAMES.includes(posix.basename(path))) return { ...file, kind: "lock" };
  return { ...file, kind: marked.has(path) || GENERATED_FILE.test(path) ? "generated" : "source" };
}

/** By the checkout's attributes, so that the work under review cannot declare itself generated. */
async function markedAsGenerated({ repo, checkout }: Team, differences: Difference[]): Promise<Set<string>> {
  const input = differences.map(({ path }) => `${path}\0`).join("");
  const args = ["check-attr", "-z", "--stdin", "linguist-generated"];
  const { stdout } = await runGit({ cwd: checkout, env: repo.env }, args, { input });
  const answers = stdout.toString().matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g);
  return new Set([...answers].flatMap(([, path = "", value]) => (value === "set" || value === "true" ? path : [])));
}

function splitByFile(patch: string): string[] {
  const pieces: string[] = [];
  for (const piece of patch.split(/(?<=\n)(?=diff --git )/)) {
    // A file that becomes a link has two pieces under the same first line.
    const isSameFile = pieces.at(-1)?.startsWith(piece.slice(0, piece.indexOf("\n") + 1));
    pieces.push(isSameFile ? pieces.pop() + piece : piece);
  }
  return pieces;
}
