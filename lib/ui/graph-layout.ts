import type { TaskStatus } from "../commands/show/status.ts";
import type { ReworkEdge } from "../commands/show/task-graph.ts";
import { buildGraph } from "../protocol/graph.ts";
import { order, type Slot } from "./ordering.ts";

/** Past these, crossing edges say nothing, and untangling them costs more than linear time. */
const MOST_CARDS = 60;
const MOST_CROSSED_STAGES = 300;
/** Cards that need more of the width than this give way to tiles too. */
const MOST_OVERFLOW = 1.5;

const CARD = { narrowest: 148, widest: 200, height: 92, gap: 16, stageGap: 52 };
const TILE = { narrowest: 136, height: 30, gap: 6, heading: 30, stageGap: 10 };
/** A rework edge runs beside the edge that it answers. */
const REWORK_OFFSET = 22;

type Node = Pick<TaskStatus, "id" | "needs" | "goal">;

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Line {
  from: string;
  to: string;
  /** An SVG path from the earlier task to the later one. */
  path: string;
  middle: Point;
  isRework: boolean;
}

export interface Layout {
  width: number;
  height: number;
  /** In reading order. */
  boxes: Map<string, Box>;
  lines: Line[];
  /** A large graph is rows of tiles under these headings. */
  stages?: { number: number; y: number; tasks: string[] }[];
}

interface Edge {
  from: string;
  to: string;
  isRework: boolean;
}

/** The longest chain of needs before each task. */
function stagesOf(tasks: readonly Node[]): Map<string, number> {
  const depths = new Map<string, number>();
  for (const { id, needs } of buildGraph(tasks).order)
    depths.set(
      id,
      needs.reduce((most, need) => Math.max(most, (depths.get(need) ?? 0) + 1), 0),
    );
  return depths;
}

/** Places a graph in about `width` pixels. Of a large one, `shown` keeps only some tasks. */
export function layOut(
  tasks: readonly Node[],
  rework: readonly ReworkEdge[],
  width: number,
  shown?: Set<string>,
): Layout {
  const depths = stagesOf(tasks);
  const depth = (id: string): number => depths.get(id) ?? 0;
  const edges: Edge[] = [
    ...tasks.flatMap(({ id, needs }) => needs.map((need) => ({ from: need, to: id, isRework: false }))),
    ...rework.map(({ from, to }) => ({ from: to, to: from, isRework: true })),
  ].filter(({ from, to }) => depths.has(from) && depths.has(to) && from !== to);
  const stages: string[][] = [];
  for (const { id } of tasks) {
    stages[depth(id)] ??= [];
    stages[depth(id)]?.push(id);
  }
  const crossed = edges.reduce((sum, { from, to }) => sum + Math.abs(depth(to) - depth(from)), 0);
  const isSmall = tasks.length <= MOST_CARDS && crossed <= MOST_CROSSED_STAGES;
  const cards = isSmall ? asCards(stages.flat(), edges, width) : undefined;
  return cards && cards.width <= width * MOST_OVERFLOW ? cards : asTiles(stages, edges, width, shown);
}

/** From left to right if that fits, else downwards. Each stage is centred. */
function asCards(tasks: string[], edges: Edge[], available: number): Layout {
  const { stages, routes } = order(tasks, edges);
  const cardsIn = (slots: Slot[]): number => slots.filter(({ task }) => task).length;
  const gapsIn = (slots: Slot[]): number => (slots.length - 1) * CARD.gap;
  const inRow = Math.floor((available + CARD.stageGap) / stages.length - CARD.stageGap);
  const sideways = inRow >= CARD.narrowest;
  const fitting = sideways
    ? inRow
    : Math.min(...stages.map((slots) => Math.floor((available - gapsIn(slots)) / cardsIn(slots))));
  const size = { width: Math.min(CARD.widest, Math.max(CARD.narrowest, fitting)), height: CARD.height };
  const [depth, breadth] = sideways ? [size.width, size.height] : [size.height, size.width];
  const spare = Math.floor((available - stages.length * depth) / Math.max(1, stages.length - 1));
  const stageGap = sideways ? Math.min(2 * CARD.stageGap, spare) : CARD.stageGap;
  const breadthOf = (slots: Slot[]): number => cardsIn(slots) * breadth + gapsIn(slots);
  const broadest = Math.max(...stages.map(breadthOf));
  const pointAt = (along: number, across: number): Point =>
    sideways ? { x: along, y: across } : { x: across, y: along };

  const boxes = new Map<string, Box>();
  const entries = new Map<Slot, [along: number, across: number]>();
  for (const [stage, slots] of stages.entries()) {
    const along = stage * (depth + stageGap);
    let across = Math.round((broadest - breadthOf(slots)) / 2);
    for (const slot of slots) {
      if (slot.task) boxes.set(slot.task, { ...size, ...pointAt(along, across) });
      entries.set(slot, [along, across + (slot.task ? breadth / 2 : 0)]);
      across += (slot.task ? breadth : 0) + CARD.gap;
    }
  }
  const lines = edges.map((edge, index): Line => {
    const passage = (routes[index] ?? []).flatMap((slot) => {
      const [along = 0, across = 0] = entries.get(slot) ?? [];
      const aside = edge.isRework ? (slot.task ? REWORK_OFFSET : CARD.gap / 3) : 0;
      return [pointAt(along, across + aside), pointAt(along + depth, across + aside)];
    });
    return { ...edge, ...curveThrough(passage.slice(1, -1), sideways) };
  });
  const { x: width, y: height } = pointAt(stages.length * (depth + stageGap) - stageGap, broadest);
  return { width, height, boxes, lines };
}

function asTiles(all: string[][], edges: Edge[], width: number, shown?: Set<string>): Layout {
  const columns = Math.max(1, Math.floor((width + TILE.gap) / (TILE.narrowest + TILE.gap)));
  const step = { x: (width + TILE.gap) / columns, y: TILE.height + TILE.gap };
  const boxes = new Map<string, Box>();
  const stages: Layout["stages"] = [];
  let y = 0;
  for (const [depth, tasks] of all.entries()) {
    const visible = tasks.filter((id) => shown?.has(id) ?? true);
    if (visible.length === 0) continue;
    stages.push({ number: depth + 1, y, tasks });
    for (const [index, id] of visible.entries()) {
      const place = { x: (index % columns) * step.x, y: y + TILE.heading + Math.floor(index / columns) * step.y };
      boxes.set(id, { ...place, width: step.x - TILE.gap, height: TILE.height });
    }
    y += TILE.heading + Math.ceil(visible.length / columns) * step.y + TILE.stageGap;
  }
  const lines = edges.flatMap((edge): Line[] => {
    const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
    if (!from || !to) return [];
    const aside = edge.isRework ? REWORK_OFFSET : 0;
    const start = { x: from.x + from.width / 2 + aside, y: from.y + from.height };
    return [{ ...edge, ...curveThrough([start, { x: to.x + to.width / 2 + aside, y: to.y }], false) }];
  });
  return { width, height: Math.max(0, y - TILE.stageGap), boxes, lines, stages };
}

function curveThrough(route: Point[], sideways: boolean): Pick<Line, "path" | "middle"> {
  const text = (x: number, y: number): string => `${Math.round(x)},${Math.round(y)}`;
  const halfway = (index: number): Point => {
    const [before, after] = route.slice(index - 1, index + 1) as [Point, Point];
    return { x: (before.x + after.x) / 2, y: (before.y + after.y) / 2 };
  };
  const steps = route.map(({ x, y }, index) => {
    const before = route[index - 1];
    if (!before) return `M${text(x, y)}`;
    const half = halfway(index);
    const controls = sideways ? [text(half.x, before.y), text(half.x, y)] : [text(before.x, half.y), text(x, half.y)];
    return `C${controls.join(" ")} ${text(x, y)}`;
  });
  return { path: steps.join(""), middle: halfway(route.length / 2) };
}
