import { Graph, layout } from "@dagrejs/dagre";

/** A task, or a gap that an edge runs through on its way to a later stage. */
export interface Slot {
  task?: string;
  before: Set<Slot>;
  after: Set<Slot>;
}

export interface Ordering {
  stages: Slot[][];
  /** For each edge, the slots from its start to its end. */
  routes: Slot[][];
}

/** Which task goes where, so that edges are short and few cross. */
export function order(tasks: readonly string[], edges: readonly { from: string; to: string }[]): Ordering {
  const graph = new Graph().setGraph({});
  // Dagre names its own nodes with a leading underscore, and keeps some in plain objects.
  const key = (id: string): string => `task ${id}`;
  for (const id of tasks) graph.setNode(key(id), { width: 1, height: 1 });
  for (const { from, to } of edges) graph.setEdge(key(from), key(to), {});
  layout(graph);

  const rows = new Map<number, Map<number, Slot>>();
  const slotAt = ({ x, y }: { x: number; y: number }, task?: string): Slot => {
    const row = rows.get(y) ?? new Map<number, Slot>();
    const slot = row.get(x) ?? { task, before: new Set(), after: new Set() };
    rows.set(y, row.set(x, slot));
    return slot;
  };
  const slots = new Map(tasks.map((id) => [id, slotAt(graph.node(key(id)), id)]));
  const routes = edges.map(({ from, to }) => {
    const points: { x: number; y: number }[] = graph.edge(key(from), key(to)).points.slice(1, -1);
    // Dagre puts a point between any two stages too.
    const gaps = points.filter((_point, index) => index % 2 === 1).map((point) => slotAt(point));
    const route = [slots.get(from), ...gaps, slots.get(to)] as Slot[];
    // A rework edge may run against the needs.
    const isBackward = graph.node(key(from)).y > graph.node(key(to)).y;
    (isBackward ? route.toReversed() : route).reduce((earlier, later) => {
      earlier.after.add(later);
      later.before.add(earlier);
      return later;
    });
    return route;
  });
  const stages = ascending(rows).map(ascending);
  swapNeighbours(stages);
  return { stages, routes };
}

function ascending<Value>(map: Map<number, Value>): Value[] {
  return [...map].sort(([one], [other]) => one - other).map(([, value]) => value);
}

/** Dagre leaves some crossings that one swap undoes. Each swap removes at least one, so this ends. */
function swapNeighbours(stages: Slot[][]): void {
  const places = new Map(stages.flatMap((slots) => slots.map((slot, index) => [slot, index])));
  const place = (slot: Slot): number => places.get(slot) ?? 0;
  const gain = (left: Set<Slot>, right: Set<Slot>): number =>
    [...left]
      .flatMap((one) => Array.from(right, (other) => Math.sign(place(one) - place(other))))
      .reduce((sum, each) => sum + each, 0);
  for (let hasSwapped = true; hasSwapped; ) {
    hasSwapped = false;
    for (const slots of stages) {
      for (let index = 0; index + 1 < slots.length; index++) {
        const [left, right] = slots.slice(index, index + 2) as [Slot, Slot];
        if (gain(left.before, right.before) + gain(left.after, right.after) <= 0) continue;
        slots.splice(index, 2, right, left);
        places.set(right, index).set(left, index + 1);
        hasSwapped = true;
      }
    }
  }
}
