import type { RunEvent, StartEvent } from "../generated/types.ts";
import { TeamError } from "../messages/errors.ts";
import { allow, claim, handoff, release } from "./attempts.ts";
import type { Decision } from "./decision.ts";
import { answerGate, complete, openGate } from "./gates.ts";
import type { Run } from "./graph.ts";
import { cancel, pause, resume } from "./pausing.ts";
import { recordChanges } from "./pins.ts";
import { replan } from "./replan.ts";
import { emptyState, type RunState } from "./state.ts";
import { sync } from "./sync.ts";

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
  const copy = { ...state, sequence: state.sequence + 1, tasks: new Map(state.tasks), files: new Map(state.files) };
  const draft = draftOf(run, copy);
  apply(run, state, event, draft, proposed);
  return draft;
}

function apply(
  run: Run,
  state: RunState,
  event: RunEvent,
  draft: Decision,
  proposed: Pick<Run, "header" | "plan">,
): unknown {
  switch (event.type) {
    case "start":
      throw new TeamError("ALREADY_STARTED", { run: state.run });
    case "claim":
      return claim(run, state, event, draft);
    case "handoff":
      return handoff(run, state, event, draft);
    case "release":
      return release(run, state, event, draft);
    case "allow":
      return allow(run, state, event, draft);
    case "gate":
      return openGate(run, state, event, draft);
    case "approve":
    case "reject":
      return answerGate(run, state, event, draft);
    case "pause":
      return pause(run, state, event, draft);
    case "resume":
      return resume(run, state, event, draft);
    case "replan":
      return replan(run, state, event, draft, proposed);
    case "sync":
      return sync(run, state, event, draft);
    case "complete":
      return complete(run, state, event, draft);
    case "cancel":
      return cancel(state, draft);
  }
}
