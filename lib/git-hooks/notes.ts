import { join } from "node:path";
import type { LocalAttempt } from "../clone/attempts.ts";
import { type Run, roleOf, taskOf } from "../protocol/graph.ts";
import { resultPath } from "../protocol/paths.ts";
import { oneLine } from "../protocol/text.ts";
import type { Trailers } from "../protocol/trailers.ts";
import { trailerLines } from "../protocol/trailers.ts";
import { replaceFile } from "../system/files.ts";

/** Files in the git directory of an attempt's worktree, through which hooks/team.sh and Node talk. */
export const NOTES = {
  /** The user's checkout, the result's path, then the trailers to stamp; one on each line. */
  commits: "team-commits",
  /** The trees of the commits that the project's pre-commit hook has passed. */
  hooked: "team-hooked",
  /** A handoff that commit-msg has accepted, for post-commit to record. */
  accepted: "team-accepted",
  /** A folder that is first on the PATH of the project's hooks. */
  programs: "team-bin",
};

/** Those of an event but for `Team-Event` and `Team-Verdict`: an agent's own commits are not events. */
export function attemptTrailers(run: Run, { task, attempt, handoff }: LocalAttempt): Trailers {
  return [
    ["Team-Run", run.header.id],
    ["Team-Task", task],
    ["Team-Role", oneLine(roleOf(run, taskOf(run, task))?.name ?? "")],
    ["Team-Attempt", String(attempt)],
    ["Team-Handoff", handoff],
  ];
}

export function writeCommitNotes(gitDir: string, run: Run, attempt: LocalAttempt): void {
  const trailers = trailerLines(attemptTrailers(run, attempt).filter(([, value]) => value));
  const lines = [attempt.checkout, resultPath(run.header, attempt), ...trailers];
  replaceFile(join(gitDir, NOTES.commits), `${lines.join("\n")}\n`);
}
