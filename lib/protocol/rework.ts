import type { FileVersion, Finding, Issue, Question } from "../generated/types.ts";
import type { Draft } from "./decision.ts";
import { ancestorsOf, descendantsOf, type Run, type Task, taskOf } from "./graph.ts";
import { followUpsTo, isByHand } from "./late-work.ts";
import { brokenPins, digestOf, sameVersion } from "./pins.ts";
import { assess, type Progress, targetsOf } from "./progress.ts";
import { hasRule } from "./rules.ts";
import { type RunState, recordOf, updateRecord } from "./state.ts";

/** Gives findings their ids and, where it is clear, the task that must fix each. */
export function raiseIssues(run: Run, state: RunState, task: Task, findings: readonly Finding[]): Issue[] {
  const prefix = `ISSUE-${task.id.replace(/^TASK-/, "")}-${recordOf(state, task.id).attempt}`;
  const changers = changersSincePass(run, state, task);
  const fallback = [
    changers.length > 0
      ? changers
      : task.reworkTo
        ? [task.reworkTo]
        : task.reviews.filter((id) => recordOf(state, id).done),
  ]
    .filter((candidates) => candidates.length === 1)
    .flat()[0];
  return findings.map(({ task: named, ...finding }, index) => {
    const writer = hasRule(run.header, "guidedAnswers") ? lastWriter(state, finding.path) : undefined;
    const target = named ?? fallback ?? (writer && coveredBy(run, state, task).includes(writer) ? writer : undefined);
    const hasRun = target !== undefined && (recordOf(state, target).done || changers.includes(target));
    return { id: `${prefix}.${index + 1}`, ...finding, ...(hasRun && { task: target }) };
  });
}

/** The tasks whose changes made a passed review stale. */
export function changersSincePass(run: Run, state: RunState, task: Task): string[] {
  const { done } = recordOf(state, task.id);
  if (task.kind !== "review" || !done) return [];
  const versions = brokenPins(state, done.pins).flatMap((path) => state.files.get(path)?.versions ?? []);
  const followUps = followUpsTo(run, task.reviews).filter((id) => (recordOf(state, id).done?.at ?? 0) > done.at);
  return [...new Set([...versions.flatMap((version) => (version.at > done.at && version.task) || []), ...followUps])];
}

export function lastWriter(state: RunState, path = ""): string | undefined {
  const version = state.files.get(path)?.versions.findLast(({ task, keptFrom }) => task ?? keptFrom);
  return version?.task ?? version?.keptFrom;
}

/** The tasks whose delivered work a review or gate judges. */
function coveredBy(run: Run, state: RunState, judge: Task): string[] {
  if (judge.reviews.length === 0) return reworkTargets(run, state, judge.id);
  const { reviews, reworkTo = [] } = judge;
  const covered = [reviews, reworkTo, followUpsTo(run, reviews), changersSincePass(run, state, judge)].flat();
  return [...new Set(covered)].filter((id) => recordOf(state, id).done);
}

/** First come those that wrote the files in the issues, then those that the issues name. */
function likeliestFirst(state: RunState, targets: string[], issues: readonly Issue[]): string[] {
  const likely = [...issues.map(({ path }) => lastWriter(state, path)), ...issues.map(({ task }) => task)];
  return [...new Set([...likely.flatMap((id) => (id && targets.includes(id) ? id : [])), ...targets])];
}

/** The tasks that have delivered work to send back: all of them, or those upstream of a review or gate. */
export function reworkTargets(run: Run, state: RunState, judge?: string): string[] {
  const upstream = judge ? ancestorsOf(run, judge) : new Set(run.tasks.keys());
  for (const id of followUpsTo(run, upstream)) upstream.add(id);
  return run.order
    .filter((task) => task.kind === "work" && upstream.has(task.id) && recordOf(state, task.id).done && !isByHand(task))
    .map(({ id }) => id);
}

/** What keeps the objections from being acted on, once their siblings have reported. */
export function reworkQuestion(run: Run, state: RunState, { objectors, siblings }: Progress): Question | undefined {
  if (objectors.length === 0 || siblings.length > 0) return undefined;
  for (const { id, objection, rounds = 0, granted = 0 } of objectors) {
    const { issues = [], byPerson } = objection ?? {};
    const text = issues.map((issue) => issue.message).join("\n");
    const isGuided = hasRule(run.header, "guidedAnswers");
    if (issues.some((issue) => !issue.task)) {
      const latestFirst = reworkTargets(run, state, id).reverse();
      const targets = isGuided ? likeliestFirst(state, latestFirst, issues) : latestFirst;
      return {
        reason: "no-target",
        task: id,
        targets,
        text,
        ...(byPerson && hasRule(run.header, "steering") && { byPerson }),
      };
    }
    if (byPerson || rounds < run.maxRework + granted) continue;
    const offered = isGuided && { targets: likeliestFirst(state, coveredBy(run, state, taskOf(run, id)), issues) };
    return { reason: "rework-limit", task: id, ...offered, text };
  }
  const paths = contestedPaths(state, withdrawnByRework(run, state));
  return paths.length > 0 ? { reason: "contested", task: objectors[0]?.id, paths } : undefined;
}

/** An objecting review keeps its document, which says what to fix. */
export function withdrawnByRework(run: Run, state: RunState): Set<string> {
  const objectors = [...state.tasks.values()].filter((record) => record.objection);
  const downstream = descendantsOf(run, ...objectors.flatMap(targetsOf));
  for (const { id } of objectors) if (run.tasks.get(id)?.kind === "review") downstream.delete(id);
  return downstream;
}

/** Sends work back if its objections are ripe and nothing calls for a person. */
export function actOnObjections(run: Run, draft: Draft, keep?: string): void {
  const { state } = draft;
  if (![...state.tasks.values()].some((record) => record.objection)) return;
  const progress = assess(run, state);
  if (progress.siblings.length > 0 || reworkQuestion(run, state, progress)) return;

  const issues = progress.objectors.flatMap((record) => record.objection?.issues ?? []);
  const targets = [...new Set(progress.objectors.flatMap(targetsOf))];
  const withdrawn = withdrawnByRework(run, state);
  // The review being handed off keeps its document too, or no commit would hold it.
  withdrawn.delete(keep ?? "");
  withdrawChanges(draft, withdrawn);
  for (const id of descendantsOf(run, ...targets)) supersede(draft, id);
  for (const { id, objection, rounds = 0 } of progress.objectors) {
    updateRecord(state, id, { objection: undefined, ...(!objection?.byPerson && { rounds: rounds + 1 }) });
  }
  for (const id of targets) {
    cancelAttempt(draft, id);
    const feedback = [...(recordOf(state, id).feedback ?? []), ...issues.filter((issue) => issue.task === id)];
    updateRecord(state, id, { done: undefined, feedback });
  }
  draft.reworked.push(...targets);
}

/** Paths where a withdrawn change lies beneath one that stays, or whose file would come back in another's way. */
export function contestedPaths(state: RunState, withdrawn: Set<string>): string[] {
  const isWithdrawn = (version: FileVersion): boolean => withdrawn.has(version.task ?? "");
  const buried: string[] = [];
  const revived: string[] = [];
  const present = new Set<string>();
  for (const { path, versions } of state.files.values()) {
    const staying = versions.findLastIndex((each) => !isWithdrawn(each));
    const isBuried = versions.slice(0, staying).some(isWithdrawn);
    if (isBuried) buried.push(path);
    if (!versions.at(isBuried ? -1 : staying)?.mode) continue;
    present.add(path);
    if (!versions.at(-1)?.mode) revived.push(path);
  }
  const folders = new Set(revived.length > 0 ? [...present].flatMap(foldersAbove) : []);
  const clashes = (path: string): boolean => folders.has(path) || foldersAbove(path).some((each) => present.has(each));
  return [...buried, ...revived.filter(clashes)];
}

function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

/** A person chose to keep contested files as they are, so those versions can no longer be withdrawn. */
export function keepContested(state: RunState, withdrawn: Set<string>): void {
  for (const path of contestedPaths(state, withdrawn)) {
    const history = state.files.get(path);
    if (!history) continue;
    const versions = history.versions.map((version) => {
      const { task, ...rest } = version;
      return task && withdrawn.has(task) ? { ...rest, keptFrom: task } : version;
    });
    state.files.set(path, { ...history, versions });
  }
}

export function withdrawChanges({ state, restores }: Draft, withdrawn: Set<string>): void {
  for (const { path, versions } of [...state.files.values()]) {
    const kept = versions.filter((version) => !withdrawn.has(version.task ?? ""));
    if (kept.length === versions.length) continue;
    const version = kept.at(-1) as FileVersion;
    state.files.set(path, { path, changedAt: state.sequence, versions: kept });
    if (sameVersion(version, versions.at(-1) as FileVersion)) continue;
    restores.set(path, version);
    state.changedAt = state.sequence;
  }
}

/** Takes back a task's result and ends its open attempt. */
export function supersede(draft: Draft, id: string): void {
  const record = draft.state.tasks.get(id);
  if (!record) return;
  cancelAttempt(draft, id);
  if (record.done) draft.superseded.push(id);
  updateRecord(draft.state, id, {
    done: undefined,
    blocked: undefined,
    carryOver: undefined,
    ...(record.done && { withdrawn: record.done.attempt }),
  });
}

export function cancelAttempt({ state, cancelled }: Draft, id: string): void {
  const { open, attempt, unanswered } = recordOf(state, id);
  if (!open) return;
  if (open.tokenHash) cancelled.push({ task: id, attempt, handoff: open.handoff });
  updateRecord(state, id, {
    open: undefined,
    ...(!open.tokenHash && { unanswered: unanswered ?? digestOf(open.pins) }),
  });
}
