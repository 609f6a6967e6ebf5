import type { BegunAttempt } from "../../clone/attempts.ts";
import type { Team } from "../../clone/team.ts";
import { loadRun } from "../../history/snapshot.ts";
import { taskOf } from "../../protocol/graph.ts";
import { nextResolver } from "../../protocol/resolvers.ts";
import { type Finished, finishAttempt } from "../attempt/finish.ts";

/** Ends an attempt whose checks keep failing, and keeps its work, if the workflow has a resolver left to look at it. */
export async function callResolver(team: Team, attempt: BegunAttempt): Promise<Finished | undefined> {
  const { run } = await loadRun(team, attempt.run);
  if (!nextResolver(run, taskOf(run, attempt.task))) return undefined;
  return finishAttempt(team, attempt, { result: { verdict: "blocked", checksFail: true } });
}
