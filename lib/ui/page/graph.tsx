import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { RunView } from "../../commands/show/board.ts";
import type { TaskStatus } from "../../commands/show/status.ts";
import { countDone } from "../../messages/figures.ts";
import { oneLine } from "../../protocol/text.ts";
import { type Box, type Layout, layOut } from "../graph-layout.ts";
import { linkTo, moveByArrows } from "./navigation.ts";
import { lookOf, Mark, type State, TaskName } from "./parts.tsx";
import { say } from "./say.ts";

const MOST_AT_WORK = 12;
const MOST_LINES_OVER_TILES = 12;

interface GraphProps {
  view: RunView;
  selected?: string;
  /** Absent without a filter. */
  matching?: Set<string>;
}

function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    observer.observe(element.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  return width;
}

export function Graph({ view, selected, matching }: GraphProps): JSX.Element {
  const { run, tasks, rework } = view;
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const [pointed, setPointed] = useState<string>();
  const [focused, setFocused] = useState<string>();
  const byId = useMemo(() => new Map(tasks.map((task) => [task.id, task])), [tasks]);
  // Most events change no edge, and then nothing moves.
  const shape = useMemo(
    () => JSON.stringify([tasks.map(({ id, needs }) => [id, needs]), rework.map(({ from, to }) => [from, to])]),
    [view],
  );
  const layout = useMemo(() => (width ? layOut(tasks, rework, width, matching) : undefined), [shape, width, matching]);
  useLayoutEffect(() => {
    const { scrollWidth = 0, clientWidth = 0 } = frame.current ?? {};
    frame.current?.scrollTo({ left: (scrollWidth - clientWidth) / 2 });
  }, [layout?.width]);
  const tabStop = focused && layout?.boxes.has(focused) ? focused : layout?.boxes.keys().next().value;
  const nodes = useMemo(
    () =>
      Array.from(layout?.boxes ?? [], ([id, box]) => (
        <Node
          key={id}
          run={run}
          task={byId.get(id) as TaskStatus}
          box={box}
          isTile={layout?.stages !== undefined}
          isSelected={id === selected}
          isFaded={matching?.has(id) === false}
          isTabStop={id === tabStop}
        />
      )),
    [layout, byId, selected, tabStop],
  );
  const taskAt = ({ target }: Event): string | undefined => (target as HTMLElement).closest("a")?.dataset.task;
  const atWork =
    layout?.stages && !matching ? tasks.filter((task) => task.state === "claimed" && !task.isUnattended) : [];

  return (
    <div class="panel">
      {atWork.length > 0 && (
        <div class="at-work">
          <h3>{say("ui.atWork")}</h3>
          {atWork.slice(0, MOST_AT_WORK).map((task) => (
            <Node key={task.id} run={run} task={task} isTabStop />
          ))}
        </div>
      )}
      <div class={`graph${layout?.stages ? " large" : ""}`} ref={frame}>
        {layout && (
          <nav
            aria-label={say("heading.tasks")}
            style={{ width: `${layout.width}px`, height: `${layout.height}px` }}
            onKeyDown={moveByArrows}
            onPointerOver={(event) => setPointed(taskAt(event))}
            onPointerLeave={() => setPointed(undefined)}
            onFocusIn={(event) => {
              setFocused(taskAt(event));
              setPointed(taskAt(event));
            }}
          >
            <Edges layout={layout} view={view} lit={pointed ?? selected} />
            {layout.stages?.map(({ number, y, tasks: members }) => (
              <h3 key={number} style={{ top: `${y}px` }}>
                {say("graph.stage", { number })}
                <span class="meta">
                  {say("ui.progress", {
                    done: countDone(members.flatMap((id) => byId.get(id) ?? [])),
                    total: members.length,
                  })}
                </span>
              </h3>
            ))}
            {nodes}
          </nav>
        )}
        {layout?.boxes.size === 0 && <p class="blank">{say("ui.noMatch")}</p>}
      </div>
    </div>
  );
}

/** Over tiles, only rework that took place, and the edges of the task that is pointed at. */
function Edges({ layout, view, lit }: { layout: Layout; view: RunView; lit?: string }): JSX.Element {
  const rounds = new Map(view.rework.map(({ from, to, rounds }) => [`${to} ${from}`, rounds]));
  const isFew = (lines: unknown[]): boolean => lines.length <= MOST_LINES_OVER_TILES;
  const showsLit = isFew(layout.lines.filter(({ from, to }) => from === lit || to === lit));
  const showsRework = isFew(view.rework.filter(({ rounds }) => rounds > 0));
  return (
    <svg class="edges" width={layout.width} height={layout.height} aria-hidden="true">
      {["needs", "rework"].map((name) => (
        <marker
          key={name}
          id={name}
          class={name}
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="7"
          markerHeight="7"
          markerUnits="userSpaceOnUse"
          orient="auto-start-reverse"
        >
          <path d="M0 0 8 4 0 8z" />
        </marker>
      ))}
      {layout.lines.map(({ from, to, path, middle, isRework }) => {
        const isLit = from === lit || to === lit;
        const count = (isRework && rounds.get(`${from} ${to}`)) || 0;
        if (layout.stages && !(isLit && showsLit) && !(count > 0 && showsRework)) return null;
        return (
          <g
            key={`${from} ${to} ${isRework}`}
            class={`${isRework ? "rework" : "needs"}${isLit ? " lit" : ""}${isRework && !count ? " unused" : ""}`}
          >
            <path
              d={path}
              marker-start={isRework ? "url(#rework)" : undefined}
              marker-end={isRework ? undefined : "url(#needs)"}
            />
            {count > 1 ? (
              <text x={middle.x} y={middle.y + 4}>
                ×{count}
              </text>
            ) : null}
          </g>
        );
      })}
    </svg>
  );
}

/** A task's state, as a person would put it. */
export function standingOf({ state, wait, isUnattended, hasFailed }: TaskStatus): { look: State; label: string } {
  if (isUnattended) return { look: "stopped", label: say("ui.unattended") };
  if (hasFailed) return { look: "failed", label: say("graph.failed") };
  return { look: wait?.why === "answer" ? "blocked" : state, label: say(`task.${state}`) };
}

/** Why a task stands still, or who has it. */
export function noteOn({ wait, stale }: TaskStatus): string | undefined {
  if (stale?.length) return oneLine(say("status.stale", { paths: stale.slice(0, 3) }));
  return wait && wait.why !== "ended" ? wait.reason : undefined;
}

interface NodeProps {
  run: string;
  task: TaskStatus;
  box?: Box;
  isTile?: boolean;
  isSelected?: boolean;
  isFaded?: boolean;
  isTabStop: boolean;
}

function Node({ run, task, box, isTile, isSelected, isFaded, isTabStop }: NodeProps): JSX.Element {
  const { id, state, attempt, role = say("status.person") } = task;
  const [goal, note] = [oneLine(task.goal, 200), noteOn(task)];
  const { look, label: stateLabel } = standingOf(task);
  const standing = `${stateLabel} · ${oneLine(role)}`;
  const label = [id, standing, goal, note].filter(Boolean).join("\n");
  return (
    <a
      class={`node ${lookOf(look)}${isTile ? " tile" : ""}${isFaded ? " faded" : ""}`}
      style={box && `left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`}
      href={linkTo(run, id)}
      title={label}
      aria-label={label}
      aria-current={isSelected ? "true" : undefined}
      tabIndex={isTabStop ? 0 : -1}
      data-task={id}
      data-state={state}
    >
      <span class="name">
        <Mark state={look} />
        <TaskName id={id} />
        {attempt > 1 && <span class="tag">#{attempt}</span>}
      </span>
      {!isTile && (
        <>
          <span class={note ? "clip" : "goal"}>{goal}</span>
          {note && <span class="meta clip">{note.replaceAll("TASK-", "")}</span>}
          <span class="meta clip standing">{standing}</span>
        </>
      )}
    </a>
  );
}
