// Run, pause, cancel and land.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunView } from "../../commands/show/board.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Job } from "../operator.ts";
import { Confirm, useSettled } from "./answering.tsx";
import { useRead, useSending, write } from "./api.ts";
import { linkTo, REVIEW } from "./navigation.ts";
import { Command, isOver, Problem, Words } from "./parts.tsx";
import { say } from "./say.ts";

/** Landings that fail for what agents can mend. */
const MENDABLE = ["LAND_CONFLICT", "LAND_CHANGES_PINS", "LAND_CHECKS_FAILED"];

interface ControlProps {
  view: RunView;
  job?: Job;
}

export function Controls({ view }: ControlProps): JSX.Element {
  const { run, state } = view;
  const [isCancelling, setCancelling] = useState(false);
  const { isBusy, failure, send } = useSending();
  return (
    <div class="actions controls">
      <a class="button" href={linkTo(run, REVIEW)}>
        {say("heading.changes")}
      </a>
      {state === "active" && (
        <button type="button" disabled={isBusy} onClick={() => send(() => write("pause", { run }))}>
          {say("control.pause")}
        </button>
      )}
      {!isOver(view) && (
        <button type="button" onClick={() => setCancelling(true)}>
          {say("control.cancel")}
        </button>
      )}
      <Problem failure={failure} />
      {isCancelling && (
        <Confirm
          title={say("control.cancelTitle")}
          action={say("control.cancelConfirm")}
          act={() => write("cancel", { run })}
          onClose={() => setCancelling(false)}
        >
          <p>{say("control.cancelHelp")}</p>
        </Confirm>
      )}
    </div>
  );
}

/** What moves the run on, and what came of the last try. */
export function NextStep({ view, job }: ControlProps): JSX.Element {
  const { state, next, tasks, landed, hasDispatcher } = view;
  const isAttended = tasks.some((task) => task.state === "claimed" && !task.isUnattended);
  const isIdle = state === "active" && !hasDispatcher && !isAttended && !job?.isBusy;
  const isComplete = state === "complete" && !landed && next !== undefined;
  return (
    <>
      {!landed && <Problem failure={job?.error} />}
      {/* A check that fails with the branch sends work back, so the run is no longer complete. */}
      {isIdle && job?.error?.code === "LAND_CHECKS_FAILED" && <Landing view={view} job={job} />}
      {isIdle && <Idle view={view} />}
      {isComplete && !next.startsWith("team do ") && <Landing view={view} job={job} />}
      {isComplete && next.startsWith("team do ") && (
        <p class="notice is-good">
          <span>{say("ui.next.step")}</span>
          <Command>{next}</Command>
        </p>
      )}
      {job && job.notices.length > 0 && !landed && (
        <div class="notice meta" role="log">
          <Words>{job.notices.join("\n")}</Words>
        </div>
      )}
    </>
  );
}

function Idle({ view: { run } }: ControlProps): JSX.Element {
  const isSettled = useSettled();
  const { isBusy, failure, send } = useSending();
  return (
    <div class="notice is-open">
      <span>{say("ui.next.run")}</span>
      <button
        type="button"
        class="primary"
        disabled={isBusy || !isSettled}
        onClick={() => send(() => write("run", { run }))}
      >
        {say("control.run")}
      </button>
      <Problem failure={failure} />
    </div>
  );
}

function Landing({ view, job }: ControlProps): JSX.Element {
  const [way, setWay] = useState<"alone" | "agents">();
  const isSettled = useSettled();
  const isDisabled = job?.isBusy || !isSettled;
  const isMendable = MENDABLE.includes(job?.error?.code ?? "");
  const prospect = isMendable ? "control.mendable" : "ui.next.land";
  return (
    <div class={isMendable ? "notice is-open" : "notice is-good"}>
      <span>{say(job?.isBusy && job.kind === "land" ? "control.landing" : prospect)}</span>
      <span class="actions">
        {isMendable && (
          <button type="button" class="primary" disabled={isDisabled} onClick={() => setWay("agents")}>
            {say("control.mend")}
          </button>
        )}
        {view.state === "complete" && (
          <button
            type="button"
            class={isMendable ? "" : "primary"}
            disabled={isDisabled}
            onClick={() => setWay("alone")}
          >
            {say("control.land")}
          </button>
        )}
      </span>
      {way && <ConfirmLanding view={view} hasAgents={way === "agents"} onClose={() => setWay(undefined)} />}
    </div>
  );
}

function ConfirmLanding(props: { view: RunView; hasAgents: boolean; onClose(): void }): JSX.Element {
  const { run, goal } = props.view;
  const { value, failure } = useRead("branch", {});
  if (!value) return <Problem failure={failure} />;
  return (
    <Confirm
      title={say("control.landTitle", { branch: oneLine(value.branch ?? "HEAD") })}
      action={say("control.landConfirm")}
      act={() => (props.hasAgents ? write("run", { run, lands: true }) : write("land", { run }))}
      onClose={props.onClose}
    >
      <blockquote class="words">{oneLine(goal, 200)}</blockquote>
      <p>{say(props.hasAgents ? "control.mendHelp" : "control.landHelp")}</p>
    </Confirm>
  );
}
