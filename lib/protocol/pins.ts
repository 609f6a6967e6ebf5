import type { Change, FileVersion, Pin, Version } from "../generated/types.ts";
import { ancestorsOf, descendantsOf, type Run, type Task } from "./graph.ts";
import { adoptedBy, editedByHand, followUpsTo, hasLateWork } from "./late-work.ts";
import { type RunState, recordOf } from "./state.ts";

export const ABSENT: Version = { mode: null, sha256: null };

export function sha256(content: string | Uint8Array): string {
  // Loaded on first use: most reads hash nothing, and the module costs a tenth of a Node start.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(content).digest("hex");
}

export function sameVersion(one: Version, other: Version): boolean {
  return one.mode === other.mode && one.sha256 === other.sha256;
}

export function pinOf(path: string, { mode, sha256 }: Version): Pin {
  return { path, mode, sha256 };
}

/** One value that names a set of pins. */
export function digestOf(pins: readonly Pin[]): string {
  return sha256(pins.map((pin) => `${pin.mode ?? "000000"} ${pin.sha256 ?? "-"} ${pin.path}\0`).join(""));
}

export function currentVersion(state: RunState, path: string): Version {
  return state.files.get(path)?.versions.at(-1) ?? ABSENT;
}

/** The pinned paths that the tip no longer holds as pinned. */
export function brokenPins(state: RunState, pins: readonly Pin[] = []): string[] {
  return pins.filter((pin) => !sameVersion(pin, currentVersion(state, pin.path))).map((pin) => pin.path);
}

/** The paths that a standing review or approval covers. */
export function pinnedPaths(state: RunState): Set<string> {
  return new Set([...state.tasks.values()].flatMap(({ done }) => done?.pins ?? []).map(({ path }) => path));
}

/** Those files, as the run holds them now. */
export function standingPins(state: RunState): Pin[] {
  return [...pinnedPaths(state)].sort().map((path) => pinOf(path, currentVersion(state, path)));
}

export const RESOLVER_PREFIX = "TASK-sync-";

/** The tasks that syncs have added. They are nobody's ancestors. */
export function resolversOf(run: Run): string[] {
  return run.added.map(({ id }) => id).filter((id) => id.startsWith(RESOLVER_PREFIX));
}

/** The files that a passed review or an approval no longer covers. */
export function stalePins(run: Run, state: RunState, task: Task): string[] {
  const { pins } = recordOf(state, task.id).done ?? {};
  if (!pins) return [];
  const changed = task.kind === "gate" ? lapsedPins(run, state, task.id) : brokenPins(state, pins);
  // A sync, a follow-up or a person can put work at a path that nobody pinned.
  if (!state.syncedTo && !hasLateWork(run, state)) return changed;
  // An earlier gate leaves the base's files, and a person's, to the final one.
  const isEarlier = task.kind === "gate" && task.id !== run.final;
  if (isEarlier && !hasLateWork(run, state)) return changed;
  const upstream = isEarlier && [...ancestorsOf(run, task.id)];
  const due = upstream
    ? [...upstream, ...followUpsTo(run, upstream)].flatMap((id) => recordOf(state, id).delivered ?? [])
    : pinsFor(run, state, task).map(({ path }) => path);
  const pinned = new Set(pins.map(({ path }) => path));
  return [...changed, ...new Set(due.filter((path) => !pinned.has(path)))];
}

/** An approval survives the changes of the tasks that it released, and no others. */
export function lapsedPins(run: Run, state: RunState, gate: string): string[] {
  const { pins = [], at = 0 } = recordOf(state, gate).done ?? {};
  if (brokenPins(state, pins).length === 0) return [];
  const released = descendantsOf(run, gate);
  const isReleasedWork = (version: FileVersion): boolean => version.at > at && released.has(version.task ?? "");
  return pins
    .filter((pin) => !sameVersion(pin, currentVersion(state, pin.path)))
    .filter((pin) => {
      const beneath = state.files.get(pin.path)?.versions.findLast((version) => !isReleasedWork(version));
      return !sameVersion(pin, beneath ?? ABSENT);
    })
    .map((pin) => pin.path);
}

/** What an attempt or a gate pins, given that its declared inputs are tracked. */
export function pinsFor(run: Run, state: RunState, task: Task): Pin[] {
  const sources =
    task.kind === "gate"
      ? [...ancestorsOf(run, task.id), ...resolversOf(run)]
      : task.kind === "review"
        ? task.reviews
        : task.needs;
  const isLastWord = task.kind === "gate" && task.id === run.final;
  const followUps = isLastWord
    ? run.added.flatMap(({ id, follows }) => (follows ? id : []))
    : followUpsTo(run, sources);
  const paths = new Set([
    ...task.inputs,
    ...[...sources, ...followUps].flatMap((id) => recordOf(state, id).delivered ?? []),
    ...(isLastWord ? editedByHand(run, state) : adoptedBy(run, state, task.reviews)),
  ]);
  // Code-unit order, so that the digest is the same in every locale.
  return [...paths].sort().map((path) => pinOf(path, currentVersion(state, path)));
}

/** Starts to follow paths that the tree of event `at` holds as given. */
export function track(draft: RunState, pins: readonly Pin[], at: number): void {
  for (const { path, mode, sha256 } of pins) {
    if (!draft.files.has(path)) draft.files.set(path, { path, changedAt: 0, versions: [{ mode, sha256, at }] });
  }
}

/** Notes what the event being decided changes. */
export function recordChanges(draft: RunState, changes: readonly Change[], task?: string, byPerson = false): void {
  const at = draft.sequence;
  for (const { path, before, after } of changes) {
    const earlier = draft.files.get(path)?.versions ?? [{ mode: before.mode, sha256: before.sha256, at: at - 1 }];
    const version = {
      mode: after.mode,
      sha256: after.sha256,
      at,
      ...(task && { task }),
      ...(byPerson && { byPerson }),
    };
    draft.files.set(path, { path, changedAt: at, versions: [...earlier, version] });
    draft.changedAt = at;
  }
}
