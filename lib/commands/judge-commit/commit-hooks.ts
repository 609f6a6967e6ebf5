import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Team } from "../../clone/team.ts";
import { fileAt } from "../../git/trees.ts";
import { loadRun } from "../../history/snapshot.ts";
import { resultPath } from "../../protocol/paths.ts";
import type { Finished } from "../attempt/finish.ts";
import { judgeWorkCommit, judgeWorkMessage } from "./attempt-commit.ts";
import { readStaged } from "./staged.ts";

/** `tree` is what git is about to commit. */
export async function preCommit(team: Team, tree: string): Promise<void> {
  const { attempt } = team;
  const staged = await readStaged(team, tree);
  if (attempt) await judgeWorkCommit(team, await loadRun(team, attempt.run), attempt, staged);
  else await (await import("./ordinary-commit.ts")).judgeOrdinaryCommit(team, staged);
}

/** True if the commit submits a result to a dispatcher. */
export async function commitMsgHook(team: Team, tree: string, file: string): Promise<boolean> {
  const { attempt, repo } = team;
  const message = readFileSync(resolve(team.cwd, file), "utf8");
  const staged = await readStaged(team, tree);
  if (!attempt) {
    await (await import("./ordinary-commit.ts")).judgeOrdinaryMessage(team, staged, message);
    return false;
  }
  const snapshot = await loadRun(team, attempt.run);
  await judgeWorkMessage(team, snapshot, attempt, message);
  if (!(await fileAt(repo.objects, staged.tree, resultPath(snapshot.run.header, attempt)))) return false;
  return (await import("./handoff-commit.ts")).judgeHandoffCommit(team, attempt, staged);
}

export async function postCommit(team: Team): Promise<Finished | undefined> {
  return team.attempt && (await import("./handoff-commit.ts")).recordHandoffCommit(team, team.attempt);
}
