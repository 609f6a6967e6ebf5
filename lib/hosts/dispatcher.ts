import { removeWorktree } from "../git/worktrees.ts";
import { asTeamError, hasCode, TeamError } from "../messages/errors.ts";
import { limitsOf, requireOwnProject } from "../project/config.ts";
import type { Task } from "../protocol/graph.ts";
import type { AttemptId } from "../protocol/layout.ts";
import { phaseOf, readyTasks } from "../protocol/readiness.ts";
import { completeClaim, type RecordedClaim, recordClaim } from "../runs/claim.ts";
import { cleanAttempts } from "../runs/clean.ts";
import { type LocalAttempt, localAttempts, logPath } from "../runs/local.ts";
import { outcome, type RunOutcome } from "../runs/outcome.ts";
import { selectRun } from "../runs/selection.ts";
import { settle } from "../runs/settle.ts";
import { loadRun, type Snapshot } from "../runs/snapshot.ts";
import { lockPath, type RunOption, requirePerson, type Team } from "../runs/team.ts";
import { holdersOf, withLock } from "../system/lock.ts";
import { type AgentOptions, type Assignment, assign, type DispatchContext } from "./assignment.ts";
import { type AttemptEnd, runAttempt } from "./attempt.ts";
import { recoverAttempts } from "./recovery.ts";
import { watchRuns } from "./wakeup.ts";

export type Activity = AttemptId &
  (
    | { type: "started"; host: string; log: string }
    | { type: "output"; text: string }
    | { type: "finishing" }
    | { type: "ended"; end: AttemptEnd }
  );

export interface DispatchOptions extends RunOption, AgentOptions {
  /** Agents at once. */
  jobs?: number;
  onActivity?: (activity: Activity) => void;
}

export interface Dispatched extends RunOutcome {
  /** Ready tasks that nothing here can run. */
  unassigned: { task: string; reason: string }[];
  interrupted: boolean;
}

/** Runs agents until the run is complete, or nothing more can happen without a person. */
export async function dispatch(team: Team, options: DispatchOptions = {}): Promise<Dispatched> {
  requirePerson(team, "run");
  const project = await requireOwnProject(team.repo, team.checkout);
  const run = await selectRun(team, options);
  await loadRun(team, run);
  const dispatcher = new Dispatcher({ team, project, options }, run, options);
  const lock = lockPath(team, `${run}-dispatch`);
  let hasLock = false;
  const work = (): Promise<void> => {
    hasLock = true;
    return dispatcher.work();
  };
  await withLock(lock, work, 0).catch((error) => {
    throw hasLock || !hasCode(error, "LOCK_BUSY")
      ? error
      : new TeamError("RUN_BUSY", { run, pid: holdersOf(lock)[0]?.pid ?? 0 });
  });
  return {
    ...(await outcome(team, { run })),
    unassigned: dispatcher.unassigned,
    interrupted: team.signal?.aborted ?? false,
  };
}

class Dispatcher {
  unassigned: Dispatched["unassigned"] = [];
  readonly #context: DispatchContext;
  readonly #run: string;
  readonly #jobs: number;
  readonly #report: (activity: Activity) => void;
  readonly #running = new Map<LocalAttempt, AbortController>();
  /** Worktrees whose work was delivered. */
  readonly #spare: string[] = [];
  #failure?: TeamError;
  #wake = (): void => {};

  constructor(context: DispatchContext, run: string, { jobs, onActivity }: DispatchOptions) {
    this.#context = context;
    this.#run = run;
    this.#jobs = jobs ?? limitsOf(context.project).jobs;
    this.#report = onActivity ?? (() => {});
  }

  async work(): Promise<void> {
    const { team } = this.#context;
    await recoverAttempts(team, this.#run, ({ task, attempt }, end) =>
      this.#report({ type: "ended", task, attempt, end }),
    );
    const wake = (): void => this.#wake();
    const stopWatching = await watchRuns(team.repo, wake);
    team.signal?.addEventListener("abort", wake);
    for (;;) {
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      // An attempt that ends during the step may have made more tasks ready.
      const wasIdle = this.#running.size === 0;
      await this.#step().catch((error) => this.#fail(error));
      if (this.#running.size > 0) await woken;
      else if (wasIdle) break;
    }
    team.signal?.removeEventListener("abort", wake);
    await stopWatching();
    for (const path of this.#spare) await removeWorktree(team.repo, path);
    await cleanAttempts(
      team,
      this.#run,
      localAttempts(team.repo, this.#run).filter(({ dispatched }) => dispatched),
    );
    if (this.#failure) throw this.#failure;
  }

  #fail(error: unknown): void {
    if (!hasCode(error, "INTERRUPTED")) this.#failure ??= asTeamError(error);
    for (const stop of this.#running.values()) stop.abort();
  }

  /** Stops the agents whose work is no longer wanted, then fills the free places. */
  async #step(): Promise<void> {
    const { team } = this.#context;
    if (this.#failure || team.signal?.aborted) return this.#fail(new TeamError("INTERRUPTED", {}));
    let snapshot = await settle(team, this.#run);
    const isActive = phaseOf(snapshot.run, snapshot.state) === "active";
    for (const [{ task, handoff }, stop] of this.#running) {
      if (!isActive || snapshot.state.tasks.get(task)?.open?.handoff !== handoff) stop.abort();
    }
    this.unassigned = [];
    while (this.#running.size < this.#jobs && !team.signal?.aborted && !this.#failure) {
      const pick = await this.#pick(snapshot);
      if (!pick) return;
      const claimed = await this.#claim(pick.task, pick.assignment);
      snapshot = claimed?.snapshot ?? (await loadRun(team, this.#run));
      if (claimed) this.#start(claimed, pick.assignment);
    }
  }

  async #pick(snapshot: Snapshot): Promise<{ task: Task; assignment: Assignment } | undefined> {
    this.unassigned = [];
    const winding = new Set(Array.from(this.#running.keys(), ({ task }) => task));
    // A task whose last agent is still being stopped must not run twice at once.
    for (const task of readyTasks(snapshot.run, snapshot.state).filter(({ id }) => !winding.has(id))) {
      const assignment = await assign(this.#context, snapshot, task);
      if (!("unavailable" in assignment)) return { task, assignment };
      this.unassigned.push({ task: task.id, reason: assignment.unavailable });
    }
    return undefined;
  }

  /** Undefined if someone else came first, or the run has changed. */
  #claim(task: Task, { assignee }: Assignment): Promise<RecordedClaim | undefined> {
    return recordClaim(this.#context.team, this.#run, task.id, assignee).catch((error) => {
      if (hasCode(error, "ALREADY_CLAIMED", "NOT_READY", "RUN_PAUSED", "RUN_CANCELLED", "RUN_COMPLETE", "UNKNOWN_TASK"))
        return undefined;
      throw error;
    });
  }

  #start(claimed: RecordedClaim, assignment: Assignment): void {
    const stop = new AbortController();
    this.#running.set(claimed.attempt, stop);
    this.#attend(claimed, assignment, stop.signal)
      .catch((error) => this.#fail(error))
      .finally(() => {
        this.#running.delete(claimed.attempt);
        this.#wake();
      });
  }

  async #attend(claimed: RecordedClaim, assignment: Assignment, signal: AbortSignal): Promise<void> {
    const { team } = this.#context;
    const id = { task: claimed.attempt.task, attempt: claimed.attempt.attempt };
    this.#report({ type: "started", ...id, host: assignment.host.name, log: logPath(team.repo, this.#run, id) });
    const claim = await completeClaim(team, claimed, { reuse: this.#spare.pop() });
    const end = await runAttempt(this.#context, assignment, claimed, claim, {
      signal,
      onOutput: (text) => this.#report({ type: "output", ...id, text }),
      onFinishing: () => this.#report({ type: "finishing", ...id }),
    });
    if (end.kind === "finished" && end.finished.outcome !== "blocked") this.#spare.push(claim.worktree as string);
    this.#report({ type: "ended", ...id, end });
  }
}
