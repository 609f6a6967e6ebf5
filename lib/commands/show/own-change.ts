// What an attempt did differently from the task's last one.
import type { Team } from "../../clone/team.ts";
import type { AttemptRecord } from "../../generated/types.ts";
import { treeOf } from "../../git/commits.ts";
import { mergeText } from "../../git/merge-file.ts";
import { type Edits, type Entry, editTree, fileAt, sameEntry } from "../../git/trees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { commitOfEvent, loadRun, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { taskOf } from "../../protocol/graph.ts";
import type { AttemptId } from "../../protocol/paths.ts";
import { recordOf } from "../../protocol/state.ts";
import { among, changesIn } from "./changes.ts";
import { type Comparison, compareTrees, pathsOf } from "./file-changes.ts";
import { Past } from "./past.ts";

/** For a work task, only its own lines. For a review or gate, how the files that it judged have changed. */
export async function changesSinceLastAttempt(team: Team, options: AttemptId & { run: string }): Promise<Comparison> {
  const { task, attempt } = options;
  const snapshot = await loadRun(team, options.run);
  const { from, to, files, since } = await changesIn(team, snapshot, options);
  if (taskOf(snapshot.run, task).kind !== "work") return { from: since?.from ?? to, to, files: since?.files ?? [] };
  let last: AttemptRecord | undefined;
  for (let earlier = attempt - 1; earlier > 0 && last?.outcome !== "done"; earlier--)
    last = await readRecord(team.repo.objects, snapshot, { task, attempt: earlier });
  const past = new Past(team, snapshot);
  // Work that was sent back stays in place, so the attempt's own change is all that differs.
  if (last?.outcome !== "done" || from === to) return { from, to, files };
  const [[, delivered], opened] = [await past.closing(last), await past.opening(options)];
  const writer = await ObjectWriter.open(team.repo);
  const edits = await withdrawnWork(team, writer, task, delivered, opened, from);
  const paths = [...pathsOf(files), ...edits.keys()].map((path) => ({ path }));
  return compareTrees(team, { from: await editTree(writer, from, edits), to }, among(paths));
}

/** The edits that would put a task's withdrawn work back on `tree`, keeping what others have changed there since. */
async function withdrawnWork(
  team: Team,
  writer: ObjectWriter,
  task: string,
  delivered: Snapshot,
  now: Snapshot,
  tree: string,
): Promise<Edits> {
  const { objects } = team.repo;
  const edits: Edits = new Map();
  const trees = new Map<number, string>();
  for (const path of recordOf(delivered.state, task).delivered ?? []) {
    const first = delivered.state.files.get(path)?.versions.find((version) => version.task === task);
    if (!first || now.state.files.get(path)?.versions.some(({ at }) => at === first.at)) continue;
    const beneath = trees.get(first.at) ?? (await treeOf(objects, await commitOfEvent(team, delivered, first.at - 1)));
    trees.set(first.at, beneath);
    const [base, theirs, ours] = await Promise.all(
      [beneath, delivered.tree, tree].map((each) => fileAt(objects, each, path)),
    );
    const read = ({ oid }: Entry): Promise<Buffer> => objects.read(oid);
    const merged =
      base && theirs && ours && !sameEntry(base, ours)
        ? await mergeText(team.repo, { base: await read(base), theirs: await read(theirs), ours: await read(ours) })
        : undefined;
    edits.set(path, merged ? await writer.file(merged, theirs?.mode) : theirs);
  }
  return edits;
}
