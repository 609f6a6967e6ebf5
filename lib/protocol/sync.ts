import type { SyncEvent, TaskSpec } from "../generated/types.ts";
import { shellWord } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import type { Draft } from "./decision.ts";
import { compileRun, type Run } from "./graph.ts";
import { recordChanges } from "./pins.ts";
import { progressOf } from "./progress.ts";
import { claimedRecords, type RunState, recordOf } from "./state.ts";

/** The tasks that must end before the base can be merged in. */
export function syncObstacles(run: Run, state: RunState): string[] {
  const unresolved = run.added.filter(({ id }) => !recordOf(state, id).done);
  return [
    ...new Set([...claimedRecords(state), ...progressOf(run, state).objectors, ...unresolved].map(({ id }) => id)),
  ];
}

export function sync(run: Run, state: RunState, event: SyncEvent, draft: Draft): void {
  if (state.status === "cancelled") throw new TeamError("RUN_CANCELLED", { run: state.run });
  const tasks = syncObstacles(run, state);
  if (tasks.length > 0) throw new TeamError("SYNC_BUSY", { run: state.run, tasks });
  const next = draft.state;
  if (next.status === "complete") next.status = "active";
  next.syncedTo = event.base;
  recordChanges(next, event.changes);
  // Files that the run does not track have changed too, so the checks must run again.
  next.changedAt = next.sequence;
  if (event.conflicts.length === 0) return;
  next.added = [...run.added, resolverOf(run, state, event.conflicts, next.sequence)];
  draft.run = compileRun(run.header, run.plan, next.added);
}

function resolverOf(run: Run, state: RunState, conflicts: string[], sequence: number): TaskSpec {
  const versions = conflicts.flatMap((path) => state.files.get(path)?.versions ?? []);
  const authors = versions.flatMap(({ task }) => run.tasks.get(task ?? "")?.role ?? []);
  const roles = run.header.roles.filter((role) => role.class === "implementer").map((role) => role.ref);
  const paths = conflicts.map(shellWord).join(" ");
  return {
    id: `TASK-sync-${sequence}`,
    role: authors.findLast((role) => roles.includes(role)) ?? roles[0] ?? run.header.roles[0]?.ref,
    goal: "Resolve the conflicts between this run and its base, keeping the intent of both",
    write: conflicts,
    acceptance: ["No conflict marker is left"],
    checks: [`! git --literal-pathspecs grep -nE '^(<{7}|>{7}) ' -- ${paths}`],
  };
}
