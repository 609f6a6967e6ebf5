import type { TaskStatus } from "../../commands/show/status.ts";
import type { TaskGraph } from "../../commands/show/task-graph.ts";
import { say } from "../../messages/catalogue.ts";
import { STATE_MARKS } from "../../messages/figures.ts";
import { indent, lines, table } from "../../messages/text-layout.ts";
import { buildGraph, type Graph } from "../../protocol/graph.ts";
import { oneLine } from "../../protocol/text.ts";
import { headline, noteOn } from "./status.ts";

/** More lines than this cannot be followed by eye. Then each task names its needs instead. */
const MOST_LANES = 12;

/** Each lane leads to these tasks. An empty one is free. */
type Lanes = Set<string>[];

/** By which of up, down, left and right it connects. */
const CORNERS: Record<string, string> = {
  udlr: "┼",
  udl: "┤",
  udr: "├",
  ulr: "┴",
  dlr: "┬",
  ul: "┘",
  ur: "└",
  dl: "┐",
  dr: "┌",
};

/** Follows each branch to its end before the next, which keeps few lanes open. */
function depthFirst({ tasks, order, dependents }: Graph): string[] {
  const unmet = new Map(order.map(({ id, needs }) => [id, needs.length]));
  const stack = [...tasks.keys()].filter((id) => unmet.get(id) === 0).reverse();
  const sequence: string[] = [];
  for (let id = stack.pop(); id !== undefined; id = stack.pop()) {
    sequence.push(id);
    for (const later of dependents.get(id)?.toReversed() ?? []) {
      unmet.set(later, (unmet.get(later) ?? 0) - 1);
      if (unmet.get(later) === 0) stack.push(later);
    }
  }
  return sequence;
}

/** A row that joins some lanes, and passes behind the others. */
function junction(above: boolean[], below: boolean[], joined: number[]): string {
  const [first, last] = [Math.min(...joined), Math.max(...joined)];
  return Array.from({ length: Math.max(above.length, below.length) }, (_, lane) => {
    const goesOn = lane >= first && lane < last;
    const sides = `${above[lane] ? "u" : ""}${below[lane] ? "d" : ""}${lane > first ? "l" : ""}${goesOn ? "r" : ""}`;
    const passing = above[lane] ? "│" : goesOn ? "─" : " ";
    return `${joined.includes(lane) ? CORNERS[sides] : passing}${goesOn ? "─" : " "}`;
  }).join("");
}

/** The drawing's rows, each with the task that it shows; nothing if it would be too wide. */
function draw(graph: Graph, markOf: (id: string) => string): [drawing: string, task?: string][] | undefined {
  const lanes: Lanes = [];
  const rows: [string, string?][] = [];
  const inUse = (also?: number): boolean[] => lanes.map((lane, index) => lane.size > 0 || index === also);
  for (const id of depthFirst(graph)) {
    const above = inUse();
    const arriving = lanes.flatMap((lane, index) => (lane.delete(id) ? [index] : []));
    const free = lanes.findIndex((lane) => lane.size === 0);
    const own = arriving.find((index) => lanes[index]?.size === 0) ?? (free < 0 ? lanes.push(new Set()) - 1 : free);
    if (lanes.length > MOST_LANES) return undefined;
    if (arriving.some((index) => index !== own)) rows.push([junction(above, inUse(own), [own, ...arriving])]);
    rows.push([
      inUse()
        .map((isUsed, index) => (index === own ? markOf(id) : isUsed ? "│" : " "))
        .join(" "),
      id,
    ]);

    const later = new Set(graph.dependents.get(id));
    const twin = lanes.findIndex(
      (lane) => lane.size > 0 && lane.size === later.size && [...lane].every((each) => later.has(each)),
    );
    if (twin < 0) lanes[own] = later;
    else rows.push([junction(inUse(own), inUse(), [own, twin])]);
  }
  return rows;
}

export function graphText(status: TaskGraph): string {
  const graph = buildGraph(status.tasks);
  const tasks = new Map(status.tasks.map((task) => [task.id, task]));
  const taskOf = (id: string): TaskStatus => tasks.get(id) as TaskStatus;
  const markOf = (id: string): string => STATE_MARKS[taskOf(id).state];
  const sentBack = new Map<string, string>();
  for (const { from, to, rounds } of status.rework)
    sentBack.set(from, `${sentBack.get(from) ?? ""}↩ ${say("graph.reworkTo", { task: to })} ×${rounds}  `);

  const drawn = draw(graph, markOf);
  const rows = (drawn ?? depthFirst(graph).map((id) => [markOf(id), id] as const)).map(([drawing, id]) => {
    if (!id) return [drawing.trimEnd()];
    const task = taskOf(id);
    const note = drawn || task.needs.length === 0 ? oneLine(noteOn(task), 60) : `← ${task.needs.join(", ")}`;
    return [
      drawing.trimEnd(),
      id,
      say(`task.${task.state}`),
      oneLine(task.role ?? say("status.person")),
      `${sentBack.get(id) ?? ""}${note}`,
    ];
  });
  return lines(headline(status), indent(table(rows)));
}
