// A run lasts far longer than a client waits for a call. So it goes on in the server, and each call waits a while.

import { z } from "zod";
import type { Activity } from "../agents/dispatch/activity.ts";
import type { Drafted } from "../agents/drafting/planner.ts";
import { readTaskList } from "../agents/drafting/task-list.ts";
import { continueRun, runGoal, runPlan } from "../agents/run.ts";
import type { Team } from "../clone/team.ts";
import type { Started } from "../commands/start/start.ts";
import { say } from "../messages/catalogue.ts";
import { lines } from "../messages/text-layout.ts";
import type { LiveQuestion } from "../protocol/asking.ts";
import { oneLine } from "../protocol/text.ts";
import { sleep } from "../system/processes.ts";
import { shortStatus } from "./short-status.ts";
import { badArguments, defineTool, inRun } from "./tool.ts";

/** Clients commonly give up on a call after a minute. */
const WAIT_SECONDS = 45;
const MOST_NEWS = 50;

const input = inRun({
  goal: z.string().regex(/\S/).optional(),
  file: z.string().optional(),
  quick: z.boolean().optional(),
  answers: z.array(z.string()).optional(),
  failingChecks: z.enum(["fix", "skip"]).optional(),
  budget: z.number().positive().optional(),
  wait: z.number().min(0).max(3600).optional(),
});
type Input = z.infer<typeof input>;

interface Progress {
  run?: string;
  /** What has happened since the last call returned. */
  news: string[];
  /** The questions that agents wait on. */
  asking: Set<LiveQuestion>;
  /** Ends the wait of the call that is under way. */
  wake?(): void;
}

interface Job {
  progress: Progress;
  ended: Promise<object>;
}

/** By what was asked for, until a call has returned how it ended. */
const jobs = new Map<string, Job>();
const closing = new AbortController();

/** Stops the agents of every job. Their work is saved, and the same call to a new server goes on with it. */
export function stopRuns(): void {
  closing.abort();
}

function newsOf(activity: Activity): string[] {
  const label = `${activity.task} #${activity.attempt}`;
  if (activity.type === "started") return [`${label}: ${say("progress.started", { host: activity.host })}`];
  if (activity.type !== "ended") return [];
  const { end } = activity;
  return [`${label}: ${end.kind === "finished" ? say(`outcome.${end.finished.outcome}`) : oneLine(end.reason, 200)}`];
}

async function work(caller: Team, { goal, file, run, wait, ...choices }: Input, progress: Progress): Promise<object> {
  const onNotice = (text: string): void => void progress.news.push(text);
  const team: Team = { ...caller, signal: closing.signal, warn: ({ message }) => onNotice(message) };
  const options = {
    ...choices,
    manager: true,
    onPlan({ leftOut = [] }: Drafted) {
      if (leftOut.length > 0) onNotice(lines(say("plan.leftOut"), ...leftOut));
    },
    onNotice,
    onActivity: (activity: Activity) => void progress.news.push(...newsOf(activity)),
    onQuestion(question: LiveQuestion & { run: string }, closed: AbortSignal) {
      progress.run = question.run;
      progress.asking.add(question);
      closed.addEventListener("abort", () => progress.asking.delete(question));
      progress.wake?.();
    },
    onStarted(started: Started) {
      progress.run = started.run;
    },
  };
  const wanted = goal ?? (file && (await readTaskList(team, file)));
  const ran = await (wanted
    ? runGoal(team, { ...options, goal: wanted })
    : file
      ? runPlan(team, { ...options, plan: file })
      : continueRun(team, { ...options, run }));
  return "tasks" in ran ? shortStatus(ran) : ran;
}

export const run = defineTool({
  description: `Have team's own agents plan, build and review goal (the person's words, verbatim) or file (a plan or \
any task list), or go on with run. While state is running, call again with the same arguments; with asking, first ask about question. If it returns \
questions or failingBase, ask the person, and pass their answers or failingChecks. quick: no planner. budget: USD.`,
  input,
  async call(team, given) {
    const subject = [given.goal, given.file, given.run];
    if (subject.filter((each) => each !== undefined).length > 1) badArguments(say("mcp.oneWork"));
    const ofRun = given.run && [...jobs].find(([, { progress }]) => progress.run === given.run);
    const key = ofRun ? ofRun[0] : JSON.stringify(subject);
    const fresh: Progress = { run: given.run, news: [], asking: new Set() };
    const job = jobs.get(key) ?? { progress: fresh, ended: work(team, given, fresh) };
    jobs.set(key, job);
    const waiting = new AbortController();
    job.progress.wake = () => waiting.abort();
    const signal = AbortSignal.any([waiting.signal, ...(team.signal ? [team.signal] : [])]);
    const hasEnded = await Promise.race([
      Promise.allSettled([job.ended]),
      sleep((given.wait ?? WAIT_SECONDS) * 1000, signal),
    ]);
    waiting.abort();
    const news = job.progress.news.splice(0).slice(-MOST_NEWS);
    const { run, asking } = job.progress;
    if (!hasEnded) return { state: "running", run, news, asking: asking.size > 0 ? [...asking] : undefined };
    jobs.delete(key);
    return { ...(await job.ended), news };
  },
});
