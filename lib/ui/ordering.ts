import { Graph, layout } from "@dagrejs/dagre";

/** A task, or a gap that an edge runs through on its way to a later stage. */
export interface Slot {
  task?: string;
}

export interface Ordering {
  stages: Slot[][];
  /** For each edge, the slots from its start to its end. */
  routes: Slot[][];
}

type Ends = { from: string; to: string };

/** Which task goes where so that few edges cross. Dagre's answer depends on where it starts, so it gets two tries. */
export function order(tasks: readonly string[], edges: readonly Ends[]): Ordering {
  const [one, other] = [orderFrom(tasks, edges, "forward"), orderFrom(tasks, edges, "backward")];
  return crossingsOf(other) < crossingsOf(one) ? other : one;
}

function orderFrom(tasks: readonly string[], edges: readonly Ends[], direction: "forward" | "backward"): Ordering {
  const graph = new Graph().setGraph({});
  // The graph keeps its nodes in a plain object, where an id such as "constructor" is taken.
  const key = (id: string): string => `task ${id}`;
  const ends = ({ from, to }: Ends): [string, string] => (direction === "forward" ? [key(from), key(to)] : [key(to), key(from)]);
  for (const id of tasks) graph.setNode(key(id), { width: 1, height: 1 });
  for (const edge of edges) graph.setEdge(...ends(edge), {});
  layout(graph);

  const rows = new Map<number, Map<number, Slot>>();
  const slotAt = ({ x, y }: { x: number; y: number }, task?: string): Slot => {
    const row = rows.get(y) ?? new Map<number, Slot>();
    const slot = row.get(x) ?? { task };
    rows.set(y, row.set(x, slot));
    return slot;
  };
  const slots = new Map(tasks.map((id) => [id, slotAt(graph.node(key(id)), id)]));
  const routes = edges.map((edge) => {
    const points: { x: number; y: number }[] = graph.edge(...ends(edge)).points.slice(1, -1);
    // Dagre puts a point between any two stages too.
    const gaps = points.filter((_point, index) => index % 2 === 1).map((point) => slotAt(point));
    return [slots.get(edge.from), ...(direction === "forward" ? gaps : gaps.reverse()), slots.get(edge.to)] as Slot[];
  });
  const ascending = <Value>(map: Map<number, Value>): Value[] => [...map].sort(([one], [other]) => one - other).map(([, value]) => value);
  const stages = ascending(rows).map(ascending);
  return { stages: direction === "forward" ? stages : stages.reverse(), routes };
}

function crossingsOf({ stages, routes }: Ordering): number {
  const places = new Map(stages.flatMap((slots, stage) => slots.map((slot, index) => [slot, { stage, index }])));
  const steps = routes.flatMap((route) =>
    route.slice(1).map((slot, index) => {
      const [from, to] = [places.get(route[index] as Slot), places.get(slot)];
      return { stage: from?.stage, from: from?.index ?? 0, to: to?.index ?? 0 };
    }),
  );
  return steps.reduce(
    (sum, one) => sum + steps.filter((other) => one.stage === other.stage && one.from < other.from && one.to > other.to).length,
    0,
  );
}
