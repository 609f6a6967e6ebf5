import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileAt } from "../../git/trees.ts";
import { resultPath } from "../../protocol/layout.ts";
import type { Finished } from "../finish.ts";
import { loadRun } from "../snapshot.ts";
import type { Team } from "../team.ts";
import { judgeWorkCommit, judgeWorkMessage } from "./attempt-commit.ts";
import { judgeOrdinaryCommit, judgeOrdinaryMessage } from "./ordinary-commit.ts";
import { readStaged } from "./staged.ts";

/** `index` is the hook's GIT_INDEX_FILE. */
export async function preCommit(team: Team, index?: string): Promise<void> {
  const { attempt } = team;
  if (!attempt) return judgeOrdinaryCommit(team, await readStaged(team, index));
  const [staged, snapshot] = await Promise.all([readStaged(team, index), loadRun(team, attempt.run)]);
  await judgeWorkCommit(team, snapshot, attempt, staged);
}

/** True if the commit submits a result to a dispatcher. */
export async function commitMessage(team: Team, file: string, index?: string): Promise<boolean> {
  const { attempt, repo } = team;
  const message = readFileSync(resolve(team.cwd, file), "utf8");
  const staged = await readStaged(team, index);
  if (!attempt) {
    await judgeOrdinaryMessage(team, staged, message);
    return false;
  }
  const snapshot = await loadRun(team, attempt.run);
  await judgeWorkMessage(team, snapshot, attempt, message);
  if (!(await fileAt(repo.objects, staged.tree, resultPath(snapshot.run.header, attempt)))) return false;
  return (await import("./handoff-commit.ts")).judgeHandoffCommit(team, snapshot, attempt, staged);
}

export async function postCommit(team: Team): Promise<Finished | undefined> {
  return team.attempt && (await import("./handoff-commit.ts")).recordHandoffCommit(team, team.attempt);
}
