import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import type { AttemptRecord, Pin } from "../../generated/types.ts";
import { readRecord, type Snapshot } from "../../history/snapshot.ts";
import { standingRecord } from "../../history/standing-record.ts";
import { recordEvent } from "../../journal/events.ts";
import { openRun, selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { requireWaitingGate } from "../../protocol/gates.ts";
import { ancestorsOf, taskOf } from "../../protocol/graph.ts";
import { digestOf } from "../../protocol/pins.ts";
import { reworkTargets } from "../../protocol/rework.ts";
import { hasRule } from "../../protocol/rules.ts";
import { recordOf } from "../../protocol/state.ts";
import { quoteOf } from "../../protocol/telling.ts";
import { settle } from "../settle/settle.ts";
import { type Status, statusOf } from "../show/status.ts";
import { type Comment, routeComments } from "./comments.ts";

const SHORTEST_DIGEST = 8;

export interface Answer extends RunOption {
  task: string;
  /** The person's own words. */
  quote: string;
  /** Where they said them: a message, a ticket, "terminal". */
  ref: string;
  /** The digest, or its start, of the pins that the person was shown. */
  pins?: string;
}

export interface Rejection extends Answer {
  /** The task to send back, over the gate's `reworkTo`. */
  to?: string;
  /** Each goes to the task that wrote its line. With these, `quote` may be empty. */
  comments?: Comment[];
}

/** What a person is asked at a gate. */
export interface GateView {
  run: string;
  task: string;
  goal: string;
  digest: string;
  pins: Pin[];
  /** The upstream reviews that stand. */
  reviews: AttemptRecord[];
  /** The tasks that a rejection can send back. */
  targets: string[];
}

export async function gate(team: Team, options: RunOption & { task: string }): Promise<GateView> {
  const snapshot = await openRun(team, options);
  const { run, state } = snapshot;
  const task = taskOf(run, options.task);
  const { pins } = requireWaitingGate(run, state, task);
  const upstream = ancestorsOf(run, task.id);
  const passed = run.order.filter(({ id, kind }) => kind === "review" && upstream.has(id));
  const records = await Promise.all(passed.map(({ id }) => standingRecord(team.repo.objects, snapshot, id)));
  return {
    run: state.run,
    task: task.id,
    goal: task.goal,
    digest: digestOf(pins),
    pins,
    reviews: records.filter((record) => record !== undefined),
    targets: reworkTargets(run, state, task.id),
  };
}

export function approve(team: Team, answer: Answer): Promise<Status> {
  return answerGate(team, "approve", answer);
}

export function reject(team: Team, answer: Rejection): Promise<Status> {
  return answerGate(team, "reject", answer);
}

async function answerGate(team: Team, type: "approve" | "reject", answer: Rejection): Promise<Status> {
  requirePerson(team, type);
  const id = await selectRun(team, answer);
  const { task, ref, to } = answer;
  const given = type === "reject" ? (answer.comments ?? []).filter(({ message }) => message.trim()) : [];
  if (!(answer.quote?.trim() || given.length > 0) || !ref?.trim())
    throw new TeamError("ANSWER_NEEDED", { command: type, task, run: id });
  await settle(team, id);
  await recordEvent(team, id, async (snapshot) => {
    const comments = await routeComments(team, snapshot, given, reworkTargets(snapshot.run, snapshot.state, task));
    const words = answer.quote?.trim() ? answer.quote : quoteOf(comments);
    // A run of the first rules has no place for comments but the words.
    const isFolded = comments.length > 0 && !hasRule(snapshot.run.header, "steering");
    const quote = isFolded ? [...new Set([words, quoteOf(comments)])].join("\n") : words;
    if (await isRecorded(team, snapshot, type, { ...answer, quote })) return undefined;
    const open = requireWaitingGate(snapshot.run, snapshot.state, taskOf(snapshot.run, task));
    const pins = digestOf(open.pins);
    const shown = answer.pins?.trim().toLowerCase();
    const namesThese = shown === undefined ? !open.repinned : shown.length >= SHORTEST_DIGEST && pins.startsWith(shown);
    if (!namesThese) throw new TeamError("PINS_CHANGED", { task, run: id });
    if (type === "reject")
      return { event: { type, task, pins, quote, ref, to, ...(comments.length > 0 && { comments }) } };
    return { event: { type, task, pins, quote, ref } };
  });
  return statusOf(team, await settle(team, id));
}

/** The same answer again, as after a crash, changes nothing. */
async function isRecorded(
  { repo }: Team,
  snapshot: Snapshot,
  type: "approve" | "reject",
  { task, quote, ref, pins = "" }: Answer,
): Promise<boolean> {
  const { attempt, open, done } = recordOf(snapshot.state, task);
  const last = open ? undefined : await readRecord(repo.objects, snapshot, { task, attempt });
  const stands = type === "approve" ? done && last?.outcome === "approved" : last?.outcome === "rejected";
  return Boolean(stands && last?.summary === quote && last.ref === ref && digestOf(last.pins ?? []).startsWith(pins));
}
