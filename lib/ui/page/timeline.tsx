import type { JSX } from "preact";
import type { AttemptSpan, RunView } from "../../commands/show/board.ts";
import { timeSpan, usageFigures } from "../../messages/figures.ts";
import { oneLine } from "../../protocol/text.ts";
import { linkTo, moveByArrows } from "./navigation.ts";
import { lookOf, Mark, type State, shortId, useClock } from "./parts.tsx";
import { say } from "./say.ts";
import { timeScale } from "./time-scale.ts";

const TICKS = [0, 0.25, 0.5, 0.75, 1];
/** A role with more attempts at once than this gets thin bars. */
const MOST_TALL_LANES = 5;

interface Bar extends AttemptSpan {
  from: number;
  to: number;
  isUnattended: boolean;
}

export function stateOfAttempt({ outcome, role }: AttemptSpan, isUnattended = false): { state: State; label: string } {
  if (outcome === "stopped") return { state: "stopped", label: say("progress.stopped") };
  if (outcome) return { state: outcome, label: say(`outcome.${outcome}`) };
  if (isUnattended) return { state: "stopped", label: say("ui.unattended") };
  return role ? { state: "claimed", label: say("ui.running") } : { state: "waiting", label: say("task.waiting") };
}

/** Each bar's row, such that none overlap. */
function lanesOf(bars: Bar[]): number[] {
  const ends: number[] = [];
  return bars.map(({ from, to }) => {
    const free = ends.findIndex((end) => end <= from);
    const lane = free < 0 ? ends.length : free;
    ends[lane] = to;
    return lane;
  });
}

/** With seconds or the weekday only where the times need them to be told apart. */
function clockLabels(times: number[]): string[] {
  const isClose = times.some((time, index) => time - (times[index - 1] ?? 0) < 120_000);
  const spansDays = new Set(times.map((time) => new Date(time).toDateString())).size > 1;
  const { format } = new Intl.DateTimeFormat(document.documentElement.lang, {
    weekday: spansDays ? "short" : undefined,
    hourCycle: "h23",
    hour: "2-digit",
    minute: "2-digit",
    second: isClose ? "2-digit" : undefined,
  });
  return times.map((time) => format(time));
}

export function Timeline({ view: { run, attempts, tasks } }: { view: RunView }): JSX.Element {
  const unattended = new Set(tasks.flatMap(({ id, isUnattended }) => (isUnattended ? id : [])));
  useClock(attempts.some(({ task, endedAt }) => !endedAt && !unattended.has(task)) ? 1000 : undefined);
  const bars = attempts
    .map((span): Bar => {
      const from = Date.parse(span.startedAt);
      // Nothing tells when an agent that nobody attends has stopped, so its bar claims no time.
      const isUnattended = !span.endedAt && unattended.has(span.task);
      const end = span.endedAt ? Date.parse(span.endedAt) : isUnattended ? from : Date.now();
      // The clocks of two machines may disagree.
      return { ...span, from, to: Math.max(from, end), isUnattended };
    })
    .sort((one, other) => one.from - other.from);
  return (
    <section aria-label={say("heading.timeline")}>
      <header class="title">
        <h2>{say("heading.timeline")}</h2>
      </header>
      <div class="panel">
        {bars.length > 0 ? <Chart run={run} bars={bars} /> : <p class="blank">{say("ui.noAttempts")}</p>}
      </div>
    </section>
  );
}

function Chart({ run, bars }: { run: string; bars: Bar[] }): JSX.Element {
  const [start, end] = [bars[0]?.from ?? 0, bars.reduce((latest, { to }) => Math.max(latest, to), 0)];
  const busy = bars.flatMap(({ role, from, to }): [number, number][] => (role ? [[from, to]] : []));
  const scale = timeScale(busy, [start, end]);
  const across = (from: number, to: number): string =>
    `left:${(scale.place(from) * 100).toFixed(2)}%;width:${((scale.place(to) - scale.place(from)) * 100).toFixed(2)}%`;
  const roles = [...new Set(bars.map(({ role }) => role))];
  return (
    <nav class="timeline" aria-label={say("heading.timeline")} onKeyDown={moveByArrows}>
      {roles.map((role) => {
        const own = bars.filter((bar) => bar.role === role);
        const lanes = lanesOf(own);
        const count = Math.max(...lanes) + 1;
        const costs = own.flatMap(({ usage }) => usage?.costUsd ?? []);
        const totals = usageFigures({
          ms: own.reduce((sum, { from, to }) => sum + to - from, 0),
          costUsd: costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : undefined,
        });
        return (
          <div key={role ?? ""} class="row">
            <p>
              <b class="clip">{oneLine(role ?? say("status.person"))}</b>
              <span class="meta">{totals.join(" · ")}</span>
            </p>
            <div class={`track${count > MOST_TALL_LANES ? " thin" : ""}`} style={`--lanes:${count}`}>
              {scale.cuts.map(([from, to]) => (
                <span
                  key={from}
                  class="cut"
                  style={across(from, to)}
                  title={say("ui.idle", { time: timeSpan(to - from) })}
                />
              ))}
              {own.map((bar, index) => {
                const { task, attempt, from, to, usage } = bar;
                const { state, label } = stateOfAttempt(bar, bar.isUnattended);
                const figures = [label, ...usageFigures({ ...usage, ms: to - from })];
                const title = `${task} · ${say("ui.attempt", { attempt })}\n${figures.join(" · ")}`;
                return (
                  <a
                    key={`${task} ${attempt}`}
                    class={`bar ${lookOf(state)}`}
                    style={`${across(from, to)};--lane:${lanes[index]}`}
                    href={linkTo(run, task, attempt)}
                    title={title}
                    aria-label={title}
                    tabIndex={bar === bars[0] ? 0 : -1}
                  >
                    {(scale.place(to) - scale.place(from)) * 100 > 1 && (
                      <span>
                        <Mark state={state} />
                        <span class="clip">
                          {shortId(task)}
                          {attempt > 1 && ` #${attempt}`}
                        </span>
                      </span>
                    )}
                  </a>
                );
              })}
            </div>
          </div>
        );
      })}
      <div class="row axis meta" aria-hidden="true">
        <p />
        <div>
          {clockLabels(TICKS.map(scale.timeAt)).map((label, index) => (
            <span key={TICKS[index]}>{label}</span>
          ))}
        </div>
      </div>
    </nav>
  );
}
