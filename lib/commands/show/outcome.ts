import type { KeptFiles } from "../../clone/ignored-files.ts";
import { keptIgnored } from "../../clone/ignored-files.ts";
import type { RunOption, Team } from "../../clone/team.ts";
import type { AttemptRecord, FileVersion, Issue, Pin } from "../../generated/types.ts";
import { readRecords, type Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { changedNothing } from "../../protocol/attempts.ts";
import { pinOf, sameVersion } from "../../protocol/pins.ts";
import { type IdleAttempt, idleAttempts, movedBase } from "./standstill.ts";
import { type Status, statusOf } from "./status.ts";

type Judgement = Pick<AttemptRecord, "task" | "attempt" | "role" | "by" | "outcome" | "summary" | "ref" | "issues">;

/** Where a run stands, and what it has come to so far. */
export interface RunOutcome extends Status {
  /** What the run's tip changes, and the task that last wrote each file. */
  files: (Pin & { task: string })[];
  verdicts: Judgement[];
  approvals: Judgement[];
  /** Issues that no later attempt has been handed off against. */
  unresolved: Issue[];
  risks: { task: string; risk: string }[];
  /** Tasks that were there to change files, and said why none needed changing. */
  unchanged: { task: string; summary: string }[];
  /** Files that agents wrote and git ignores, of which this machine has copies. */
  ignored: KeptFiles[];
  idle: IdleAttempt[];
  /** The base branch, when a sync may mend the failure that paused the run. */
  movedBase?: string;
}

export async function outcome(team: Team, options: RunOption = {}): Promise<RunOutcome> {
  return outcomeOf(team, await openRun(team, options));
}

export async function outcomeOf(team: Team, snapshot: Snapshot): Promise<RunOutcome> {
  const { state } = snapshot;
  const records = await readRecords(team.repo.objects, snapshot);
  const judgements = (...outcomes: AttemptRecord["outcome"][]): Judgement[] =>
    records
      .filter((record) => outcomes.includes(record.outcome))
      .map(({ task, attempt, role, by, outcome, summary, ref, issues }) => ({
        task,
        attempt,
        role,
        by,
        outcome,
        summary,
        ref,
        issues,
      }));
  const standing = records.filter(({ task, attempt }) => state.tasks.get(task)?.done?.attempt === attempt);
  // No task owns a person's edit, but one is recorded as done by the same event.
  const doneAt = new Map([...state.tasks].map(([id, { done }]) => [done?.at, id]));
  const authorOf = ({ task, byPerson, at }: FileVersion): string | undefined => (byPerson ? doneAt.get(at) : task);
  return {
    ...(await statusOf(team, snapshot)),
    files: [...state.files.values()]
      .sort((one, other) => (one.path < other.path ? -1 : 1))
      .flatMap(({ path, versions }) => {
        const [first, last] = [versions[0], versions.at(-1)];
        const task = versions.map(authorOf).findLast(Boolean);
        return task && first && last && !sameVersion(first, last) ? [{ ...pinOf(path, last), task }] : [];
      }),
    verdicts: judgements("pass", "rework"),
    approvals: judgements("approved", "rejected"),
    unresolved: [
      ...[...state.tasks.values()].flatMap(({ objection, feedback = [] }) => [
        ...(objection?.issues ?? []),
        ...feedback,
      ]),
      ...standing.flatMap(({ issues = [] }) => issues),
    ],
    risks: standing.flatMap(({ task, result }) => (result?.risks ?? []).map((risk) => ({ task, risk }))),
    unchanged: standing
      .filter((record) => changedNothing(snapshot.run, record) && !state.tasks.get(record.task)?.delivered)
      .map(({ task, summary }) => ({ task, summary })),
    ignored: standing.flatMap((record) => keptIgnored(team.repo, state.run, record) ?? []),
    idle: await idleAttempts(team, snapshot),
    movedBase: await movedBase(team, snapshot),
  };
}
