import type { ObjectReader } from "./objects.ts";
import { git, type Place, runGit } from "./process.ts";

export interface Commit {
  tree: string;
  parents: string[];
  message: string;
}

/** Read from the object itself, so grafts and replacement refs have no say. */
export async function readCommit(objects: ObjectReader, oid: string): Promise<Commit> {
  const text = (await objects.read(oid)).toString();
  const end = text.indexOf("\n\n");
  const [first = "", ...headers] = text.slice(0, end).split("\n");
  // As in git, only the parent lines straight after the tree count.
  const parents = headers.slice(
    0,
    headers.findIndex((line) => !line.startsWith("parent ")),
  );
  return {
    tree: first.slice("tree ".length),
    parents: parents.map((line) => line.slice("parent ".length)),
    message: text.slice(end + 2),
  };
}

export async function treeOf(objects: ObjectReader, commit: string): Promise<string> {
  return (await readCommit(objects, commit)).tree;
}

export async function resolveCommit(place: Place, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  return (await git(place, args, { accept: [1, 128] })) || undefined;
}

/** False too when the repository lacks the ancestor. */
export async function isAncestor(place: Place, ancestor: string, commit: string): Promise<boolean> {
  return (
    ancestor === commit ||
    (await runGit(place, ["merge-base", "--is-ancestor", ancestor, commit], { accept: [1, 128] })).code === 0
  );
}

export async function branchesContaining(place: Place, commit: string): Promise<string[]> {
  const refs = await git(place, ["for-each-ref", "--format=%(refname)", "--contains", commit, "refs/heads/"]);
  return refs.split("\n").filter(Boolean);
}

/** The second parents along a commit's own line since an earlier one, the latest first. */
export async function mergedInto(place: Place, commit: string, since: string): Promise<string[]> {
  const lines = await git(place, ["rev-list", "--first-parent", "--merges", "--parents", commit, `^${since}`]);
  return lines.split("\n").flatMap((line) => line.split(" ")[2] ?? []);
}

/** Where two commits forked. Empty if they share no history. */
export function forkOf(place: Place, one: string, other: string): Promise<string> {
  return git(place, ["merge-base", one, other], { accept: [1] });
}

/** Whether a branch has a history of some length, and no merge among its latest commits. */
export async function hasLinearHistory(place: Place, commit: string): Promise<boolean> {
  const lines = (await git(place, ["rev-list", "--first-parent", "--parents", "-50", commit, "--"])).split("\n");
  return lines.length >= 10 && lines.every((line) => line.split(" ").length <= 2);
}
