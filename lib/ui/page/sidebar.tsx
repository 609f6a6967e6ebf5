import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunSummary } from "../../commands/show/board.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Update } from "../feed.ts";
import { isUnderWay } from "./goal.tsx";
import { linkTo, NEW_GOAL, ROLES } from "./navigation.ts";
import { needsPerson } from "./notifications.ts";
import { dateAndTime, Mark, useClock } from "./parts.tsx";
import { say } from "./say.ts";

const ENDED_AT_FIRST = 8;
const MINUTE_MS = 60_000;
const AGE_UNITS = [
  ["day", 1440],
  ["hour", 60],
  ["minute", 1],
] as const;
const GROUPS = ["person", "active", "ended"] as const;

interface SidebarProps {
  project: string;
  update?: Update;
  current?: string;
  isLost: boolean;
  askToNotify?(): void;
}

function groupOf(summary: RunSummary): (typeof GROUPS)[number] {
  return needsPerson(summary) ? "person" : summary.state === "active" ? "active" : "ended";
}

function timeAgo(time: string): string {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(time)) / MINUTE_MS));
  const [unit, size] = AGE_UNITS.find(([, size]) => minutes >= size) ?? ["second", 1];
  const words = new Intl.RelativeTimeFormat(document.documentElement.lang, { numeric: "auto", style: "narrow" });
  return words.format(-Math.floor(minutes / size), unit);
}

export function Sidebar({ project, update, current, isLost, askToNotify }: SidebarProps): JSX.Element {
  const { runs = [], drafting } = update ?? {};
  useClock(MINUTE_MS);
  const [showsAll, setShowsAll] = useState(false);
  return (
    <header class="sidebar">
      <p class="brand">
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="4" r="3" />
          <circle cx="3.5" cy="12" r="3" />
          <circle cx="12.5" cy="12" r="3" />
        </svg>
        <b>team</b>
        <span class="clip">{project}</span>
      </p>
      <nav aria-label={say("ui.runs")}>
        <a class="entry new" href={linkTo(NEW_GOAL)} aria-current={current === NEW_GOAL ? "page" : undefined}>
          {isUnderWay(drafting) ? (
            <Mark state={drafting?.prompt ? "waiting" : "claimed"} />
          ) : (
            <b aria-hidden="true">+</b>
          )}
          <span class="goal">{isUnderWay(drafting) ? oneLine(drafting?.goal ?? "", 200) : say("goal.title")}</span>
        </a>
        {GROUPS.map((group) => {
          const members = runs.filter((summary) => groupOf(summary) === group);
          const shown = group === "ended" && !showsAll ? members.slice(0, ENDED_AT_FIRST) : members;
          if (members.length === 0) return null;
          return (
            <section key={group}>
              <h2>{say(`ui.group.${group}`)}</h2>
              {shown.map((summary) => (
                <RunLink key={summary.run} summary={summary} isCurrent={summary.run === current} />
              ))}
              {shown.length < members.length && (
                <button type="button" class="quiet" onClick={() => setShowsAll(true)}>
                  {say("ui.showMore", { count: members.length - shown.length })}
                </button>
              )}
            </section>
          );
        })}
      </nav>
      <footer>
        {askToNotify && (
          <button type="button" class="quiet" onClick={askToNotify}>
            {say("notify.ask")}
          </button>
        )}
        <a class="entry" href={linkTo(ROLES)} aria-current={current === ROLES ? "page" : undefined}>
          <b aria-hidden="true">@</b>
          {say("picker.title")}
        </a>
        <span class={`connection ${isLost ? "is-bad" : "is-good"}`} role="status">
          {say(isLost ? "ui.offline" : "ui.live")}
        </span>
      </footer>
    </header>
  );
}

function RunLink({ summary, isCurrent }: { summary: RunSummary; isCurrent: boolean }): JSX.Element {
  const { run, goal, asks, done, total, createdAt } = summary;
  const state = asks && summary.state === "active" ? "waiting" : summary.state;
  const standing = state === "complete" ? say("ui.toLand") : state && say(`run.${state}`);
  return (
    <a class="entry" href={linkTo(run)} aria-current={isCurrent ? "page" : undefined}>
      <Mark state={state ?? "cancelled"} />
      <span>
        <span class="goal">{goal}</span>
        <span class="meta">{standing ? `${standing} · ${done}/${total}` : say("ui.unreadable")}</span>
        <span class="meta" title={createdAt && dateAndTime(createdAt)}>
          {[run.slice(0, "RUN-".length + 6), createdAt && timeAgo(createdAt)].filter(Boolean).join(" · ")}
        </span>
      </span>
    </a>
  );
}
