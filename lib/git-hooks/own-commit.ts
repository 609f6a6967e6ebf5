import { lstatSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Team } from "../clone/team.ts";
import { treeOf } from "../git/commits.ts";
import { git, gitFields } from "../git/process.ts";
import { isMergeUnderWay, readHead, swapRef } from "../git/refs.ts";
import { diffTrees, type Edits, type Entry, editTree, fileAt, LINK_MODE } from "../git/trees.ts";
import type { ObjectWriter } from "../git/writer.ts";
import { TeamError } from "../messages/errors.ts";
import { namesIn, readIfPresent, replaceFile } from "../system/files.ts";

/** A change that can be made to any version of a file, and made twice. Undefined stands for no file. */
export type TextEdit = (text: string | undefined) => string | undefined;
export type TextEdits = Map<string, TextEdit>;

const isScript = (text: string): boolean => text.startsWith("#!");

/** A writer that was killed leaves its temporary file beside its target, where it would be committed. */
export function removeLeftovers({ checkout }: Team, files: Iterable<string>): void {
  for (const folder of new Set(Array.from(files, (file) => dirname(join(checkout, file))))) {
    for (const name of namesIn(folder)) if (/^tmp_obj_\d+_[a-z0-9]*$/.test(name)) rmSync(join(folder, name));
  }
}

/** Changes files in the user's checkout, and returns those that it changed. */
export function editOnDisk({ checkout }: Team, edits: TextEdits): string[] {
  return [...edits].flatMap(([file, edit]) => {
    const path = join(checkout, file);
    const before = readIfPresent(path);
    const after = edit(before);
    if (after === before) return [];
    if (after === undefined) rmSync(path);
    else if (before === undefined) replaceFile(path, after, isScript(after) ? 0o755 : undefined);
    else replaceFile(realpathSync(path), after, statSync(path).mode);
    return [file];
  });
}

export interface OwnCommit {
  message: string;
  /** Files and folders that are committed as they are on disk. */
  whole: string[];
  /** Made already on disk. They are made again to the staged and the committed text, so the user's edits stay theirs. */
  edits: TextEdits;
}

/** Git would take files that are staged now into the commit that ends it. */
export async function requireNoMerge({ repo }: Team): Promise<void> {
  if (await isMergeUnderWay(repo)) throw new TeamError("MERGE_UNDER_WAY", {});
}

/** Commits on the user's branch with no hook and no stash, and returns the files that the commit changes. */
export async function commitOwnFiles(team: Team, writer: ObjectWriter, own: OwnCommit): Promise<string[]> {
  const { repo } = team;
  const { message, whole, edits } = own;
  if (whole.length > 0) await git(repo, ["--literal-pathspecs", "add", "--force", "--sparse", "--", ...whole]);
  const [added, staged] = await Promise.all([stagedEntries(team, whole), stagedEntries(team, [...edits.keys()])]);
  for (;;) {
    const head = (await readHead(repo)).commit as string;
    const base = await treeOf(repo.objects, head);
    const committed: Edits = new Map(added);
    let restaged = "";
    for (const [path, edit] of edits) {
      const before = await fileAt(repo.objects, base, path);
      if (added.has(path) || !isCommittable(team, path, edit, before)) continue;
      committed.set(path, await edited(writer, before, edit));
      // A deletion that the user has staged stays staged.
      const entry = before && !staged.has(path) ? undefined : await edited(writer, staged.get(path), edit);
      if (entry && entry.oid !== staged.get(path)?.oid) restaged += `${entry.mode} ${entry.oid}\t${path}\0`;
    }
    const tree = await editTree(writer, base, committed);
    const files = (await diffTrees(repo.objects, base, tree)).map(({ path }) => path);
    if (files.length === 0) return [];
    if (restaged) {
      await git(repo, ["update-index", "-z", "--index-info"], { input: restaged });
      await git(repo, ["update-index", "-q", "--unmerged", "--refresh"], { accept: [1] });
    }
    if (await swapRef(repo, "HEAD", await writer.commit({ tree, parents: [head], message }), head)) return files;
  }
}

/** A file of the user's that was never committed stays so, and so does whatever a link leads to. */
function isCommittable({ checkout }: Team, path: string, edit: TextEdit, committed: Entry | undefined): boolean {
  const onDisk = join(checkout, path);
  if (committed?.mode === LINK_MODE || lstatSync(onDisk, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  return committed !== undefined || readIfPresent(onDisk) === edit(undefined);
}

async function edited(writer: ObjectWriter, entry: Entry | undefined, edit: TextEdit): Promise<Entry | undefined> {
  const before = entry && (await writer.objects.read(entry.oid)).toString();
  const after = edit(before);
  if (after === before) return entry;
  return after === undefined ? undefined : writer.file(after, entry?.mode ?? (isScript(after) ? "100755" : undefined));
}

async function stagedEntries({ repo }: Team, paths: string[]): Promise<Map<string, Entry>> {
  if (paths.length === 0) return new Map();
  const fields = await gitFields(repo, ["--literal-pathspecs", "ls-files", "--stage", "-z", "--", ...paths]);
  return new Map(
    fields.map((field) => {
      const [mode = "", oid = ""] = field.split(" ");
      return [field.slice(field.indexOf("\t") + 1), { mode, oid }];
    }),
  );
}
