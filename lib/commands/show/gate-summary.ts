import type { RunOption, Team } from "../../clone/team.ts";
import type { AttemptRecord, CheckOutcome, GateEvent, Issue } from "../../generated/types.ts";
import { textAt } from "../../git/trees.ts";
import { standingRecord } from "../../history/standing-record.ts";
import { openRun } from "../../journal/selection.ts";
import { requireWaitingGate } from "../../protocol/gates.ts";
import { ancestorsOf, taskOf } from "../../protocol/graph.ts";
import { runFilePath } from "../../protocol/paths.ts";
import { resolversOf } from "../../protocol/pins.ts";
import { reworkTargets } from "../../protocol/rework.ts";
import { recordOf } from "../../protocol/state.ts";
import { Past } from "./past.ts";

/** What the tasks before a waiting gate have found, for the person who answers it. */
export interface GateSummary {
  /** The verdicts that stand, those with issues first. */
  reviews: (Pick<AttemptRecord, "task" | "role" | "outcome" | "summary"> & { issues: Issue[] })[];
  /** Those without a task ran on all of the work together, and come first. */
  checks: (CheckOutcome & { task?: string })[];
  risks: { task: string; text: string }[];
  questions: { task: string; text: string }[];
  /** Paths that a task was allowed beyond its plan. */
  granted: { task: string; paths: string[] }[];
  /** The tasks that a rejection can send back, and the one that it does by default. */
  targets: string[];
  reworkTo?: string;
}

export async function gateSummary(team: Team, options: RunOption & { task: string }): Promise<GateSummary> {
  const { objects } = team.repo;
  const snapshot = await openRun(team, options);
  const { run, state } = snapshot;
  const gate = taskOf(run, options.task);
  requireWaitingGate(run, state, gate);
  const upstream = new Set([...ancestorsOf(run, gate.id), ...resolversOf(run)]);
  const records: AttemptRecord[] = [];
  for (const { id, kind } of run.order) {
    const record = upstream.has(id) && kind !== "gate" && (await standingRecord(objects, snapshot, id));
    if (record) records.push(record);
  }
  const opening = await new Past(team, snapshot).opening({ task: gate.id, attempt: recordOf(state, gate.id).attempt });
  const event: Partial<GateEvent> = JSON.parse(
    (await textAt(objects, opening.tree, runFilePath(state.run, "event"))) ?? "{}",
  );
  const said = (key: "risks" | "questions"): GateSummary["risks"] =>
    records.flatMap(({ task, result }) => (result?.[key] ?? []).map((text) => ({ task, text })));
  const targets = reworkTargets(run, state, gate.id);
  return {
    reviews: records
      .filter(({ task }) => taskOf(run, task).kind === "review")
      .map(({ task, role, outcome, summary, issues = [] }) => ({ task, role, outcome, summary, issues }))
      .sort((one, other) => Math.sign(other.issues.length) - Math.sign(one.issues.length)),
    checks: [
      ...(event.checks ?? []),
      ...records.flatMap(({ task, checks = [] }) => checks.map((check) => ({ ...check, task }))),
    ],
    risks: said("risks"),
    questions: said("questions"),
    granted: records.flatMap(({ task, allowed = [] }) => (allowed.length > 0 ? { task, paths: allowed } : [])),
    targets,
    // A task that was skipped has no work to send back.
    reworkTo: targets.find((id) => id === gate.reworkTo),
  };
}
