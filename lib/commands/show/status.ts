import { readAttempt } from "../../clone/attempts.ts";
import { logPath, withOutput } from "../../clone/command-output.ts";
import { hasDispatcher } from "../../clone/dispatcher.ts";
import type { RunOption, Team } from "../../clone/team.ts";
import { usageOfRun } from "../../clone/unrecorded-usage.ts";
import type { Question, Usage } from "../../generated/types.ts";
import { landingOf } from "../../history/landed.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { currentLanguage, shellWord } from "../../messages/catalogue.ts";
import { askingCommand, type LiveQuestion, liveQuestions } from "../../protocol/asking.ts";
import { roleOf, type Task } from "../../protocol/graph.ts";
import { digestOf } from "../../protocol/pins.ts";
import type { Wait } from "../../protocol/progress.ts";
import { answerCommand, describeQuestion, dueQuestion } from "../../protocol/questions.ts";
import {
  describeWait,
  phaseOf,
  type RunPhase,
  readinessIn,
  readyTasks,
  type TaskState,
} from "../../protocol/readiness.ts";
import { tasksAsShown } from "./task-order.ts";

const FAILURES: Question["reason"][] = ["agent", "blocked"];

export interface TaskStatus {
  id: string;
  state: TaskState;
  /** Attempts begun so far. */
  attempt: number;
  kind: Task["kind"];
  role?: string;
  goal: string;
  /** A follow-up needs the task that it continues, and is needed by whoever judges it. */
  needs: string[];
  wait?: Wait & { reason: string };
  /** Files that changed since the review passed or the gate was approved. */
  stale?: string[];
  /** Who holds the claim. */
  by?: string;
  /** When its open attempt was claimed, or its gate began to ask. */
  startedAt?: string;
  /** It is claimed, but the dispatcher that ran its agent has ended. */
  isUnattended?: true;
  /** The run is paused because its last attempt failed or was blocked. */
  hasFailed?: true;
  /** Where its attempt is and what its agent printed, if it was claimed on this machine. */
  worktree?: string;
  log?: string;
  /** The digest that a waiting gate's answer names. */
  pins?: string;
}

export interface Status {
  run: string;
  goal: string;
  /** `reverted`: it landed, and the branch holds it no more. */
  state: RunPhase | "reverted";
  landed: boolean;
  tip: string;
  artifacts: string;
  question?: Question & { summary: string };
  /** The questions that agents are waiting on while the run goes on. */
  asking: LiveQuestion[];
  tasks: TaskStatus[];
  /** With what this clone's open and stopped attempts have used. */
  usage?: Usage;
  /** A process of this clone is running its agents. */
  hasDispatcher: boolean;
  /** The command that moves the run on. */
  next?: string;
}

export interface Next {
  run: string;
  state: RunPhase;
  tasks: { id: string; role: string; goal: string }[];
  /** Tasks whose needs are met and that still cannot start, and gates that wait for a person. */
  waiting: { id: string; reason: string }[];
}

export async function status(team: Team, options: RunOption = {}): Promise<Status> {
  return statusOf(team, await openRun(team, options));
}

export async function statusOf(team: Team, snapshot: Snapshot): Promise<Status> {
  const { run, state, tip } = snapshot;
  const readiness = readinessIn(run, state);
  const isDispatched = hasDispatcher(team, state.run);
  const phase = phaseOf(run, state);
  const question =
    phase === "paused" ? withOutput(team.repo, state, state.question ?? dueQuestion(run, state)) : undefined;
  const failed = question && FAILURES.includes(question.reason) ? question.task : undefined;
  const tasks = tasksAsShown(run).map(({ task, needs }): TaskStatus => {
    const { id, kind, goal } = task;
    const { state: standing, wait, stale } = readiness(task);
    const record = state.tasks.get(id);
    const local =
      standing === "claimed" && record?.open ? readAttempt(team.repo, state.run, record.open.handoff) : undefined;
    return {
      id,
      state: standing,
      attempt: record?.attempt ?? 0,
      kind,
      role: roleOf(run, task)?.name,
      goal,
      needs,
      wait: wait && { why: wait.why, on: wait.on, reason: describeWait(wait) },
      stale,
      by: standing === "claimed" ? record?.open?.by : undefined,
      startedAt: record?.open?.time,
      isUnattended: (local?.dispatched && !isDispatched) || undefined,
      hasFailed: id === failed || record?.blocked ? true : undefined,
      worktree: local?.worktree,
      log: local?.dispatched ? logPath(team.repo, state.run, local) : undefined,
      pins: standing === "waiting" ? digestOf(record?.open?.pins ?? []) : undefined,
    };
  });
  const landing = await landingOf(team, snapshot);
  const found: Status = {
    run: state.run,
    goal: run.plan.goal,
    state: landing?.isReverted ? "reverted" : phase,
    landed: landing?.isReverted === false,
    tip,
    artifacts: run.header.artifacts,
    question: question && (await described(question)),
    asking: liveQuestions(state),
    tasks,
    usage: usageOfRun(team.repo, state),
    hasDispatcher: isDispatched,
  };
  const owed =
    phase === "complete" && run.header.workflow && (await import("../../protocol/step-checks.ts")).owedStep(run);
  return { ...found, next: owed ? `team do ${shellWord(owed.next)} --run ${state.run}` : nextCommand(found) };
}

/** A question with its summary. Why an attempt failed is recorded in English, and given here in the reader's language. */
export async function described(question: Question): Promise<Question & { summary: string }> {
  const isOurs = question.text && currentLanguage() !== "en" && ["agent", "budget"].includes(question.reason);
  const text = isOurs
    ? (await import("../../messages/recorded.ts")).inReadersLanguage(question.text ?? "")
    : question.text;
  return { ...question, summary: describeQuestion({ ...question, text }) };
}

function nextCommand({
  run,
  state,
  landed,
  question,
  asking: [asked],
  tasks,
  hasDispatcher,
}: Status): string | undefined {
  if (landed || state === "cancelled" || state === "reverted") return undefined;
  if (question) return answerCommand(question, run);
  if (asked) return askingCommand(asked, run);
  if (state === "complete") return `team land --run ${run}`;
  const gate = state === "waiting" ? tasks.find((task) => task.pins) : undefined;
  if (gate) return approveCommand(run, gate);
  // A second dispatcher would be refused.
  return hasDispatcher ? `team log --follow --run ${run}` : `team run --run ${run}`;
}

export function approveCommand(run: string, { id, pins = "" }: Pick<TaskStatus, "id" | "pins">): string {
  return `team approve ${shellWord(id)} --quote "Approved" --ref terminal --pins ${pins.slice(0, 12)} --run ${run}`;
}

/** The tasks that may be claimed now. */
export async function next(team: Team, options: RunOption = {}): Promise<Next> {
  const { run, state } = await openRun(team, options);
  const readiness = readinessIn(run, state);
  const waiting: Next["waiting"] = [];
  run.order.forEach((task) => {
    const { state: standing, wait = standing === "waiting" ? { why: "answer" as const, on: [] } : undefined } =
      readiness(task);
    if (wait && wait.why !== "needs") waiting.push({ id: task.id, reason: describeWait(wait) });
  });
  const tasks = readyTasks(run, state).map((task) => ({
    id: task.id,
    role: roleOf(run, task)?.name ?? "",
    goal: task.goal,
  }));
  return { run: state.run, state: phaseOf(run, state), tasks, waiting };
}
