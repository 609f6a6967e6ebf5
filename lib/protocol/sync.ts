import type { AddedTask, SyncEvent } from "../generated/types.ts";
import { shellWord } from "../messages/catalogue.ts";
import { TeamError } from "../messages/errors.ts";
import { SET_ASIDE } from "./added-tasks.ts";
import type { Draft } from "./decision.ts";
import { compileRun, type Run } from "./graph.ts";
import { RESOLVER_PREFIX, recordChanges } from "./pins.ts";
import { progressOf } from "./progress.ts";
import { hasRule } from "./rules.ts";
import { WORDING_1 } from "./rules-1.ts";
import { claimedRecords, type RunState, recordOf, updateRecord } from "./state.ts";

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
  followMoves(state, event, next);
  // Files that the run does not track have changed too, so the checks must run again.
  next.changedAt = next.sequence;
  addResolver(run, draft, event.conflicts);
}

/** Conflicts become a task, which comes before all others. */
export function addResolver(run: Run, draft: Draft, conflicts: string[]): void {
  if (conflicts.length === 0) return;
  const next = draft.state;
  next.added = [...(next.added ?? []), resolverOf(run, next, conflicts, next.sequence)];
  draft.run = compileRun(run.header, run.plan, next.added);
}

/**
 * Where the base has moved a file, the run's work arrives at a new path. The tasks that delivered the old one
 * answer for it, so their reviews and gates pin it. Which file became which is not known, so each answers for all.
 */
function followMoves(state: RunState, { changes, conflicts }: SyncEvent, next: RunState): void {
  const authors = [...state.tasks.values()].filter(({ delivered }) => delivered);
  const left = new Set([...conflicts, ...changes.filter(({ after }) => !after.mode).map(({ path }) => path)]);
  const heirs = authors.filter(({ delivered }) => delivered?.some((path) => left.has(path)));
  const arrivals = changes
    .filter(({ path, before }) => !state.files.has(path) || (!before.mode && heirs.length > 0))
    .map(({ path }) => path);
  if (arrivals.length === 0) return;
  for (const { id, delivered = [] } of heirs.length > 0 ? heirs : authors)
    updateRecord(next, id, { delivered: [...new Set([...delivered, ...arrivals])] });
}

function resolverOf(run: Run, state: RunState, conflicts: string[], sequence: number): AddedTask {
  const versions = conflicts.flatMap((path) => state.files.get(path)?.versions ?? []);
  const authors = versions.flatMap(({ task }) => run.tasks.get(task ?? "")?.role ?? []);
  const roles = run.header.roles.filter((role) => role.class === "implementer").map((role) => role.ref);
  const paths = conflicts.map(shellWord).join(" ");
  const setAside = conflicts.filter((path) => SET_ASIDE.test(path));
  const hasProse = !hasRule(run.header, "stateWithoutProse");
  return {
    id: RESOLVER_PREFIX + sequence,
    role: authors.findLast((role) => roles.includes(role)) ?? roles[0] ?? run.header.roles[0]?.ref,
    ...(hasProse && { goal: WORDING_1.resolverGoal }),
    write: [...new Set([...conflicts, ...setAside.map((path) => path.replace(SET_ASIDE, ""))])],
    ...(hasProse && { acceptance: WORDING_1.resolverAcceptance(setAside) }),
    checks: [
      `! git --literal-pathspecs grep -nE '^(<{7}|>{7}) ' -- ${paths}`,
      ...setAside.map((path) => shellWord(`./${path}`)).map((path) => `test ! -e ${path} && test ! -L ${path}`),
    ],
  };
}
