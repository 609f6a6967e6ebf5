import type { Run, Task } from "../../protocol/graph.ts";

const known = new WeakMap<Run, Map<string, number>>();

/** For each task, the number of agents that must work one after another from it to the end. */
function chainLengths(run: Run): Map<string, number> {
  let lengths = known.get(run);
  if (lengths) return lengths;
  lengths = new Map();
  for (const { id, kind } of run.order.toReversed()) {
    let longest = 0;
    for (const next of run.dependents.get(id) ?? []) longest = Math.max(longest, lengths.get(next) ?? 0);
    lengths.set(id, longest + (kind === "gate" ? 0 : 1));
  }
  known.set(run, lengths);
  return lengths;
}

/** The run cannot end before its longest chain does, so that starts first. Equals keep the plan's order. */
export function longestChainFirst(run: Run, tasks: readonly Task[]): Task[] {
  const lengths = chainLengths(run);
  return tasks.toSorted((one, other) => (lengths.get(other.id) ?? 0) - (lengths.get(one.id) ?? 0));
}
