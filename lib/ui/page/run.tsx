import type { JSX } from "preact";
import type { RunView } from "../../commands/show/board.ts";
import { say } from "../../messages/catalogue.ts";
import { countDone, usageFigures } from "../../messages/figures.ts";
import { oneLine } from "../../protocol/text.ts";
import { Gate } from "./gate.tsx";
import type { Place } from "./navigation.ts";
import { Badge, Command, dateAndTime } from "./parts.tsx";
import { Question } from "./question.tsx";
import { TaskDrawer } from "./task.tsx";
import { Tasks } from "./tasks.tsx";
import { Timeline } from "./timeline.tsx";

export function Run({ view, place }: { view: RunView; place: Place }): JSX.Element {
  const { run, goal, tasks, question, usage, createdAt } = view;
  const state = view.landed ? "landed" : view.state;
  const gates = tasks.filter(({ kind }) => kind === "gate");
  const firstGate = gates.find(({ pins }) => pins);
  const selected = tasks.find(({ id }) => id === place.task);
  const facts = [
    say("ui.progress", { done: countDone(tasks), total: tasks.length }),
    ...usageFigures({ ms: usage?.ms }).map((time) => say("ui.agentTime", { time })),
    ...usageFigures({ costUsd: usage?.costUsd }),
    say("ui.started", { time: dateAndTime(createdAt) }),
    run,
  ];
  return (
    <>
      <header class="heading">
        <h1 title={oneLine(goal)}>{oneLine(goal, 200)}</h1>
        <p class="meta facts">
          <span role="status">
            <Badge state={state}>{say(`run.${state}`)}</Badge>
          </span>
          {facts.map((fact) => (
            <span key={fact}>{fact}</span>
          ))}
        </p>
      </header>
      {question && <Question key={question.summary} view={view} question={question} />}
      {gates.map((task) => (
        <Gate
          key={task.id}
          run={run}
          task={task}
          pins={question ? undefined : task.pins}
          isFirst={task === firstGate}
        />
      ))}
      <NextStep view={view} />
      <Tasks view={view} selected={selected?.id} />
      <Timeline view={view} />
      {selected && (
        <TaskDrawer view={view} task={selected} attempt={Math.min(place.attempt ?? Infinity, selected.attempt)} />
      )}
    </>
  );
}

/** What only a terminal can do next. */
function NextStep({ view: { state, next, tasks } }: { view: RunView }): JSX.Element | null {
  const isIdle = state === "active" && !tasks.some((task) => task.state === "claimed");
  if (!next || (state !== "complete" && !isIdle)) return null;
  return (
    // Between two tasks a dispatched run is idle for an instant, so this comes late.
    <p class={`notice ${isIdle ? "later" : "is-good"}`}>
      <span>{say(isIdle ? "ui.next.run" : "ui.next.land")}</span>
      <Command>{next}</Command>
    </p>
  );
}
