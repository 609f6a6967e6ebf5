// A run is judged by the rules that it started with. Every difference between their versions is named here.

import type { RunHeader } from "../generated/types.ts";
import { TeamError } from "../messages/errors.ts";

/** The version that new runs start with. */
export const RULES_VERSION = 2;

/** Each change to the rules, and the version that brought it. */
const CHANGES = {
  /** `run.json` lists the configuration paths, so a later release can guard more of them. */
  frozenConfiguration: 2,
  /** The state holds no sentence of ours, so rewording one changes no history. */
  stateWithoutProse: 2,
  /** `allow` lasts for the task and needs no open attempt. In a drafted plan, an agent can be granted a free path. */
  growingScope: 2,
  /** A release says whether the attempt's lease ran out. */
  recordedLapses: 2,
  /** A task that may write, changes nothing and does not say why is refused. */
  emptyWorkRefused: 2,
  /** A task that changes a manifest may change its lock file. */
  lockFilesFollow: 2,
  /** A landing leaves one record on the branch, in place of the run's folder. */
  landedRecord: 2,
  /** A person's own commits can join a run. */
  personChanges: 2,
  /** A sync with a rewritten base brings back no commit that the base dropped. */
  droppedCommitsStayOut: 2,
  /** In strict mode a review answers each acceptance criterion. */
  answeredCriteria: 2,
  /** A workflow can call a resolver when a check keeps failing. */
  resolversOnFailure: 2,
  /** A person can tell agents things and ask for follow-ups, and an agent can ask without ending its attempt. */
  steering: 2,
  /** A question lists the answers that would do, and an issue goes to the task that wrote its file. */
  guidedAnswers: 2,
} as const;

export type RuleChange = keyof typeof CHANGES;

/** The keys of events that came with a change. */
const EVENT_KEYS: Record<string, RuleChange> = {
  why: "stateWithoutProse",
  requested: "growingScope",
  lapsed: "recordedLapses",
  byPerson: "steering",
  comments: "steering",
};

export function hasRule({ rules }: Pick<RunHeader, "rules">, change: RuleChange): boolean {
  return rules >= CHANGES[change];
}

/** The keys of an event that a run's rules do not know. */
export function keysTooNew(header: RunHeader, event: object): string[] {
  return Object.entries(EVENT_KEYS).flatMap(([key, change]) =>
    hasRule(header, change) || Reflect.get(event, key) === undefined ? [] : key,
  );
}

export function requireKnownRules(run: string, needed: number): void {
  if (needed > RULES_VERSION) throw new TeamError("NEWER_RULES", { run, needed, known: RULES_VERSION });
}
