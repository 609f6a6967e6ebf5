import type { Team } from "../../clone/team.ts";
import { readRecord, type Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { say } from "../../messages/catalogue.ts";
import { lines } from "../../messages/text-layout.ts";
import { taskOf } from "../../protocol/graph.ts";
import { isByHand } from "../../protocol/late-work.ts";
import { recordOf } from "../../protocol/state.ts";
import { quoted } from "../../protocol/text.ts";
import { attemptChange, type ChangesOptions, type ChangesSince, changesIn } from "./changes.ts";
import { type ChangedFile, type Comparison, pathsOf, withPatches } from "./file-changes.ts";
import { Past } from "./past.ts";

export interface DiffOptions extends ChangesOptions {
  /** Gives `stat` in place of the patches. */
  stat?: boolean;
}

export interface Diff {
  run: string;
  /** A renamed file is here under both names. */
  files: string[];
  patch: string;
  stat?: ChangedFile[];
  /** For a review or a gate: the digest of the pins that this shows. */
  pins?: string;
  /** For a review or a gate that is asked again: the patch from what was pinned before. */
  since?: string;
  /** When that was, and what was said. */
  earlier?: Omit<ChangesSince, keyof Comparison> & { stat?: ChangedFile[] };
}

export async function diff(team: Team, options: DiffOptions = {}): Promise<Diff> {
  const snapshot = await openRun(team, options);
  const { task, attempt, stat } = options;
  const isWholeTask = task !== undefined && attempt === undefined && taskOf(snapshot.run, task).kind === "work";
  const shown = isWholeTask ? undefined : await changesIn(team, snapshot, options);
  const comparisons = shown ? [shown] : await standingChanges(team, snapshot, task as string);
  const patchOf = async (comparison: Comparison): Promise<string> =>
    stat ? "" : (await withPatches(team, comparison, { readsLarge: true })).map(({ patch }) => patch).join("");
  const files = comparisons.flatMap((comparison) => comparison.files);
  const found: Diff = {
    run: snapshot.state.run,
    files: [...new Set(pathsOf(files))].sort(),
    patch: "",
    stat: stat ? summedUp(files) : undefined,
    pins: shown?.pins,
  };
  for (const comparison of comparisons) found.patch += await patchOf(comparison);
  if (!shown?.since) return found;
  const { from, to, files: recent, ...earlier } = shown.since;
  const since = (await patchOf(shown.since)) || undefined;
  return { ...found, since, earlier: { ...earlier, stat: stat ? recent : undefined } };
}

/** One entry for a file that several attempts changed, under its last name, with the lines of all their patches. */
function summedUp(files: ChangedFile[]): ChangedFile[] {
  const found = new Map<string, ChangedFile>();
  for (const file of files) {
    const first = found.get(file.oldPath ?? file.path);
    if (!first) {
      found.set(file.path, file);
      continue;
    }
    if (first.path !== file.path) found.delete(first.path);
    const { before, oldPath: origin = first.path } = first;
    const oldPath = before && file.after && origin !== file.path ? origin : undefined;
    const status = !file.after ? "deleted" : !before ? "added" : oldPath ? "renamed" : "modified";
    const [added, removed] = [first.added + file.added, first.removed + file.removed];
    found.set(file.path, { ...file, oldPath, status, before, added, removed });
  }
  return [...found.values()];
}

/** A task's attempts since its work was last withdrawn, with the latest if that has not delivered. */
async function standingChanges(team: Team, snapshot: Snapshot, task: string): Promise<Comparison[]> {
  const { state } = snapshot;
  const past = new Past(team, snapshot);
  if (await past.isSquashed()) throw past.missing();
  // No rework withdraws a person's own edit.
  if (isByHand(taskOf(snapshot.run, task))) return [await attemptChange(team, snapshot, past, { task, attempt: 1 })];
  const { attempt: latest, delivered = [] } = recordOf(state, task);
  const standing = new Set(
    delivered
      .flatMap((path) => state.files.get(path)?.versions ?? [])
      .flatMap((version) => (version.task === task ? version.at : [])),
  );
  const found: Comparison[] = [];
  for (let attempt = 1; attempt <= latest; attempt++) {
    const id = { task, attempt };
    const isDelivered = (await readRecord(team.repo.objects, snapshot, id))?.outcome === "done";
    if (isDelivered ? standing.has((await past.closing(id))[1].state.sequence) : attempt === latest)
      found.push(await attemptChange(team, snapshot, past, id));
  }
  return found;
}

/** What a person reads before the patch of a review or gate that is asked again. */
export function sinceNote({ since, earlier }: Diff, shown = since): string {
  if (!earlier) return "";
  const { outcome, words } = earlier;
  const when =
    outcome === "approved" || outcome === "rejected" || outcome === "pass" || outcome === "rework" ? outcome : "shown";
  return `${lines(
    words && `${say("since.words")}\n${quoted(words)}`,
    say(shown ? "since.changed" : "since.unchanged", { when: say(`since.${when}`) }),
    shown,
    say("diff.wholeChange"),
  )}\n`;
}
