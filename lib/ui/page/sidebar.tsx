import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunSummary } from "../../commands/show/board.ts";
import { say } from "../../messages/catalogue.ts";
import { linkTo, ROLES } from "./navigation.ts";
import { Mark } from "./parts.tsx";

const ENDED_AT_FIRST = 8;
const GROUPS = ["person", "active", "ended"] as const;

interface SidebarProps {
  project: string;
  runs: RunSummary[];
  current?: string;
  isLost: boolean;
}

function groupOf({ asks, state }: RunSummary): (typeof GROUPS)[number] {
  return asks || state === "complete" ? "person" : state === "active" ? "active" : "ended";
}

export function Sidebar({ project, runs, current, isLost }: SidebarProps): JSX.Element {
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
  const { run, goal, asks, done, total } = summary;
  const state = asks && summary.state === "active" ? "waiting" : summary.state;
  const standing = state === "complete" ? say("ui.toLand") : state && say(`run.${state}`);
  return (
    <a class="entry" href={linkTo(run)} aria-current={isCurrent ? "page" : undefined}>
      <Mark state={state ?? "cancelled"} />
      <span>
        <span class="goal">{goal}</span>
        <span class="meta">{standing ? `${standing} · ${done}/${total}` : say("ui.unreadable")}</span>
      </span>
    </a>
  );
}
