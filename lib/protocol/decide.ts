import type { RunEvent, StartEvent } from "../generated/types.ts";
import { problem, TeamError } from "../messages/errors.ts";
import type { Decision } from "./decision.ts";
import { kindOf } from "./event-kinds.ts";
import type { Run } from "./graph.ts";
import { recordChanges } from "./pins.ts";
import { keysTooNew } from "./rules.ts";
import { emptyState, type RunState } from "./state.ts";

function draftOf(run: Run, state: RunState): Decision {
  return { run, state, restores: new Map(), cancelled: [], superseded: [], reworked: [] };
}

export function decideStart(run: Run, event: StartEvent): Decision {
  const draft = draftOf(run, emptyState(run.header.id));
  recordChanges(draft.state, event.carried ?? []);
  return draft;
}

/**
 * The whole protocol: what an event does to a run, or a TeamError that says why it cannot happen.
 * `proposed` is the new plan and header of a replan.
 */
export function decide(
  run: Run,
  state: RunState,
  event: RunEvent,
  proposed: Pick<Run, "header" | "plan"> = run,
): Decision {
  const problems = keysTooNew(run.header, event).map((key) => problem("UNKNOWN_KEY", { key, hint: "" }));
  if (problems.length > 0) throw new TeamError("INVALID_VALUE", { command: event.type, run: state.run }, { problems });
  const copy = { ...state, sequence: state.sequence + 1, tasks: new Map(state.tasks), files: new Map(state.files) };
  const draft = draftOf(run, copy);
  kindOf(event).apply(run, state, event, draft, proposed);
  return draft;
}
