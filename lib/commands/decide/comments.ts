// A comment on a line goes to the task that wrote that line.

import type { RunOption, Team } from "../../clone/team.ts";
import type { LineComment } from "../../generated/types.ts";
import { commitOfLine } from "../../git/blame.ts";
import { readCommit } from "../../git/commits.ts";
import { placeAt } from "../../git/repository.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { cleanPath } from "../../protocol/globs.ts";
import { lastWriter, reworkTargets } from "../../protocol/rework.ts";
import { trailerValues } from "../../protocol/trailers.ts";

export interface PlaceInFile {
  path: string;
  line?: number;
  /** Which side of the run's diff the line is on. Default: the new one, which is the run as it stands. */
  side?: "old" | "new";
}

export type Comment = PlaceInFile & Pick<LineComment, "message" | "task">;

export async function authorOfLine(team: Team, options: RunOption & PlaceInFile): Promise<{ task?: string }> {
  const snapshot = await openRun(team, options);
  return { task: await authorOf(team, snapshot, options, reworkTargets(snapshot.run, snapshot.state)) };
}

/** Gives each comment the task among `candidates` that it is for, where there is one. */
export async function routeComments(
  team: Team,
  snapshot: Snapshot,
  comments: readonly Comment[],
  candidates: string[],
): Promise<LineComment[]> {
  const routed: LineComment[] = [];
  for (const comment of comments.filter(({ message }) => message.trim())) {
    const { path, line, side, message, task = await authorOf(team, snapshot, comment, candidates) } = comment;
    // An agent sees only the new side, where that number would name another line.
    routed.push({ path: cleanPath(path), line: side === "old" ? undefined : line, message, task });
  }
  return routed;
}

/** A line that no task wrote, or that is gone, goes to the last task that changed its file. */
async function authorOf(
  { repo, checkout }: Team,
  { run, state, tip }: Snapshot,
  { path: given, line, side }: PlaceInFile,
  candidates: string[],
): Promise<string | undefined> {
  const path = cleanPath(given);
  const writers = new Set(state.files.get(path)?.versions.flatMap(({ task, keptFrom }) => task ?? keptFrom ?? []));
  const range = { since: run.header.base.commit, tip };
  const needsBlame = line && side !== "old" && writers.size > 1;
  const commit = needsBlame && (await commitOfLine(placeAt(repo, checkout), range, path, line));
  const blamed = commit ? trailerValues((await readCommit(repo.objects, commit)).message, "Team-Task") : [];
  return [...blamed, lastWriter(state, path), ...[...writers].reverse()].find(
    (task) => task && writers.has(task) && candidates.includes(task),
  );
}
