import type { ChangeEvent } from "../generated/types.ts";
import { problem, TeamError } from "../messages/errors.ts";
import type { Draft } from "./decision.ts";
import { compileRun, type Run } from "./graph.ts";
import { nextId } from "./late-work.ts";
import { pinOf, recordChanges, resolversOf } from "./pins.ts";
import { cancelAttempt } from "./rework.ts";
import { hasRule } from "./rules.ts";
import { isProtocolPath } from "./scope.ts";
import { type RunState, recordOf, updateRecord } from "./state.ts";
import { addResolver, syncObstacles } from "./sync.ts";

/**
 * A person's own edits join the run. No agent's task owns them, so no scope limits them and no rework withdraws them.
 * A review or approval that pins one of the files is asked again.
 */
export function personChange(run: Run, state: RunState, event: ChangeEvent, draft: Draft): void {
  const names = { run: state.run };
  if (!hasRule(run.header, "personChanges")) throw new TeamError("RUN_TOO_OLD", names);
  if (state.status === "cancelled") throw new TeamError("RUN_CANCELLED", names);
  const resolved = resolvedBy(run, state, event);
  // An attempt that an edit outdates starts again. Only conflicts need the run to stand still.
  const tasks = event.conflicts?.length ? syncObstacles(run, state).filter((id) => !resolved.includes(id)) : [];
  if (tasks.length > 0) throw new TeamError("SYNC_BUSY", { ...names, tasks });
  const problems = event.changes.flatMap(({ path, barred }) =>
    isProtocolPath(path)
      ? problem("PROTOCOL_PATH", { path })
      : barred === "submodule"
        ? problem("SUBMODULE", { path })
        : [],
  );
  if (problems.length > 0) throw new TeamError("CHANGE_REFUSED", names, { problems });

  const next = draft.state;
  if (next.status === "complete") next.status = "active";
  next.tookIn = event.ref;
  recordChanges(next, event.changes, undefined, true);
  // The final gate answers for every edit, also of a file that it had not pinned.
  if (run.tasks.get(run.final)?.kind === "gate") cancelAttempt(draft, run.final);
  if (resolved.length > 0) {
    next.added = state.added?.filter(({ id }) => !resolved.includes(id));
    draft.run = compileRun(run.header, run.plan, next.added);
  }
  if (event.handoff) addOwnTask(draft, event, event.handoff);
  addResolver(run, draft, event.conflicts ?? []);
}

/** A task without a role, done as it is added. Its result is what names the person as the author. */
function addOwnTask(draft: Draft, { quote, ref, by, time, changes }: ChangeEvent, handoff: string): void {
  const { run, state } = draft;
  const task = nextId(run, state, "TASK-by-hand-");
  state.added = [...(state.added ?? []), { id: task, goal: quote }];
  draft.run = compileRun(run.header, run.plan, state.added);
  updateRecord(state, task, { attempt: 1, done: { attempt: 1, at: state.sequence } });
  draft.record = {
    ...{ project: run.header.project, run: state.run, task, attempt: 1, handoff, by, startedAt: time, endedAt: time },
    ...{ pins: [], outcome: "done", summary: quote, ref, files: changes.map(({ path, after }) => pinOf(path, after)) },
  };
}

/** The resolvers that nobody has begun, and whose every file the person has changed. */
function resolvedBy(run: Run, state: RunState, { changes }: ChangeEvent): string[] {
  const changed = new Set(changes.map(({ path }) => path));
  return resolversOf(run).filter(
    (id) => recordOf(state, id).attempt === 0 && run.tasks.get(id)?.write.every((path) => changed.has(path)),
  );
}

/** The paths whose present content a person gave them. */
export function changedByPeople(state: RunState): string[] {
  return [...state.files.values()].filter(({ versions }) => versions.at(-1)?.byPerson).map(({ path }) => path);
}
