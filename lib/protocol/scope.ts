import type { Change, RunHeader } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { isConfiguration } from "./configuration.ts";
import { leavesProject, matchesAny, matching, mayOverlap, type Shape, shapeOf } from "./globs.ts";
import type { Run, Task } from "./graph.ts";
import type { LockFile } from "./lock-files.ts";
import { lockFilesFor, lockFilesOf } from "./lock-files.ts";
import { STATE_FOLDER } from "./paths.ts";
import type { RunState } from "./state.ts";
import { folded } from "./text.ts";

/** Git's folder and ours, also by the other names that NTFS and HFS+ give them. */
export function isProtocolPath(path: string): boolean {
  return folded(path)
    .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, "")
    .split(/[/\\]/)
    .map((segment) => segment.replace(/:.*/s, "").replace(/(?<![. ])[. ]+$/, ""))
    .some((name) => name === ".git" || name === STATE_FOLDER || /^(git|team-o)~\d$/.test(name));
}

export function sharedPaths(header: RunHeader): string[] {
  return (header.shared ?? []).map((file) => (typeof file === "string" ? file : file.path));
}

/** The files that a handoff merges with the tip's or rebuilds, so that another task's change does not outdate it. */
export function mergedPaths(header: RunHeader): string[] {
  return [...sharedPaths(header), ...lockFilesOf(header).map(({ path }) => path)];
}

/** Everything that a task's open or next attempt may change. */
export function writablePatterns(state: RunState, task: Task): string[] {
  return [...task.outputs, ...task.write, ...allowedPaths(state, task.id)];
}

/** What has been added to a task's scope since it was planned. */
export function allowedPaths(state: RunState, task: string): string[] {
  const record = state.tasks.get(task);
  return record?.allowed ?? record?.open?.allowed ?? [];
}

/** Judges a set of changes for one task. The hooks, `finish` and `verify` all come here. */
export function scopeProblems(run: Run, state: RunState, task: Task, changes: readonly Change[]): Problem[] {
  const problemAt = pathJudge(run, state, task, changes);
  return changes.flatMap((change) => barredChange(run, change) ?? problemAt(change.path) ?? []);
}

/** The lock files that a task may change because of the manifests that it changes. An exclusion still holds. */
export function followingLocks(
  run: Run,
  state: RunState,
  task: Task,
  changes: readonly { path: string }[],
): LockFile[] {
  if (lockFilesOf(run.header).length === 0) return [];
  const permitted = changes.map(({ path }) => path).filter((path) => !pathProblem(run, state, task, path));
  return lockFilesFor(run.header, permitted).filter(({ path }) => {
    const code = pathProblem(run, state, task, path)?.code;
    return (
      !code ||
      (code === "OUT_OF_SCOPE" && matchesAny([path, ...task.write], path) && !isConfiguration(run.header, path))
    );
  });
}

/** Like `pathProblem`, for a path that is changed together with these others. */
export function pathJudge(
  run: Run,
  state: RunState,
  task: Task,
  changes: readonly { path: string }[],
): (path: string) => Problem | undefined {
  const locks = followingLocks(run, state, task, changes).map(({ path }) => path);
  return (path) => (locks.includes(path) ? undefined : pathProblem(run, state, task, path));
}

/** The paths among these problems that `team allow` could let through. */
export function pathsOutOfScope(problems: readonly Problem[]): string[] {
  return problems.flatMap(({ code, path }) =>
    path && (code === "OUT_OF_SCOPE" || code === "CONFIGURATION_PATH") ? path : [],
  );
}

function barredChange(run: Run, { path, barred, leadsTo }: Change): Problem | undefined {
  if (barred === "submodule") return problem("SUBMODULE", { path });
  if (barred === "nested-project") return problem("NESTED_PROJECT", { path });
  if (barred === "outside-link") return problem("LINK_OUTSIDE", { path });
  if (barred === "case-twin") return problem("CASE_TWIN", { path });
  if (leadsTo === undefined) return undefined;
  const isProtected = leadsTo === "" || isProtocolPath(leadsTo) || isConfiguration(run.header, leadsTo);
  return isProtected ? problem("LINK_PROTECTED", { path, target: leadsTo || "." }) : undefined;
}

/** Why a task may not write a path, if it may not. */
export function pathProblem(run: Run, state: RunState, task: Task, path: string): Problem | undefined {
  if (leavesProject(path)) return problem("OUTSIDE_PROJECT", { path });
  if (isProtocolPath(path)) return problem("PROTOCOL_PATH", { path });
  if (path.includes("\ufffd")) return problem("PATH_ENCODING", { path });
  if (task.outputs.includes(path)) return undefined;
  const reviewer = reviewDocuments(run).get(folded(path));
  if (reviewer) return problem("REVIEW_DOCUMENT", { path, task: reviewer });
  return patternProblem(run, task, path, allowedPaths(state, task.id));
}

/** The part of the rule that no replan of other tasks can change. */
export function patternProblem(run: Run, task: Task, path: string, allowed: readonly string[]): Problem | undefined {
  const patterns = [...matching(task.write, path), ...matching(allowed, path)];
  if (patterns.length === 0) return problem("OUT_OF_SCOPE", { path, task: task.id });
  const isNamed = !isConfiguration(run.header, path) || patterns.some((each) => isConfiguration(run.header, each));
  return isNamed ? undefined : problem("CONFIGURATION_PATH", { path, task: task.id });
}

const documentCache = new WeakMap<Run, Map<string, string>>();

/** Only a review writes its document, so no review can make another one stale. */
export function reviewDocuments(run: Run): Map<string, string> {
  const documents =
    documentCache.get(run) ??
    new Map(
      run.order.flatMap(({ kind, id, outputs }) =>
        kind === "review" ? outputs.map((path) => [folded(path), id] as const) : [],
      ),
    );
  documentCache.set(run, documents);
  return documents;
}

const shapeCache = new Map<string, Shape>();

/** The shapes of the patterns for which tasks take turns. */
export function turnShapes(run: Run, patterns: readonly string[]): Shape[] {
  const shared = sharedPaths(run.header);
  return patterns
    .filter((pattern) => !pattern.startsWith("!") && !shared.includes(pattern))
    .map((pattern) => {
      const shape = shapeCache.get(pattern) ?? shapeOf(pattern);
      shapeCache.set(pattern, shape);
      return shape;
    });
}

export function shapesCollide(left: readonly Shape[], right: readonly Shape[]): boolean {
  return left.some((one) => right.some((other) => mayOverlap(one, other)));
}
