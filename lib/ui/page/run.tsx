import type { JSX } from "preact";
import type { RunView } from "../../commands/show/board.ts";
import { countDone, usageFigures } from "../../messages/figures.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Job } from "../operator.ts";
import { Controls, NextStep } from "./controls.tsx";
import { Gate } from "./gate.tsx";
import { LiveQuestions } from "./live-question.tsx";
import type { Place } from "./navigation.ts";
import { Badge, dateAndTime, isOver } from "./parts.tsx";
import { Question } from "./question.tsx";
import { Receipts, useReceipts } from "./receipts.tsx";
import { Review } from "./review/review.tsx";
import { say } from "./say.ts";
import { TaskDrawer } from "./task.tsx";
import { Tasks } from "./tasks.tsx";
import { Tell } from "./tell.tsx";
import { Timeline } from "./timeline.tsx";

export function Run({ view, job, place }: { view: RunView; job?: Job; place: Place }): JSX.Element {
  const { run, goal, tasks, question, usage, createdAt } = view;
  const receipts = useReceipts(view);
  const selected = tasks.find(({ id }) => id === place.task);
  if (place.isReview)
    return <Review key={place.task} view={view} gate={selected?.kind === "gate" ? selected : undefined} />;
  const state = view.landed && view.state === "complete" ? "landed" : view.state;
  const facts = [
    say("ui.progress", { done: countDone(tasks), total: tasks.length }),
    ...usageFigures({ ms: usage?.ms }).map((time) => say("ui.agentTime", { time })),
    ...usageFigures({ ...usage, ms: undefined }),
    say("ui.started", { time: dateAndTime(createdAt) }),
    run,
  ];
  return (
    <>
      <header class="heading">
        <h1 title={oneLine(goal)}>{oneLine(goal, 200)}</h1>
        <Controls view={view} />
        <p class="meta facts">
          <span role="status">
            <Badge state={state}>{say(`run.${state}`)}</Badge>
          </span>
          {facts.map((fact) => (
            <span key={fact}>{fact}</span>
          ))}
        </p>
      </header>
      <div class="asks">
        <Receipts {...receipts} />
        <LiveQuestions view={view} />
        {question && <Question key={question.summary} view={view} question={question} />}
        {tasks.map((task) => task.pins && !question && <Gate key={task.id} run={run} task={task} />)}
        <NextStep view={view} job={job} />
        {!isOver(view) && <Tell run={run} />}
      </div>
      <Tasks view={view} selected={selected?.id} />
      <Timeline view={view} />
      {selected && (
        <TaskDrawer view={view} task={selected} attempt={Math.min(place.attempt ?? Infinity, selected.attempt)} />
      )}
    </>
  );
}
