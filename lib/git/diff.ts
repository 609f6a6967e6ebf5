// Git's own comparison of two trees, for what `diffTrees` does not tell: renames, counts of lines, and patches.
import { git, type Place, runGit } from "./process.ts";
import type { Difference, Entry } from "./trees.ts";

/** Short enough for any system's limit on a command line. */
const PATHSPEC_CHARACTERS = 30_000;

/** Two trees, and the files or folders to compare in them. */
export interface TreePair {
  from: string;
  to: string;
  paths: readonly string[];
}

export interface GitDifference extends Difference {
  /** Set for a rename. */
  oldPath?: string;
}

export interface PatchOptions {
  /** Git takes a larger file for binary, without reading it. */
  largestBytes?: number;
  /** Shows lines even where an attribute calls the file binary. */
  asText?: boolean;
  /** Unchanged lines around each change. */
  context?: number;
}

/** Each file that differs. `lines` is absent for one that git takes for binary. */
export async function countLines(
  place: Place,
  pair: TreePair,
  largestBytes: number,
): Promise<(GitDifference & { lines?: [added: number, removed: number] })[]> {
  const outputs = await diffTree(place, pair, ["--numstat"], largestBytes);
  return outputs.flatMap(({ differences, rest }) => {
    // A rename has an empty name, and then its two names.
    const counts = [...rest.matchAll(/(\d+|-)\t(\d+|-)\t(?:\0[^\0]*\0)?([^\0]*)\0/g)];
    const byPath = new Map(counts.map(([, added, removed, path]) => [path, [added, removed].map(Number)]));
    return differences.map((difference) => {
      const [added = 0, removed = 0] = byPath.get(difference.path) ?? [];
      return Number.isNaN(added) ? difference : { ...difference, lines: [added, removed] as [number, number] };
    });
  });
}

/** Each file's patch, by its path in `to`, or in `from` if it was deleted. */
export async function patchesByPath(
  place: Place,
  pair: TreePair,
  { largestBytes, asText, context = 3 }: PatchOptions = {},
): Promise<Map<string, string>> {
  const options = ["--patch", `--unified=${context}`, ...(asText ? ["--text"] : [])];
  const patches = new Map<string, string>();
  for (const { differences, rest } of await diffTree(place, pair, options, largestBytes)) {
    const pieces = splitByFile(rest.replace(/^\0/, ""));
    for (const [index, { path }] of differences.entries()) patches.set(path, pieces[index] ?? "");
  }
  return patches;
}

/** Plumbing, so the user's diff drivers and prefixes have no say in what a person approves. */
async function diffTree(
  place: Place,
  { from, to, paths }: TreePair,
  options: string[],
  largestBytes = 2 ** 29,
): Promise<{ differences: GitDifference[]; rest: string }[]> {
  const settings = ["core.quotePath=false", "diff.suppressBlankEmpty=false", `core.bigFileThreshold=${largestBytes}`];
  const args = [...settings.flatMap((setting) => ["-c", setting]), "--literal-pathspecs", "diff-tree", "-r", "-z"];
  args.push("--raw", "--find-renames", "-l2000", "--ignore-submodules=none", ...options, from, to, "--");
  const outputs = [];
  for (const batch of inBatches(paths)) {
    // The variable would override --unified.
    const { stdout } = await runGit(place, [...args, ...batch], { env: { GIT_DIFF_OPTS: undefined } });
    outputs.push(parseRaw(stdout.toString()));
  }
  return outputs;
}

function inBatches(paths: readonly string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const path of paths) {
    if (room <= 0) {
      batches.push([]);
      room = PATHSPEC_CHARACTERS;
    }
    batches.at(-1)?.push(path);
    room -= path.length + 1;
  }
  return batches;
}

function parseRaw(output: string): { differences: GitDifference[]; rest: string } {
  const record = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]*)|[A-Z])\0([^\0]*)\0/y;
  const entry = (mode = "", oid = ""): Entry | undefined => (mode === "000000" ? undefined : { mode, oid });
  const differences: GitDifference[] = [];
  let end = 0;
  for (let found = record.exec(output); found; found = record.exec(output)) {
    const [, oldMode, mode, oldOid, oid, oldPath, path = ""] = found;
    differences.push({ path, oldPath, before: entry(oldMode, oldOid), after: entry(mode, oid) });
    end = record.lastIndex;
  }
  return { differences, rest: output.slice(end) };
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

/** The fewest files and folders that hold every wanted path and none of the others. Git finds renames only within one call. */
export function coveringPaths(wanted: readonly string[], others: readonly string[]): string[] {
  const foldersOf = (path: string): string[] => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
  const mixed = new Set(others.flatMap((path) => [...foldersOf(path), path]));
  return [...new Set(wanted.map((path) => foldersOf(path).find((folder) => !mixed.has(folder)) ?? path))];
}

/** The size of each object in bytes, without reading any. */
export async function sizesOf(place: Place, oids: readonly string[]): Promise<Map<string, number>> {
  const input = oids.map((oid) => `${oid}\n`).join("");
  const output = await git(place, ["cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)"], { input });
  return new Map(Array.from(output.matchAll(/^(\w+) (\d+)$/gm), ([, oid = "", size]) => [oid, Number(size)]));
}
