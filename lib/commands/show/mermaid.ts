import { say } from "../../messages/catalogue.ts";
import { STATE_MARKS } from "../../messages/figures.ts";
import type { TaskState } from "../../protocol/readiness.ts";
import { oneLine } from "../../protocol/text.ts";
import type { TaskGraph } from "./task-graph.ts";

/** Fill and outline. Text on them is dark in any theme. */
export const STATE_COLOURS: Record<TaskState, [fill: string, stroke: string]> = {
  done: ["#eaf6ee", "#1a7f4b"],
  claimed: ["#e9f0fe", "#2456d6"],
  ready: ["#ffffff", "#2456d6"],
  waiting: ["#fff4dc", "#a15c00"],
  pending: ["#ffffff", "#8b909a"],
  skipped: ["#f1f2f4", "#8b909a"],
};

const SHAPES = { work: ["[", "]"], review: ["([", "])"], gate: ["{{", "}}"] } as const;

/** Mermaid reads HTML, Markdown, maths and directives inside a label, so signs go as entity codes. */
function label(text: string): string {
  return oneLine(text, 60).replace(/[!-+/:->@[-`{-~]/g, (sign) => `#${sign.charCodeAt(0)};`);
}

/** Nodes are numbered, since a task's id may be one of Mermaid's keywords. */
export function mermaidOf({ tasks, rework }: TaskGraph): string {
  const names = new Map(tasks.map(({ id }, index) => [id, `t${index}`]));
  const statements = [
    ...tasks.map(({ id, kind, state, role = say("status.person"), goal }) => {
      const rows = [`${STATE_MARKS[state]} ${id}`, goal, `${role} · ${say(`task.${state}`)}`];
      return `${names.get(id)}${SHAPES[kind][0]}"${rows.map(label).join("<br>")}"${SHAPES[kind][1]}:::${state}`;
    }),
    ...tasks.flatMap(({ id, needs }) => needs.map((need) => `${names.get(need)} --> ${names.get(id)}`)),
    ...rework.map(
      ({ from, to, rounds }) => `${names.get(from)} -.->|"${say("outcome.rework")} ×${rounds}"| ${names.get(to)}`,
    ),
    ...Array.from(new Set(tasks.map(({ state }) => state)), (state) => {
      const [fill, stroke] = STATE_COLOURS[state];
      return `classDef ${state} fill:${fill},stroke:${stroke},color:#1b1d22`;
    }),
  ];
  return `flowchart TD\n${statements.map((statement) => `  ${statement}\n`).join("")}`;
}
