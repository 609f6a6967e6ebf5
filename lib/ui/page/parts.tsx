import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RunView } from "../../commands/show/board.ts";
import type { CheckOutcome, Issue } from "../../generated/types.ts";
import { usageFigures } from "../../messages/figures.ts";
import { pathAndLine } from "../../messages/text-layout.ts";
import { oneLine, printable } from "../../protocol/text.ts";
import type { Failure, Reading } from "./api.ts";
import { say } from "./say.ts";

const COPIED_MS = 2000;
const KEPT_END = 8;
const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z";

/** Each look has a shape of its own, so that none is told by colour alone. */
const SHAPES = {
  good: `${RING}M5.5 8.2l1.8 1.8 3.2-3.7`,
  busy: `${RING}M8 6.6a1.4 1.4 0 1 0 0 2.8 1.4 1.4 0 0 0 0-2.8zM8 7.6v.8`,
  open: RING,
  asks: "M8 1.3 14.7 8 8 14.7 1.3 8zM8 5.3v3M8 10.7v.1",
  bad: `${RING}M7.4 5.6 5.3 7.5l2.1 1.9M5.6 7.5h3.2a1.7 1.7 0 0 1 1.7 2.2`,
  idle: RING,
  off: `${RING}M5.5 8h5`,
};

const LOOKS = {
  done: "good",
  pass: "good",
  approved: "good",
  complete: "good",
  landed: "good",
  claimed: "busy",
  active: "busy",
  ready: "open",
  waiting: "asks",
  paused: "asks",
  blocked: "asks",
  rework: "bad",
  rejected: "bad",
  pending: "idle",
  skipped: "off",
  released: "off",
  stopped: "off",
  failed: "bad",
  cancelled: "off",
  reverted: "off",
} as const satisfies Record<string, keyof typeof SHAPES>;

export type State = keyof typeof LOOKS;
/** Nothing more can be said to such a run. */
export const isOver = ({ landed, state }: RunView): boolean => landed || state === "cancelled" || state === "reverted";
export const lookOf = (state: State): string => `is-${LOOKS[state]}`;

export function Mark({ state }: { state: State }): JSX.Element {
  return (
    <svg class={`mark ${lookOf(state)}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={SHAPES[LOOKS[state]]} />
    </svg>
  );
}

export function Badge({ state, children }: { state: State; children: string }): JSX.Element {
  return (
    <span class={`badge ${lookOf(state)}`}>
      <Mark state={state} />
      {children}
    </span>
  );
}

/** What a person or an agent wrote. It is never read as markup. */
export function Words({ children }: { children: string }): JSX.Element {
  return <p class="words">{printable(children).trim()}</p>;
}

export function Issues({ issues }: { issues: Issue[] }): JSX.Element {
  return (
    <ul class="issues">
      {issues.map(({ id, message, path, line, task }) => (
        <li key={id}>
          <Words>{message}</Words>
          <span class="meta">{oneLine([path && pathAndLine(path, line), task, id].filter(Boolean).join(" · "))}</span>
        </li>
      ))}
    </ul>
  );
}

export function Part({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="part">
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Checks({ checks }: { checks: (CheckOutcome & { task?: string })[] }): JSX.Element | null {
  if (checks.length === 0) return null;
  return (
    <Part title={say("heading.checks")}>
      {checks.map(({ command, exit, ms, task }, index) => (
        <p key={index} class="facts">
          <Mark state={exit === 0 ? "pass" : "rework"} />
          <code class="words">{oneLine(command)}</code>
          <span class="meta">
            {[task && shortId(task), say("ui.exit", { exit }), ...usageFigures({ ms })].filter(Boolean).join(" · ")}
          </span>
        </p>
      ))}
    </Part>
  );
}

export function Problem({ failure }: { failure?: Failure }): JSX.Element | null {
  if (!failure) return null;
  return (
    <div class="notice is-bad" role="alert">
      <Words>{[failure.summary, failure.detail, failure.action].filter(Boolean).join("\n")}</Words>
    </div>
  );
}

export function Loaded<Value>(props: {
  reading: Reading<Value>;
  children(value: Value): ComponentChildren;
}): ComponentChildren {
  const { value, failure } = props.reading;
  if (failure) return <Problem failure={failure} />;
  return value === undefined ? <p class="blank late">{say("ui.loading")}</p> : props.children(value);
}

/** Draws again this often. */
export function useClock(everyMs?: number): void {
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = everyMs ? setInterval(() => setNow(Date.now()), everyMs) : undefined;
    return () => clearInterval(timer);
  }, [everyMs]);
}

/** Copies text, and says for a moment how that went. */
export function useCopy(): { notice?: string; copy(text: string): void } {
  const [notice, setNotice] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setNotice(undefined), COPIED_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  const copy = async (text: string): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setNotice(say("ui.copied"));
    } catch {
      setNotice(say("ui.copyFailed"));
    }
  };
  return { notice, copy };
}

export function Command({ children }: { children: string }): JSX.Element {
  const { notice, copy } = useCopy();
  return (
    <span class="command">
      <code>{children}</code>
      <button type="button" class="quiet" aria-live="polite" onClick={() => copy(children)}>
        {notice ?? say("ui.copy")}
      </button>
    </span>
  );
}

/** A task's id without the prefix that most share. */
export const shortId = (id: string): string => id.replace(/^TASK-(?=.)/, "");

/** Long ids often differ only at their end, so that is kept and the middle gives way. */
export function TaskName({ id }: { id: string }): JSX.Element {
  const name = shortId(id);
  return (
    <b class="task-name">
      <span class="clip">{name.slice(0, -KEPT_END)}</span>
      <span>{name.slice(-KEPT_END)}</span>
    </b>
  );
}

/** A person's name without their address. */
export const nameOf = (by: string): string => oneLine(by.replace(/ <.*>$/, ""));

/** A command, whole and on one line, so that no part of it can hide. */
export const exactly = (command: string): string =>
  oneLine(command) === command ? command : printable(JSON.stringify(command));

/** A command or a path that the person is asked to allow. */
export function Literal({ text }: { text: string }): JSX.Element {
  return <code class="words literal">{exactly(text)}</code>;
}

export function clockTime(time: string | number): string {
  return new Date(time).toLocaleTimeString(document.documentElement.lang, { timeStyle: "medium" });
}

export function dateAndTime(time: string): string {
  return new Date(time).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
}
