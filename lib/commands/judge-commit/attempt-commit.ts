import type { BegunAttempt } from "../../clone/attempts.ts";
import { isOpen } from "../../clone/attempts.ts";
import type { Team } from "../../clone/team.ts";
import { hazardOf } from "../../git/changes.ts";
import { treeOf } from "../../git/commits.ts";
import { diffTrees } from "../../git/trees.ts";
import { attemptTrailers } from "../../git-hooks/notes.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { type Problem, problem, TeamError } from "../../messages/errors.ts";
import { outdatedProblems } from "../../protocol/attempts.ts";
import { taskOf } from "../../protocol/graph.ts";
import { resultPath } from "../../protocol/paths.ts";
import { ABSENT } from "../../protocol/pins.ts";
import { scopeProblems } from "../../protocol/scope.ts";
import { trailerLines } from "../../protocol/trailers.ts";
import { nobodysWork } from "../../worktrees/work.ts";
import { type Staged, stagedFileProblems } from "./staged.ts";
import { draftTrailers, trailersRefused } from "./trailers.ts";

/** Judges a commit of work in progress as `finish` will: by its net change since the claim. */
export async function judgeWorkCommit(
  team: Team,
  snapshot: Snapshot,
  attempt: BegunAttempt,
  staged: Staged,
): Promise<void> {
  // Nothing more can be delivered from here, and nothing should keep work from being saved.
  if (!isOpen(snapshot, attempt)) return;
  const { objects } = team.repo;
  const { run, state } = snapshot;
  const task = taskOf(run, attempt.task);
  const isNobodys = nobodysWork(attempt);
  const net = (await diffTrees(objects, await treeOf(objects, attempt.commit), staged.tree)).filter(
    ({ path, after }) => !isNobodys(path, after) && path !== resultPath(run.header, attempt),
  );
  // Scope goes by path and kind, so no file needs hashing.
  const changes = await Promise.all(
    net.map(async (each) => ({
      path: each.path,
      before: ABSENT,
      after: ABSENT,
      ...(await hazardOf(objects, staged.tree, each)),
    })),
  );
  const problems = [
    ...scopeProblems(run, state, task, changes),
    ...(task.kind === "review" ? outdatedProblems(run, state, task, []) : []),
    ...(await contentProblems(team, snapshot, attempt, staged)),
  ];
  if (problems.length > 0) throw new TeamError("COMMIT_REFUSED", {}, { problems });
}

/** What stands against any commit in a worktree, beside the rules of a handoff. */
export async function contentProblems(
  team: Team,
  { run }: Snapshot,
  attempt: BegunAttempt,
  staged: Staged,
): Promise<Problem[]> {
  const copied = new Set(attempt.copied);
  const leaked = staged.differences.filter(({ path, after }) => after && copied.has(path));
  return [
    ...leaked.map(({ path }) => problem("COPIED_FILE_STAGED", { path, word: shellWord(path) })),
    ...(await stagedFileProblems(team, staged, run.header.workflow ?? {})),
  ];
}

/** The attempt's own trailers may be there already, as after `--amend`. */
export async function judgeWorkMessage(
  team: Team,
  { run }: Snapshot,
  attempt: BegunAttempt,
  message: string,
): Promise<void> {
  const own = trailerLines(attemptTrailers(run, attempt));
  const isProtocol = /^team-(event|run|task|role|attempt|handoff|verdict):/i;
  const foreign = (await draftTrailers(team, message)).filter((line) => isProtocol.test(line) && !own.includes(line));
  if (foreign.length > 0) throw trailersRefused(foreign);
}
