import type { Question, TaskRecord } from "../generated/types.ts";
import { matchesAny } from "./globs.ts";
import { ancestorsOf, lineageOf, type Run, type Task, taskOf } from "./graph.ts";
import { editedByHand, followUpsTo } from "./late-work.ts";
import { brokenPins, stalePins } from "./pins.ts";
import { hasRule } from "./rules.ts";
import { writablePatterns } from "./scope.ts";
import { type RunState, recordOf } from "./state.ts";
import { folded } from "./text.ts";

/** Why a task cannot start yet, and which tasks it waits for. */
export interface Wait {
  why:
    | "needs"
    | "fact"
    | "answer"
    | "rework"
    | "lapsed"
    | "stale"
    | "conflict"
    | "turn"
    | "strict"
    | "paused"
    | "ended";
  on: string[];
}

export interface Standing {
  /** `due` could start now, but for a pause or its turn. */
  phase: "pending" | "due" | "open" | "done" | "skipped";
  wait?: Wait;
  /** Files that changed since this review passed or this gate was approved. */
  stale?: string[];
}

/** All that follows from a plan and a state without being stored. */
export interface Progress {
  standings: Map<string, Standing>;
  /** Every task is done or skipped, and no review or approval has lapsed. */
  finished: boolean;
  missingFact?: Question;
  /** Tasks with a rework verdict or a rejection that has yet to be acted on. */
  objectors: TaskRecord[];
  /** Reviews of the same work that report before those are acted on. */
  siblings: string[];
}

const DUE: Standing = { phase: "due" };
const OPEN: Standing = { phase: "open" };
const DONE: Standing = { phase: "done" };
const SKIPPED: Standing = { phase: "skipped" };

const cache = new WeakMap<RunState, Progress>();

/** For a state that will not change any more. */
export function progressOf(run: Run, state: RunState): Progress {
  const progress = cache.get(state) ?? assess(run, state);
  cache.set(state, progress);
  return progress;
}

/** How one task stands. Until it has a result that depends only on its ancestors, so the rest are not looked at. */
export function standingIn(run: Run, state: RunState, task: Task): Standing {
  const needsAll = cache.has(state) || task.kind === "gate" || state.tasks.get(task.id)?.done;
  const { standings } = needsAll ? progressOf(run, state) : assess({ ...run, order: lineageOf(run, task) }, state);
  return standings.get(task.id) as Standing;
}

export function assess(run: Run, state: RunState): Progress {
  const objectors = [...state.tasks.values()].filter((record) => record.objection);
  const targets = new Set(objectors.flatMap(targetsOf));
  const disputed = new Set([...targets, ...objectors.flatMap(({ id }) => subjectsOf(taskOf(run, id)))]);
  const conflicts = run.added.filter(({ id }) => !recordOf(state, id).done).map(({ id }) => id);
  const progress: Progress = { standings: new Map(), finished: false, objectors, siblings: [] };
  const { standings } = progress;
  // A hold keeps everything downstream from starting, also through tasks that are done.
  const holds = new Map<string, Wait>();
  const isUnsettled = (id: string): boolean => !state.tasks.get(id)?.done && standings.get(id) !== SKIPPED;

  run.order.forEach((task) => {
    const record = state.tasks.get(task.id);
    const isSibling = disputed.size > 0 && subjectsOf(task).some((id) => disputed.has(id));
    let hold = holds.size > 0 ? task.needs.map((id) => holds.get(id)).find(Boolean) : undefined;
    if (conflicts.length > 0 && !conflicts.includes(task.id)) hold ??= { why: "conflict", on: conflicts };
    const standing = standingOf(task, record, isSibling ? undefined : hold);
    standings.set(task.id, standing);
    if (isSibling && (standing.phase === "due" || standing.phase === "open")) progress.siblings.push(task.id);
    if (targets.has(task.id) || record?.objection) hold ??= { why: "rework", on: [task.id] };
    if (task.kind === "gate" && standing.stale) hold ??= { why: "lapsed", on: [task.id] };
    if (hold) holds.set(task.id, hold);
  });

  function standingOf(task: Task, record: TaskRecord | undefined, hold: Wait | undefined): Standing {
    if (record?.open && task.kind !== "gate") return OPEN;
    if (record?.objection) return pending("rework", [task.id]);
    if (record?.blocked) return pending("answer", []);
    if (record?.done) {
      if (!record.done.pins && !record.open) return DONE;
      const stale = stalePins(run, state, task);
      if (stale.length === 0 && !record.open) return DONE;
      return task.kind === "gate" ? { ...unlessHeld(task, record, hold), stale } : { phase: "done", stale };
    }
    const unmet = task.needs.filter(isUnsettled);
    if (unmet.length > 0) return pending("needs", unmet);
    const applies = conditionHolds(run, state, task, standings);
    if (applies === false) return SKIPPED;
    if (applies) return unlessHeld(task, record, hold);
    if (!hold) progress.missingFact ??= factQuestion(run, task);
    return pending("fact", [task.when?.task ?? ""]);
  }

  function unlessHeld(task: Task, record: TaskRecord | undefined, hold: Wait | undefined): Standing {
    if (hold) return { phase: "pending", wait: hold };
    // A gate whose pins changed while it waited has to ask again.
    const isWaiting = task.kind === "gate" && record?.open && brokenPins(state, record.open.pins).length === 0;
    return isWaiting ? OPEN : DUE;
  }

  const allSettled = holds.size === 0 && !run.order.some(({ id }) => isUnsettled(id));
  const unsure = reopenStaleReviews(run, state, standings, allSettled);
  progress.finished = allSettled && unsure.length === 0;
  return progress;
}

function factQuestion(run: Run, { when: { task, fact } = {} }: Task): Question {
  const question: Question = { reason: "missing-fact", task, fact };
  if (!hasRule(run.header, "guidedAnswers")) return question;
  const dependents = run.order.filter(({ when }) => when?.task === task && when?.fact === fact);
  const wanted = dependents.map(({ when }) => when?.equals ?? true);
  const values = wanted.some((value) => typeof value === "boolean") ? [true, false] : [...new Set(wanted)];
  return { ...question, values, dependents: dependents.map(({ id }) => id) };
}

/** What a review judges. Reviews of inputs alone share one subject, the files that the run began with. */
function subjectsOf({ kind, reviews }: Task): string[] {
  return kind === "review" && reviews.length === 0 ? [""] : reviews;
}

function pending(why: Wait["why"], on: string[]): Standing {
  return { phase: "pending", wait: { why, on } };
}

export function targetsOf({ objection }: TaskRecord): string[] {
  return (objection?.issues ?? []).flatMap((issue) => issue.task ?? []);
}

/** Undefined when the fact that decides it was never reported, or is no answer to a yes-or-no question. */
function conditionHolds(run: Run, state: RunState, task: Task, standings: Map<string, Standing>): boolean | undefined {
  const isSkipped = (id: string): boolean => standings.get(id) === SKIPPED;
  if (task.reviews.length > 0 && task.reviews.every(isSkipped)) return false;
  if (!task.when) return true;
  const { changed, task: source = "", fact = "", equals = true } = task.when;
  if (changed) {
    const upstream = [...ancestorsOf(run, task.id)].filter((id) => taskOf(run, id).kind === "work");
    const isChangedBy = (id: string, path: string): boolean =>
      matchesAny(changed.map(folded), folded(path)) &&
      (state.files.get(path)?.versions ?? []).some((version) => (version.task ?? version.keptFrom) === id);
    const authors = [...upstream, ...followUpsTo(run, upstream)];
    return (
      authors.some((id) => recordOf(state, id).delivered?.some((path) => isChangedBy(id, path))) ||
      editedByHand(run, state).some((path) => matchesAny(changed.map(folded), folded(path)))
    );
  }
  if (isSkipped(source)) return false;
  const facts = recordOf(state, source).done?.facts ?? {};
  if (!Object.hasOwn(facts, fact)) return undefined;
  // Compared as text: an agent that reports "True" means true. What it meant by "maybe", a person must say.
  const [value = "", wanted] = [facts[fact], equals].map((each) => folded(String(each).trim()));
  return typeof equals === "boolean" && !["true", "false"].includes(value) ? undefined : value === wanted;
}

/**
 * A stale review reopens as late as it can, just before a gate or completion, so that one more look
 * covers every change. Returns the reviews that passed once and no longer count.
 */
function reopenStaleReviews(
  run: Run,
  state: RunState,
  standings: Map<string, Standing>,
  allSettled: boolean,
): string[] {
  const unsure = run.order
    .filter(({ id, kind }) => kind === "review" && state.tasks.get(id)?.done && standings.get(id) !== DONE)
    .map(({ id }) => id);
  if (unsure.length === 0) return unsure;
  const moving = run.order.filter(({ id }) => ["due", "open"].includes(standings.get(id)?.phase ?? ""));
  const wanted = new Set(allSettled ? unsure : []);
  for (const gate of moving.filter(({ kind }) => kind === "gate")) {
    const upstream = ancestorsOf(run, gate.id);
    const reviews = unsure.filter((id) => upstream.has(id));
    if (reviews.length > 0) standings.set(gate.id, { ...standings.get(gate.id), ...pending("stale", reviews) });
    for (const id of reviews) wanted.add(id);
  }
  for (const id of wanted) {
    const { phase, stale } = standings.get(id) as Standing;
    if (phase !== "done") continue;
    const pins = recordOf(state, id).done?.pins ?? [];
    const writers = moving
      .filter(
        (task) => task.kind === "work" && pins.some(({ path }) => matchesAny(writablePatterns(state, task), path)),
      )
      .map((task) => task.id);
    standings.set(id, { ...(writers.length > 0 ? pending("turn", writers) : DUE), stale });
  }
  return unsure;
}
