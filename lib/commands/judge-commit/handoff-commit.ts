import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { BegunAttempt } from "../../clone/attempts.ts";
import { isOpen } from "../../clone/attempts.ts";
import { lockPath, type Team } from "../../clone/team.ts";
import { treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { sameEntry, textAt } from "../../git/trees.ts";
import { requireWorktree } from "../../git/worktrees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { NOTES } from "../../git-hooks/notes.ts";
import { judgeHandoff } from "../../history/judge-handoff.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { type Problem, problem, TeamError } from "../../messages/errors.ts";
import { taskOf } from "../../protocol/graph.ts";
import { resultPath } from "../../protocol/paths.ts";
import { requireActive } from "../../protocol/preconditions.ts";
import { readIfPresent, replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { isRunning } from "../../system/processes.ts";
import { preCommitFor } from "../../worktrees/project-hooks.ts";
import { editsFrom, readWork, type Work } from "../../worktrees/work.ts";
import { type Finished, finishAttempt } from "../attempt/finish.ts";
import { type Inspected, inspect, layOnTip } from "../attempt/inspection.ts";
import { readSubmission, usableResult } from "../attempt/submission.ts";
import { contentProblems, netChange } from "./attempt-commit.ts";
import type { Staged } from "./staged.ts";

interface Accepted {
  /** The tree of the commit that was judged. */
  tree: string;
  /** Absent for a blocked result, which delivers nothing. */
  inspected?: Inspected;
}

/**
 * Judges a commit that holds the attempt's result. This is the last hook that can refuse, and the commit
 * may still fail after it, so an accepted handoff is only noted here. True if a dispatcher will finish it.
 */
export async function judgeHandoffCommit(team: Team, attempt: BegunAttempt, staged: Staged): Promise<boolean> {
  const { repo } = team;
  // A shared run is fetched first.
  const snapshot = await openRun(team, {});
  const { run, state } = snapshot;
  const note = join(repo.gitDir, NOTES.accepted);
  const path = resultPath(run.header, attempt);
  rmSync(note, { force: true });
  if (!isOpen(snapshot, attempt)) {
    if (!staged.differences.some((each) => each.path === path)) return false;
    throw new TeamError(attempt.phase === "handed-off" ? "ALREADY_FINISHED" : "RESULT_TOO_LATE", { ...attempt, path });
  }
  requireActive(run, state);
  const task = taskOf(run, attempt.task);
  const [writer, submission] = await Promise.all([ObjectWriter.open(repo), readSubmission(join(repo.cwd, path), task)]);
  const { result } = submission;
  const isSubmitted = !!attempt.dispatched && isRunning(attempt.holder);
  const work =
    result.verdict === "blocked" ? undefined : await readWork(writer, attempt, requireWorktree(repo, repo.cwd));
  const problems = await contentProblems(team, snapshot, attempt, staged);
  if ((await textAt(repo.objects, staged.tree, path)) !== readIfPresent(join(repo.cwd, path)))
    problems.push(leftOut(path));
  // A dispatcher takes all that the worktree holds, and runs the project's hook and the checks itself.
  if (work && !isSubmitted) {
    problems.push(...(await leftOutProblems(team, snapshot, attempt, staged, work)));
    problems.push(...(await skippedHookProblems(team, writer, attempt)));
  }
  if (problems.length > 0 || isSubmitted || !work) {
    const delivery = await layOnTip(writer, snapshot.tree, work?.differences ?? []);
    // Overtaken files are for `finish` to find, which first tries to merge them.
    const judged = await judgeHandoff(
      repo.objects,
      snapshot,
      task,
      { ...delivery, overtaken: [] },
      usableResult(submission),
    );
    problems.push(...submission.problems, ...judged.problems);
    if (problems.length > 0) throw new TeamError("HANDOFF_REFUSED", attempt, { problems });
  }
  if (isSubmitted) return true;
  const inspected =
    work &&
    (await withLock(lockPath(team, attempt.handoff), () =>
      inspect({ team, writer, snapshot, task, attempt }, submission, { withoutHook: true }),
    ));
  replaceFile(note, JSON.stringify({ tree: staged.tree, inspected } satisfies Accepted));
  return false;
}

function leftOut(path: string): Problem {
  return problem("LEFT_OUT", { path, word: shellWord(path) });
}

/** A handoff cannot be taken back, so a file that `git commit -a` passed over must not be lost from it, or slip in. */
async function leftOutProblems(
  team: Team,
  snapshot: Snapshot,
  attempt: BegunAttempt,
  staged: Staged,
  work: Work,
): Promise<Problem[]> {
  const [committed, held] = [editsFrom(await netChange(team, snapshot, attempt, staged)), editsFrom(work.differences)];
  return [...new Set([...committed.keys(), ...held.keys()])]
    .filter((path) => committed.has(path) !== held.has(path) || !sameEntry(committed.get(path), held.get(path)))
    .sort()
    .map(leftOut);
}

/** The project's hook has seen only this commit's files. Those of earlier commits must have passed it then. */
async function skippedHookProblems(team: Team, writer: ObjectWriter, attempt: BegunAttempt): Promise<Problem[]> {
  const { repo } = team;
  const claim = attempt.commit;
  if ((await readHead(repo)).commit === claim) return [];
  if ((await preCommitFor(team, writer, attempt, repo.cwd)).hooks.length === 0) return [];
  const hooked = new Set(readIfPresent(join(repo.gitDir, NOTES.hooked))?.split("\n"));
  const commits = await git(repo, ["rev-list", "--no-commit-header", "--format=%T %h", `${claim}..HEAD`, "--"]);
  const skipped = commits
    .split("\n")
    .map((line) => line.split(" "))
    .flatMap(([tree = "", commit]) => (commit && !hooked.has(tree) ? commit : []));
  return skipped.length > 0 ? [problem("HOOKS_SKIPPED", { commits: skipped, claim })] : [];
}

/** Records the handoff that commit-msg accepted, now that its commit exists. */
export async function recordHandoffCommit(team: Team, attempt: BegunAttempt): Promise<Finished | undefined> {
  const { repo } = team;
  const note = join(repo.gitDir, NOTES.accepted);
  const { tree, inspected }: Accepted = JSON.parse(readFileSync(note, "utf8"));
  rmSync(note);
  // The commit that was judged may have failed, and this one be another.
  if (tree !== (await treeOf(repo.objects, (await readHead(repo)).commit as string))) return undefined;
  return finishAttempt(team, attempt, { inspected });
}
