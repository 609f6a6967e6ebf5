import type { Activity, AttemptEnd } from "../../agents/dispatch/activity.ts";
import type { Team } from "../../clone/team.ts";
import { say } from "../../messages/catalogue.ts";
import { timeSpan } from "../../messages/figures.ts";
import { widthOf } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { isTerminal, print, STDERR, write } from "../terminal.ts";

const REDRAW_MS = 200;

interface Row {
  label: string;
  startedAt: number;
  doing: string;
}

function describeEnd(end: AttemptEnd): string {
  if (end.kind !== "finished") return `${say(`progress.${end.kind}`)}: ${oneLine(end.reason, 160)}`;
  const { outcome, files, reworked } = end.finished;
  return [
    say(`outcome.${outcome}`),
    files.length > 0 && say("progress.files", { count: files.length }),
    reworked.length > 0 && say("progress.reworked", { tasks: reworked }),
  ]
    .filter(Boolean)
    .join(", ");
}

export interface Progress {
  onActivity(activity: Activity): void;
  onNotice(text: string): void;
  /** For an agent that is not on a task. */
  begin(label: string, host: string): void;
  update(label: string, output: string): void;
  end(label: string): void;
  /** Leaves the terminal to something else meanwhile. */
  aside<Value>(work: () => Promise<Value>): Promise<Value>;
  /** This team, with its warnings printed where the live rows are not drawn over them. */
  above(team: Team): Team;
  close(): void;
}

/** A line for each start and end, on standard error. A terminal also gets a live row for each agent. */
export function showProgress(): Progress {
  const isLive = isTerminal(STDERR) && process.env.TERM !== "dumb";
  const rows = new Map<string, Row>();
  let drawn = 0;
  let isAside = false;

  function redraw(line?: string): void {
    if (drawn > 0) write(STDERR, `\x1b[${drawn}A\x1b[J`);
    if (line) print(STDERR, line);
    const shown = isLive && !isAside ? [...rows.values()].slice(0, (process.stderr.rows || 24) - 2) : [];
    for (const { label, startedAt, doing } of shown) {
      let text = oneLine(`● ${label} ${timeSpan(Date.now() - startedAt)} ${doing}`, 400);
      // A row that wrapped would not be erased.
      while (widthOf(text) >= (process.stderr.columns || 80)) text = text.slice(0, -1);
      print(STDERR, text);
    }
    drawn = shown.length;
  }

  function begin(label: string, host: string): void {
    rows.set(label, { label, startedAt: Date.now(), doing: "" });
    redraw(isLive ? undefined : `${label}: ${say("progress.started", { host })}`);
  }

  function update(label: string, output: string): void {
    const row = rows.get(label);
    if (row) row.doing = output.trim().split("\n").at(-1) || row.doing;
  }

  function aside<Value>(work: () => Promise<Value>): Promise<Value> {
    isAside = true;
    redraw();
    return work().finally(() => {
      isAside = false;
    });
  }

  const timer = isLive ? setInterval(redraw, REDRAW_MS) : undefined;
  return {
    begin,
    update,
    end: (label) => void rows.delete(label),
    onNotice: redraw,
    onActivity(activity) {
      const label = `${activity.task} #${activity.attempt}`;
      const row = rows.get(label);
      if (activity.type === "started") begin(label, activity.host);
      else if (activity.type === "denied") redraw(`${label}: ${say("hosts.denied", activity)}`);
      else if (activity.type === "ended") {
        rows.delete(label);
        redraw(`${label}: ${describeEnd(activity.end)}${row ? ` (${timeSpan(Date.now() - row.startedAt)})` : ""}`);
      } else update(label, activity.type === "output" ? activity.text : say("progress.finishing"));
    },
    aside,
    above: (team) => ({ ...team, warn: (problem) => void aside(async () => team.warn?.(problem)) }),
    close() {
      clearInterval(timer);
      rows.clear();
      redraw();
    },
  };
}
