import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { RunView } from "../../commands/show/board.ts";
import type { TaskStatus } from "../../commands/show/status.ts";
import { oneLine } from "../../protocol/text.ts";
import { AttemptTab, type Tab } from "./attempt.tsx";
import { noteOn, standingOf } from "./graph.tsx";
import { LiveQuestions } from "./live-question.tsx";
import { linkTo } from "./navigation.ts";
import { Badge, isOver, Mark, shortId, Words } from "./parts.tsx";
import { say } from "./say.ts";
import { Tell } from "./tell.tsx";
import { stateOfAttempt } from "./timeline.tsx";

const MOST_NEIGHBOURS = 24;

export function TaskDrawer({ view, task, attempt }: { view: RunView; task: TaskStatus; attempt: number }): JSX.Element {
  const { run, tasks } = view;
  const { id, kind, state, goal, needs, role = say("status.person") } = task;
  const drawer = useRef<HTMLElement>(null);
  const [wanted, setWanted] = useState<Tab>();
  const close = (): void => location.assign(linkTo(run));
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const onKey = ({ key, isComposing }: KeyboardEvent): void =>
      key === "Escape" && !isComposing ? close() : undefined;
    addEventListener("keydown", onKey);
    return () => {
      removeEventListener("keydown", onKey);
      opener?.focus();
    };
  }, []);
  useEffect(() => drawer.current?.focus(), [id]);

  const spans = new Map(view.attempts.filter((span) => span.task === id).map((span) => [span.attempt, span]));
  const isOpen = spans.has(attempt) && !spans.get(attempt)?.endedAt;
  const hasAgent = attempt > 0 && kind !== "gate";
  const offered = {
    result: true,
    activity: hasAgent,
    sheet: hasAgent,
    diff: attempt > 0 && (kind === "work" || attempt === task.attempt),
    since: attempt > 1,
    log: hasAgent,
  };
  const tabs = (Object.keys(offered) as Tab[]).filter((each) => offered[each]);
  const tab = wanted && offered[wanted] ? wanted : isOpen && hasAgent ? "activity" : "result";
  // The end of an attempt does not take its activity from a reader.
  useEffect(() => (tab === "activity" ? setWanted(tab) : undefined), [tab]);
  const note = noteOn(task);
  const stepTab = ({ key, currentTarget }: KeyboardEvent): void => {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
    if (step)
      ((currentTarget as HTMLElement).children[(tabs.indexOf(tab) + step) % tabs.length] as HTMLElement).focus();
  };

  return (
    <aside class="drawer" aria-label={id} ref={drawer} tabIndex={-1}>
      <header>
        <div class="title">
          <h2 class="task-id">{id}</h2>
          <Badge state={standingOf(task).look}>{standingOf(task).label}</Badge>
          <span class="meta">{oneLine(role)}</span>
          <button type="button" class="quiet end" onClick={close}>
            {say("ui.close")}
          </button>
        </div>
        <Words>{goal}</Words>
        {note && <p class="meta">{note}</p>}
        <Neighbours run={run} label={say("ui.needs")} tasks={tasks.filter((other) => needs.includes(other.id))} />
        <Neighbours run={run} label={say("ui.neededBy")} tasks={tasks.filter((other) => other.needs.includes(id))} />
        {task.attempt > 1 && (
          <p class="chips">
            <span class="meta">{say("ui.attempts")}</span>
            {Array.from({ length: task.attempt }, (_, index) => {
              const span = spans.get(index + 1);
              const { state, label } = span
                ? stateOfAttempt(span, task.isUnattended)
                : { state: "cancelled" as const, label: say("run.cancelled") };
              return (
                <a
                  key={index}
                  href={linkTo(run, id, index + 1)}
                  aria-current={index + 1 === attempt ? "true" : undefined}
                >
                  <Mark state={state} />#{index + 1} {label}
                </a>
              );
            })}
          </p>
        )}
      </header>
      <div class="tabs" role="tablist" onKeyDown={stepTab}>
        {tabs.map((each) => (
          <button
            key={each}
            type="button"
            role="tab"
            aria-selected={each === tab}
            tabIndex={each === tab ? 0 : -1}
            onFocus={() => setWanted(each)}
            onClick={() => setWanted(each)}
          >
            {say(`ui.tab.${each}`)}
          </button>
        ))}
      </div>
      <div
        key={`${id} ${attempt} ${tab}`}
        class={`body ${tab === "since" ? "diff" : tab}`}
        role="tabpanel"
        aria-label={say(`ui.tab.${tab}`)}
      >
        <AttemptTab tab={tab} names={{ run, task: id, attempt }} isOpen={isOpen} version={`${state} ${task.attempt}`} />
      </div>
      <footer>
        <LiveQuestions view={view} task={id} />
        {kind !== "gate" && !isOver(view) && <Tell key={id} run={run} task={id} />}
      </footer>
    </aside>
  );
}

function Neighbours({ run, label, tasks }: { run: string; label: string; tasks: TaskStatus[] }): JSX.Element | null {
  if (tasks.length === 0) return null;
  // What holds a task up comes first.
  const ordered = tasks.toSorted((one, other) => Number(one.state === "done") - Number(other.state === "done"));
  return (
    <p class="chips">
      <span class="meta">{label}</span>
      {ordered.slice(0, MOST_NEIGHBOURS).map(({ id, state }) => (
        <a key={id} href={linkTo(run, id)} title={say(`task.${state}`)}>
          <Mark state={state} />
          {shortId(id)}
        </a>
      ))}
      {tasks.length > MOST_NEIGHBOURS && (
        <span class="meta">{say("report.more", { count: tasks.length - MOST_NEIGHBOURS })}</span>
      )}
    </p>
  );
}
