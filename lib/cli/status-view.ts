import { styleText } from "node:util";
import type { Usage } from "../generated/types.ts";
import { say } from "../messages/catalogue.ts";
import type { TaskState } from "../protocol/readiness.ts";
import { oneLine } from "../protocol/text.ts";
import type { Status, TaskStatus } from "../runs/status.ts";
import type { Output } from "./command.ts";
import { duration, indent, lines, paragraphs, table } from "./layout.ts";

const MARKS = {
  done: ["✓", "green"],
  claimed: ["●", "cyan"],
  ready: ["○", "blue"],
  waiting: ["?", "yellow"],
  pending: ["·", "gray"],
  skipped: ["–", "gray"],
} as const satisfies Record<TaskState, unknown>;

export function paintStatus(line: string): string {
  const colour = Object.values(MARKS).find(([mark]) => line.startsWith(`  ${mark} `))?.[1];
  return colour ? line.replace(/^ {2}. \S+/u, (start) => styleText(colour, start)) : line;
}

export function headline({ run, state, landed, goal }: Status): string {
  return `${run}  ${say(`run.${landed ? "landed" : state}`)}  ${oneLine(goal, 100)}`;
}

function noteOn({ wait, stale, by, goal }: TaskStatus): string {
  if (stale?.length) return say("status.stale", { paths: stale.slice(0, 3) });
  return wait && wait.why !== "ended" ? wait.reason : by ? say("status.heldBy", { by }) : goal;
}

export function taskTable({ tasks }: Status): string {
  const rows = tasks.map((task) => [
    `${MARKS[task.state][0]} ${task.id}`,
    say(`task.${task.state}`),
    oneLine(task.role ?? say("status.person")),
    task.attempt > 1 ? `#${task.attempt}` : "",
    oneLine(noteOn(task), 80),
  ]);
  return indent(table(rows));
}

export function describeUsage({ ms, inputTokens, outputTokens, costUsd }: Usage): string {
  const tokens = inputTokens !== undefined && say("status.tokens", { input: inputTokens, output: outputTokens ?? 0 });
  return say("status.usage", {
    totals: [ms !== undefined && duration(ms), tokens, costUsd !== undefined && `$${costUsd.toFixed(2)}`].filter(
      (part) => part !== false,
    ),
  });
}

/** What the run waits for, and the command that moves it on. */
export function prospect({ question, next, run, tasks, state }: Status): string {
  const gate = state === "waiting" ? tasks.find((task) => task.pins) : undefined;
  return lines(
    question?.summary,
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
