// The diff that a reviewer or an adviser is shown. What does not fit on the sheet is in a file in its worktree.
import { join } from "node:path";
import type { Team } from "../../clone/team.ts";
import { treeOf } from "../../git/commits.ts";
import { baseOf, commitOfEvent, type Snapshot } from "../../history/snapshot.ts";
import type { Words } from "../../messages/agent-words.ts";
import { isWithin } from "../../protocol/globs.ts";
import type { Task } from "../../protocol/graph.ts";
import { STATE_FOLDER } from "../../protocol/paths.ts";
import { stalePins } from "../../protocol/pins.ts";
import { type RunState, recordOf } from "../../protocol/state.ts";
import { replaceFile } from "../../system/files.ts";
import { compareTrees, type FilePatch, linesOfPatch, withPatches } from "../show/file-changes.ts";
import { nameOfChange } from "../show/file-words.ts";
import { code, firstItems, indented, introduced, type Part, section } from "./markdown.ts";
import type { Subject } from "./subject.ts";

const CHARACTERS_SHOWN = 120_000;
const LOCAL_FOLDER = `${STATE_FOLDER}/local`;
const CHANGE_FILE = `${LOCAL_FOLDER}/change.diff`;
const SINCE_FILE = `${LOCAL_FOLDER}/since-pass.diff`;

async function fileDiffs(
  team: Team,
  from: string,
  to: string,
  isWanted: (path: string) => boolean,
): Promise<FilePatch[]> {
  return withPatches(team, await compareTrees(team, { from, to }, isWanted), { readsLarge: true });
}

/** A review is shown what it pins. An adviser pins nothing of its own, so it is shown the whole run's change. */
async function wholeChange(team: Team, snapshot: Snapshot, state: RunState, task: Task): Promise<FilePatch[]> {
  const pinned = new Set(recordOf(state, task.id).open?.pins.map(({ path }) => path));
  const base = await treeOf(team.repo.objects, baseOf(snapshot));
  return fileDiffs(team, base, snapshot.tree, (path) =>
    task.kind === "review" ? pinned.has(path) : !isWithin(path, STATE_FOLDER),
  );
}

async function changeSincePass(team: Team, snapshot: Snapshot, task: Task): Promise<FilePatch[]> {
  const { done } = recordOf(snapshot.state, task.id);
  if (!done || task.kind !== "review") return [];
  const passed = await treeOf(team.repo.objects, await commitOfEvent(team, snapshot, done.at));
  const stale = new Set(stalePins(snapshot.run, snapshot.state, task));
  return fileDiffs(team, passed, snapshot.tree, (path) => stale.has(path));
}

/** Puts the diffs where an agent that can only read files finds them. `snapshot` holds the claim. */
export async function writeChangeFiles(team: Team, snapshot: Snapshot, task: Task, worktree: string): Promise<void> {
  const diffs = {
    [CHANGE_FILE]: await wholeChange(team, snapshot, snapshot.state, task),
    [SINCE_FILE]: await changeSincePass(team, snapshot, task),
  };
  // The folder ignores itself, so it is never taken for work.
  replaceFile(join(worktree, LOCAL_FOLDER, ".gitignore"), "*\n");
  for (const [name, files] of Object.entries(diffs)) {
    if (files.length > 0 || name === CHANGE_FILE) replaceFile(join(worktree, name), files.map(textOf).join(""));
  }
}

function textOf(file: FilePatch): string {
  return file.kind === "binary" ? `Binary file ${nameOfChange(file)} differs\n` : file.patch;
}

/** With `isShown` the diff itself is in the section. A stored sheet only says where it is. */
export async function changeSections(
  { team, snapshot, state, task, words }: Subject,
  isShown: boolean,
): Promise<Part[]> {
  const since = await changeSincePass(team, snapshot, task);
  const attempt = recordOf(snapshot.state, task.id).done?.attempt ?? 0;
  const whole = isShown
    ? present(words, await wholeChange(team, snapshot, state, task), CHANGE_FILE)
    : [
        words("change.inFile", { file: code(CHANGE_FILE) }),
        words("change.byGit", { command: code(`git diff ${baseOf(snapshot)} HEAD -- FILE`) }),
      ];
  return [
    since.length > 0 &&
      section(words("change.since"), words("change.passedBefore", { attempt }), ...present(words, since, SINCE_FILE)),
    section(words(task.kind === "review" ? "change.title" : "change.soFar"), ...whole),
  ];
}

/** The source in full, and a line for every other file. */
function present(words: Words, files: FilePatch[], diffFile: string): Part[] {
  const shown = fitting(files.filter(({ kind }) => kind === "source"));
  const rows: string[] = [];
  let line = 1;
  for (const file of files) {
    if (!shown.has(file)) rows.push(summaryOf(words, file, line));
    line += textOf(file).split("\n").length - 1;
  }
  return [
    indented(files.flatMap((file) => (shown.has(file) ? file.patch : [])).join("")).trimEnd(),
    introduced(words("change.summarised", { file: code(diffFile) }), firstItems(words, rows)),
  ];
}

/** The smallest first, so that one huge file cannot push the others out. */
function fitting(files: FilePatch[]): Set<FilePatch> {
  let room = CHARACTERS_SHOWN;
  const bySize = files.toSorted((one, other) => one.patch.length - other.patch.length);
  return new Set(
    bySize.filter(({ patch }) => {
      room -= patch.length;
      return room >= 0;
    }),
  );
}

function summaryOf(words: Words, file: FilePatch, line: number): string {
  const { kind, patch } = file;
  const path = code(nameOfChange(file));
  const sizes = { before: file.before?.size ?? 0, after: file.after?.size ?? 0 };
  const isLarge = kind === "large";
  if (kind === "binary" || (isLarge && !patch.includes("\n@@"))) return words("change.binary", { path, ...sizes });
  return words("change.row", {
    path,
    kind: words(`change.${isLarge ? "source" : kind}`),
    ...linesOfPatch(patch),
    line,
  });
}
