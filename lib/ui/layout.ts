import { Graph, layout } from "@dagrejs/dagre";
import { buildGraph } from "../protocol/graph.ts";
import type { TaskStatus } from "../runs/status.ts";
import type { ReworkEdge } from "../runs/task-graph.ts";

/** Past these, crossing edges say nothing, and untangling them costs more than linear time. */
const MOST_CARDS = 60;
const MOST_CROSSED_STAGES = 300;

const CARD = { narrowest: 148, widest: 232, height: 92, gap: 16, stageGap: 52 };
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
export function stagesOf(tasks: readonly Node[]): Map<string, number> {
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
  return isSmall ? asCards(stages, edges, width) : asTiles(stages, edges, width, shown);
}

function asCards(stages: string[][], edges: Edge[], available: number): Layout {
  const share = (count: number, gap: number): number => Math.floor((available + gap) / count - gap);
  const sideways = share(stages.length, CARD.stageGap) >= CARD.narrowest;
  const fitting = sideways
    ? share(stages.length, CARD.stageGap)
    : share(Math.max(...stages.map(({ length }) => length)), CARD.gap);
  const size = { width: Math.min(CARD.widest, Math.max(CARD.narrowest, fitting)), height: CARD.height };
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: sideways ? "LR" : "TB", nodesep: CARD.gap, edgesep: CARD.gap, ranksep: CARD.stageGap });
  // The graph keeps its nodes in a plain object, where an id such as "constructor" is taken.
  const key = (id: string): string => `task ${id}`;
  for (const id of stages.flat()) graph.setNode(key(id), { ...size });
  for (const { from, to, isRework } of edges) graph.setEdge(key(from), key(to), {}, String(isRework));
  layout(graph);

  const centre = (id: string): Point => graph.node(key(id));
  const [along, across] = sideways ? (["x", "y"] as const) : (["y", "x"] as const);
  const reach = (sideways ? size.width : size.height) / 2;
  const shifted = (point: Point, forward: number, aside = 0): Point => ({
    ...point,
    [along]: point[along] + forward,
    [across]: point[across] + aside,
  });
  const lines = edges.map((edge): Line => {
    const { points }: { points: Point[] } = graph.edge(key(edge.from), key(edge.to), String(edge.isRework));
    // Every second point lies in a stage that the edge passes through, clear of its cards.
    const passes = points.slice(1, -1).filter((_point, index) => index % 2 === 1);
    const aside = edge.isRework ? REWORK_OFFSET : 0;
    const route = [
      shifted(centre(edge.from), reach, aside),
      ...passes.flatMap((point) => [shifted(point, -reach), shifted(point, reach)]),
      shifted(centre(edge.to), -reach, aside),
    ];
    return { ...edge, ...curveThrough(route, sideways) };
  });
  const boxes = stages
    .flat()
    .map((id): [string, Box] => [id, { ...size, x: centre(id).x - size.width / 2, y: centre(id).y - size.height / 2 }])
    .sort(([, one], [, other]) => one[along] - other[along] || one[across] - other[across]);
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes: new Map(boxes), lines };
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
