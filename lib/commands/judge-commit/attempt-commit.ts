import type { BegunAttempt } from "../../clone/attempts.ts";
import { isOpen } from "../../clone/attempts.ts";
import { secretProblems } from "../../clone/secrets.ts";
import type { Team } from "../../clone/team.ts";
import { hazardOf } from "../../git/changes.ts";
import { treeOf } from "../../git/commits.ts";
import { withoutConversions } from "../../git/conversions.ts";
import type { Difference } from "../../git/trees.ts";
import { diffTrees } from "../../git/trees.ts";
import { ObjectWriter } from "../../git/writer.ts";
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
  const net = await netChange(team, snapshot, attempt, staged);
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

/** What a commit in the making changes since the claim, leaving out all that is not the agent's work. */
export async function netChange(
  { repo }: Team,
  { run }: Snapshot,
  attempt: BegunAttempt,
  staged: Staged,
): Promise<Difference[]> {
  const isNobodys = nobodysWork(attempt);
  const all = await diffTrees(repo.objects, await treeOf(repo.objects, attempt.commit), staged.tree);
  const own = all.filter(({ path, after }) => !isNobodys(path, after) && path !== resultPath(run.header, attempt));
  return withoutConversions(repo.objects, repo.cwd, own);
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
  const others = staged.differences.filter(({ path }) => !copied.has(path));
  return [
    ...(copied.size > 0 ? await secretProblems(team.repo, await ObjectWriter.open(team.repo), attempt, others) : []),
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
