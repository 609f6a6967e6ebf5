import { isDeepStrictEqual } from "node:util";
import { schema as planSchema } from "../generated/plan.js";
import { schema as recordSchema } from "../generated/record.js";
import { schema as headerSchema } from "../generated/run.js";
import { schema as stateSchema } from "../generated/state.js";
import type { AttemptRecord, Outcome, Pin } from "../generated/types.ts";
import { pinsAt } from "../git/changes.ts";
import { treeOf } from "../git/commits.ts";
import type { ObjectReader } from "../git/objects.ts";
import { filesUnder } from "../git/trees.ts";
import type { Snapshot } from "../history/snapshot.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { checkProblems } from "../protocol/attempts.ts";
import { configurationProblems } from "../protocol/configuration.ts";
import { compileRun, type Task } from "../protocol/graph.ts";
import { resultPath, runFilePath, runFolder } from "../protocol/paths.ts";
import { pinsFor, sameVersion } from "../protocol/pins.ts";
import { planProblems } from "../protocol/plan-checks.ts";
import { progressOf } from "../protocol/progress.ts";
import { isProtocolPath, patternProblem, reviewDocuments } from "../protocol/scope.ts";
import { indexState } from "../protocol/state.ts";
import { requireLastStep } from "../protocol/step-checks.ts";
import { folded } from "../protocol/text.ts";
import { storedAt } from "./history.ts";
import { projectProblems } from "./project-identity.ts";
import { refuse, type Site, underRules, violation } from "./violation.ts";

const STANDING: Record<Task["kind"], AttemptRecord["outcome"]> = { work: "done", review: "pass", gate: "approved" };

/** All that can be checked of a run without its events: that its files are whole and agree with each other. */
export async function judgeRecords(objects: ObjectReader, { run: id, commit }: Site): Promise<Snapshot> {
  const site = { run: id, commit, tree: await treeOf(objects, commit) };
  const header = await storedAt(objects, site, runFilePath(id, "run"), headerSchema);
  const plan = await storedAt(objects, site, runFilePath(id, "plan"), planSchema);
  const stored = await storedAt(objects, site, runFilePath(id, "state"), stateSchema);
  const other = [header.id, stored.run].find((each) => each !== id);
  if (other) throw violation(site, problem("OTHER_RUN", { run: other }));
  refuse(site, [
    ...(await projectProblems(objects, site.tree, header)),
    ...configurationProblems(header),
    ...planProblems(plan, header.roles, header.workflow),
  ]);
  const run = compileRun(header, plan, stored.added);
  const state = indexState(stored);
  const snapshot = { tip: commit, tree: site.tree, run, state };
  if (state.status === "complete" && !progressOf(run, state).finished) throw violation(site, problem("NOT_FINISHED"));
  const records = new Map<string, AttemptRecord>();
  for (const { path } of await filesUnder(objects, site.tree, `${runFolder(id)}/results`)) {
    const record = await storedAt(objects, site, path, recordSchema);
    if (record.project !== header.project) throw violation(site, problem("OTHER_PROJECT", { project: record.project }));
    records.set(path, record);
  }
  for (const task of run.order) {
    const done = state.tasks.get(task.id)?.done;
    if (!done) continue;
    const path = resultPath(header, { task: task.id, attempt: done.attempt });
    const record = records.get(path);
    if (!record) throw violation(site, problem("RECORD_MALFORMED", { path }));
    refuse(
      site,
      agrees(snapshot, task, done, record)
        ? checkProblems(task.checks, record.checks ?? [])
        : [problem("RECORD_WRONG", { path })],
    );
  }
  refuse(site, scopeOfRecords(snapshot, [...records.values()]));
  return snapshot;
}

/** Each change that still stands must lie in its task's scope, with what a person allowed in any attempt. */
function scopeOfRecords({ run, state }: Snapshot, records: AttemptRecord[]): Problem[] {
  const allowed = records.filter((record) => record.allowed);
  return [...state.files.values()].flatMap(({ path, versions }) =>
    versions.flatMap(({ task: id, at }) => {
      if (id === undefined) return [];
      const task = run.tasks.get(id);
      if (!task || isProtocolPath(path)) return problem("OUT_OF_SCOPE", { path, task: id });
      if (task.outputs.includes(path)) return [];
      // A replan may have added the review after the file was written, but not after the review passed.
      const reviewer = reviewDocuments(run).get(folded(path));
      if (reviewer && at > (state.tasks.get(reviewer)?.done?.at ?? at))
        return problem("REVIEW_DOCUMENT", { path, task: reviewer });
      const more = allowed.flatMap((record) => (record.task === id ? (record.allowed ?? []) : []));
      return patternProblem(run, task, path, more) ?? [];
    }),
  );
}

function agrees({ run, state }: Snapshot, task: Task, done: Outcome, record: AttemptRecord): boolean {
  const { outcome, attempt, pins } = record;
  if (record.run !== state.run || record.task !== task.id || attempt !== done.attempt) return false;
  if (outcome !== STANDING[task.kind]) return false;
  if (task.kind === "work") return true;
  const pinned = new Set(pins.map(({ path }) => path));
  const due = task.kind === "review" ? pinsFor(run, state, task).map(({ path }) => path) : task.inputs;
  return isDeepStrictEqual(pins, done.pins) && due.every((path) => pinned.has(path));
}

export function requireLandable(site: Site, { run, state }: Snapshot): void {
  if (state.status !== "complete") throw violation(site, problem("NOT_FINISHED"));
  underRules(site, () => requireLastStep(run));
}

/** The reviewed or approved paths that a tree does not hold as the run left them. */
export async function changedPins(objects: ObjectReader, pins: readonly Pin[], tree: string): Promise<string[]> {
  const held = await pinsAt(
    objects,
    tree,
    pins.map(({ path }) => path),
  );
  return pins.filter((pin, index) => !sameVersion(pin, held[index] as Pin)).map(({ path }) => path);
}

export const pinProblems = (paths: string[]): Problem[] => paths.map((path) => problem("PIN_LAPSED", { path }));
