import type { RunOption, Team } from "../../clone/team.ts";
import type { AttemptRecord } from "../../generated/types.ts";
import { readRecords } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import type { Run } from "../../protocol/graph.ts";
import { type Status, statusOf } from "./status.ts";

/** From a review or gate back to a task that it has asked for changes. */
export interface ReworkEdge {
  from: string;
  to: string;
  /** How often. */
  rounds: number;
}

export interface TaskGraph extends Status {
  rework: ReworkEdge[];
}

export async function graph(team: Team, options: RunOption = {}): Promise<TaskGraph> {
  const snapshot = await openRun(team, options);
  const records = await readRecords(team.repo.objects, snapshot);
  return { ...(await statusOf(team, snapshot)), rework: reworkEdges(snapshot.run, records) };
}

export function reworkEdges(run: Run, records: readonly AttemptRecord[]): ReworkEdge[] {
  const edges = new Map<string, ReworkEdge>();
  const count = (from: string, to: string | undefined): void => {
    const key = `${from} ${to}`;
    if (to && run.tasks.has(to)) edges.set(key, { from, to, rounds: 1 + (edges.get(key)?.rounds ?? 0) });
  };
  for (const { task, outcome, issues = [] } of records) {
    if (outcome !== "rework" && outcome !== "rejected") continue;
    for (const target of new Set(issues.map((issue) => issue.task))) count(task, target);
  }
  return [...edges.values()];
}
