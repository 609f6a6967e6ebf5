// What this machine knows of why a run stands still.

import { existsSync } from "node:fs";
import { readAttempt } from "../../clone/attempts.ts";
import { logPath } from "../../clone/command-output.ts";
import type { Team } from "../../clone/team.ts";
import { isAncestor } from "../../git/commits.ts";
import { readRef } from "../../git/refs.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { taskOf } from "../../protocol/graph.ts";
import { pathJudge, pathsOutOfScope } from "../../protocol/scope.ts";

/** An open attempt of this clone at which no agent of a dispatcher is at work. */
export interface IdleAttempt {
  task: string;
  worktree: string;
  /** `claimed` by `team claim`, or `refused` at its handoff. */
  why: "claimed" | "refused";
  log?: string;
  /** The changes that `team allow` could let through. */
  outside: string[];
}

export async function idleAttempts(team: Team, { run, state }: Snapshot): Promise<IdleAttempt[]> {
  const found: IdleAttempt[] = [];
  for (const { id: task, open } of state.tasks.values()) {
    const local = open && readAttempt(team.repo, state.run, open.handoff);
    if (!local?.worktree) continue;
    const { worktree } = local;
    if (!local.dispatched) found.push({ task, worktree, why: "claimed", outside: [] });
    if (!local.dispatched || local.phase !== "submitted") continue;
    const { files } = await (await import("./diff.ts")).diff(team, { run: state.run, task, attempt: local.attempt });
    const problemAt = pathJudge(
      run,
      state,
      taskOf(run, task),
      files.map((path) => ({ path })),
    );
    const outside = pathsOutOfScope(files.flatMap((path) => problemAt(path) ?? []));
    const log = logPath(team.repo, state.run, local);
    found.push({ task, worktree, why: "refused", log: existsSync(log) ? log : undefined, outside });
  }
  return found;
}

/** The base branch, if an agent or a check has failed and the run lacks commits of it that may hold the remedy. */
export async function movedBase({ repo }: Team, { run, state, tip }: Snapshot): Promise<string | undefined> {
  const { branch } = run.header.base;
  if (!branch || !["agent", "checks-failed"].includes(state.question?.reason ?? "")) return undefined;
  const commit = await readRef(repo, `refs/heads/${branch}`);
  return commit && !(await isAncestor(repo, commit, tip)) ? branch : undefined;
}
