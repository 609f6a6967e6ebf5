import { styleText } from "node:util";
import type { Status, TaskStatus } from "../../commands/show/status.ts";
import type { Usage } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { ageOf, STATE_MARKS, usageFigures } from "../../messages/figures.ts";
import { indent, lines, paragraphs, table } from "../../messages/text-layout.ts";
import { describeAsking } from "../../protocol/asking.ts";
import type { TaskState } from "../../protocol/readiness.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Output } from "../command.ts";

const COLOURS = {
  done: "green",
  claimed: "cyan",
  ready: "blue",
  waiting: "yellow",
  pending: "gray",
  skipped: "gray",
} as const satisfies Record<TaskState, string>;

/** Colours a task's mark and id, also among the lines of a graph. */
export function paintStatus(line: string): string {
  return line.replace(/^( {2}[│ ]*)(([^│ ])[│ ]+\S+)/u, (whole, lead, task, mark) => {
    const state = Object.entries(STATE_MARKS).find(([, each]) => each === mark)?.[0];
    return state ? lead + styleText(COLOURS[state as TaskState], task) : whole;
  });
}

export function headline({ run, state, landed, goal }: Status): string {
  return `${run}  ${say(`run.${landed ? "landed" : state}`)}  ${oneLine(goal, 100)}`;
}

export function noteOn({ wait, stale, by, goal, startedAt = "", isUnattended }: TaskStatus): string {
  if (isUnattended) return say("status.unattended", { age: ageOf(startedAt) });
  if (by) return `${ageOf(startedAt)}, ${say("status.heldBy", { by })}`;
  if (stale?.length) return say("status.stale", { paths: stale.slice(0, 3) });
  return wait && wait.why !== "ended" ? wait.reason : goal;
}

export function taskTable({ tasks }: Status): string {
  const rows = tasks.map((task) => [
    `${STATE_MARKS[task.state]} ${task.id}`,
    say(`task.${task.state}`),
    oneLine(task.role ?? say("status.person")),
    task.attempt > 1 ? `#${task.attempt}` : "",
    oneLine(noteOn(task), 80),
  ]);
  return indent(table(rows));
}

export function describeUsage(usage: Usage): string {
  return say("status.usage", { totals: usageFigures(usage) });
}

/** What the run waits for, and the command that moves it on. */
export function prospect({ question, asking, next, run, tasks, state }: Status): string {
  const gate = state === "waiting" ? tasks.find((task) => task.pins) : undefined;
  return lines(
    question?.summary,
    ...asking.map(describeAsking),
    gate && say("status.gate", { task: gate.id, goal: oneLine(gate.goal), run }),
    next && say("cli.next", { command: next }),
  );
}

export function statusOutput(status: Status, note?: string): Output {
  return {
    json: status,
    text: () =>
      paragraphs(
        note,
        lines(headline(status), taskTable(status)),
        status.usage && describeUsage(status.usage),
        prospect(status),
      ),
    paint: paintStatus,
  };
}
