import { observeRuns } from "../../clone/observer.ts";
import type { RunOption, Team } from "../../clone/team.ts";
import { type Status, statusOf, type TaskStatus } from "../../commands/show/status.ts";
import { loadRun } from "../../history/snapshot.ts";
import { poll } from "../../journal/remote/follow.ts";
import { selectRun } from "../../journal/selection.ts";
import { say } from "../../messages/catalogue.ts";
import { URGENCY } from "../../messages/figures.ts";
import { lines, paragraphs, widthOf } from "../../messages/text-layout.ts";
import { EXIT, type Output } from "../command.ts";
import { isTerminal, print, STDOUT, write } from "../terminal.ts";
import { headline, paintStatus, prospect, statusOutput, taskTable } from "./status.ts";

const [ENTER_SCREEN, LEAVE_SCREEN, CLEAR] = ["\x1b[?1049h", "\x1b[?1049l", "\x1b[H\x1b[J"];

function clipped(line: string, columns: number): string {
  let end = columns;
  while (widthOf(line.slice(0, end)) > columns) end--;
  return line.slice(0, end);
}

function screenOf(now: Status): string {
  const [columns, rows] = [process.stdout.columns || 80, process.stdout.rows || 24];
  const footer = lines(prospect(now), say("watch.footer"));
  const footerRows = footer.split("\n").reduce((sum, line) => sum + Math.max(1, Math.ceil(widthOf(line) / columns)), 0);
  const room = Math.max(1, rows - footerRows - 4);
  const hidden = now.tasks.length - room;
  const byUrgency = (one: TaskStatus, other: TaskStatus): number =>
    URGENCY.indexOf(one.state) - URGENCY.indexOf(other.state);
  const tasks = hidden > 0 ? now.tasks.toSorted(byUrgency).slice(0, room) : now.tasks;
  const top = lines(
    headline(now),
    taskTable({ ...now, tasks }),
    hidden > 0 && `  ${say("report.more", { count: hidden })}`,
  );
  return paragraphs(
    top.replace(/.+/g, (line) => clipped(line, columns)),
    footer,
  );
}

/** For a log: only what differs from the last look. */
function changesOf(now: Status, before: Status): string {
  const standing = ({ id, state, attempt, isUnattended }: TaskStatus): string =>
    [id, state, attempt, isUnattended].join();
  const known = new Set(before.tasks.map(standing));
  return lines(
    taskTable({ ...now, tasks: now.tasks.filter((task) => !known.has(standing(task))) }),
    now.state !== before.state && headline(now),
    prospect(now) !== prospect(before) && prospect(now),
  );
}

/** Follows a run until it ends: redrawn on a terminal, else a line for each change. */
export async function watchStatus(team: Team, options: RunOption): Promise<Output> {
  const run = await selectRun(team, options);
  const isScreen = isTerminal(STDOUT) && process.env.TERM !== "dumb";
  let last = await statusOf(team, await loadRun(team, run));
  const hasEnded = (): boolean => last.state === "complete" || last.state === "cancelled";
  if (hasEnded()) return { ...statusOutput(last), exit: last.state === "complete" ? EXIT.done : EXIT.failed };

  let drawn = "";
  const redraw = (): void => {
    drawn = screenOf(last);
    write(STDOUT, CLEAR);
    print(STDOUT, drawn, paintStatus);
  };
  let end: (failure?: unknown) => void = () => {};
  const ended = new Promise((resolve) => {
    end = resolve;
  });
  const look = async (): Promise<void> => {
    const before = last;
    const known = await loadRun(team, run);
    // Not awaited: a remote that is away must not hold up the screen.
    poll(team, known).catch(end);
    last = await statusOf(team, known);
    if (isScreen && screenOf(last) !== drawn) redraw();
    else if (!isScreen) print(STDOUT, changesOf(last, before));
    if (hasEnded() || team.signal?.aborted) end();
  };
  if (isScreen) {
    write(STDOUT, ENTER_SCREEN);
    process.stdout.on("resize", redraw);
    redraw();
  } else print(STDOUT, statusOutput(last).text());
  const observer = await observeRuns(team.repo, () => look().catch(end));
  team.signal?.addEventListener("abort", observer.refresh);
  observer.refresh();
  const failure = await ended;
  await observer.stop();
  if (isScreen) write(STDOUT, LEAVE_SCREEN);
  if (failure) throw failure;
  const exit = !hasEnded() ? EXIT.interrupted : last.state === "complete" ? EXIT.done : EXIT.failed;
  return { ...statusOutput(last), ...(!isScreen && { text: () => "" }), exit };
}
