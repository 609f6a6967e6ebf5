import type { LocalAttempt } from "../../clone/attempts.ts";
import { isOpen, localAttempts, readAttempt } from "../../clone/attempts.ts";
import { logPath } from "../../clone/command-output.ts";
import { watchRuns } from "../../clone/ref-watcher.ts";
import { agreeToServe, serves } from "../../clone/serving.ts";
import { dispatchLock, lockPath, type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { completeClaim, type RecordedClaim, recordClaim } from "../../commands/attempt/claim.ts";
import { cleanAttempts } from "../../commands/attempt/clean.ts";
import { settle } from "../../commands/settle/settle.ts";
import { outcome, type RunOutcome } from "../../commands/show/outcome.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import { hasEnded, loadRun, type Snapshot } from "../../history/snapshot.ts";
import { Packer } from "../../journal/packing.ts";
import { catchUp, chooseRun } from "../../journal/selection.ts";
import { keepUsageIfStopped } from "../../journal/stopped-usage.ts";
import { asTeamError, hasCode, TeamError } from "../../messages/errors.ts";
import { limitsOf, type Project } from "../../project/config.ts";
import { frozenRoleNamed } from "../../project/roles/roster.ts";
import type { LiveQuestion } from "../../protocol/asking.ts";
import { type Run, roleOf, type Task } from "../../protocol/graph.ts";
import type { AttemptId } from "../../protocol/paths.ts";
import { automaticStep, phaseOf, readyTasks } from "../../protocol/readiness.ts";
import { claimedRecords } from "../../protocol/state.ts";
import { holdersOf, withLock } from "../../system/lock.ts";
import { discardWorktree, vacate } from "../../worktrees/discard.ts";
import { saveWork } from "../../worktrees/work.ts";
import type { Activity } from "./activity.ts";
import { WorkAhead } from "./ahead.ts";
import { type AgentOptions, type Assignment, assign, type DispatchContext } from "./assignment.ts";
import { runAttempt, stopAttempt } from "./attempt.ts";
import { runsNothing } from "./briefing.ts";
import type { Peers } from "./peers.ts";
import { longestChainFirst } from "./priority.ts";
import { recoverAttempts } from "./recovery.ts";

export interface DispatchOptions extends RunOption, AgentOptions {
  /** Agents at once. */
  jobs?: number;
  /** Takes only the tasks of these roles. */
  roles?: string[];
  /** Waits while there is nothing to do here, until the run ends or needs a person. */
  stay?: boolean;
  /** Where a shared run is, if this clone cannot tell. */
  remote?: string;
  onActivity?: (activity: Activity) => void;
}

export interface Dispatched extends RunOutcome {
  /** Ready tasks that nothing here can run. */
  unassigned: { task: string; reason: string }[];
  /** The tool calls that hosts refused to this dispatch's agents. */
  denied: (AttemptId & { call: string })[];
  interrupted: boolean;
}

/** Runs agents until the run is complete, or nothing more can happen without a person. */
export async function dispatch(caller: Team, options: DispatchOptions = {}): Promise<Dispatched> {
  requirePerson(caller, "run");
  const team = { ...caller, followsBase: true, patient: true };
  const run = await chooseRun(team, options);
  await catchUp(team, run, options.remote);
  const project = await projectOfRun(team, run);
  const snapshot = await loadRun(team, run);
  if (!options.run && !serves(team, snapshot)) throw new TeamError("RUN_NOT_SERVED", { run });
  const roles = options.roles && roleIds(project, snapshot.run, options.roles);
  agreeToServe(team, snapshot);
  const hasPeers = snapshot.run.header.published && !hasEnded(snapshot);
  const peers = hasPeers ? await (await import("./peers.ts")).joinPeers(team, snapshot) : undefined;
  const dispatcher = new Dispatcher({ team, project, options }, run, { ...options, roles }, peers);
  const lock = lockPath(team, dispatchLock(run));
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
    denied: dispatcher.denied,
    interrupted: team.signal?.aborted ?? false,
  };
}

function roleIds(project: Project, { header }: Run, names: string[]): string[] {
  return names.map((name) => {
    const role = frozenRoleNamed(project, header, name);
    if (role) return role.id;
    throw new TeamError("ROLE_NOT_IN_RUN", { role: name, run: header.id, known: header.roles.map(({ name }) => name) });
  });
}

class Dispatcher {
  unassigned: Dispatched["unassigned"] = [];
  readonly denied: Dispatched["denied"] = [];
  readonly #context: DispatchContext;
  readonly #run: string;
  readonly #jobs: number;
  readonly #options: DispatchOptions;
  readonly #peers?: Peers;
  readonly #ahead: WorkAhead;
  readonly #report: (activity: Activity) => void;
  readonly #running = new Map<LocalAttempt, AbortController>();
  /** Those that pass a person's words on to their agents. */
  readonly #followers = new Map<LocalAttempt, (snapshot: Snapshot) => void>();
  /** Those whose agents wait for a person. They take no place among the jobs. */
  readonly #asking = new Set<LocalAttempt>();
  /** Why tasks were left to others, so that each reason is told once. */
  readonly #told = new Set<string>();
  /** Tasks whose attempt ended in an error of ours. They are not tried again in this dispatch. */
  readonly #troubled = new Set<string>();
  /** The first such error. It is thrown when the other tasks have gone as far as they can. */
  #trouble?: TeamError;
  /** An error of the whole run, which stops every agent. */
  #failure?: TeamError;
  /** Once it is set nothing more is claimed, but the agents in flight go on. */
  #setupFailure?: TeamError;
  #wake = (): void => {};

  constructor(context: DispatchContext, run: string, options: DispatchOptions, peers?: Peers) {
    this.#context = context;
    this.#run = run;
    this.#options = options;
    this.#peers = peers;
    this.#jobs = options.jobs ?? limitsOf(context.project).jobs;
    this.#ahead = new WorkAhead(context.team, context.project, this.#jobs);
    this.#report = options.onActivity ?? (() => {});
  }

  async work(): Promise<void> {
    const { team } = this.#context;
    await recoverAttempts(team, this.#run, ({ task, attempt }, end) =>
      this.#report({ type: "ended", task, attempt, end }),
    ).catch((error) => {
      this.#trouble = asTeamError(error);
    });
    const packer = new Packer(team, this.#run);
    const wake = (): void => this.#wake();
    const stopWatching = await watchRuns(team.repo, wake);
    // A step may be waiting for checks or a remote, and the agents must not wait for that.
    const interrupt = (): void => this.#fail(new TeamError("INTERRUPTED", {}));
    team.signal?.addEventListener("abort", interrupt);
    for (;;) {
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      // An attempt that ends during the step may have made more tasks ready.
      const wasIdle = this.#running.size === 0;
      const snapshot = await this.#step().catch((error) => this.#fail(error));
      if (snapshot) packer.keepUp(snapshot);
      if (snapshot) this.#ahead.consider(snapshot, this.#running.size);
      if (this.#running.size > 0 || (snapshot && this.#waitsForOthers(snapshot))) await woken;
      else if (wasIdle) break;
    }
    team.signal?.removeEventListener("abort", interrupt);
    await stopWatching();
    await this.#ahead.end();
    await cleanAttempts(
      team,
      this.#run,
      localAttempts(team.repo, this.#run).filter(({ dispatched }) => dispatched),
    );
    await packer.finish();
    const failure = this.#failure ?? this.#setupFailure ?? this.#trouble;
    if (failure) throw failure;
  }

  #fail(error: unknown): undefined {
    if (!hasCode(error, "INTERRUPTED")) this.#failure ??= asTeamError(error);
    for (const stop of this.#running.values()) stop.abort();
    this.#wake();
  }

  get #isWindingDown(): boolean {
    return Boolean(this.#failure || this.#setupFailure || this.#context.team.signal?.aborted);
  }

  /** With nothing to do here, whether work may yet come of what others do. */
  #waitsForOthers(snapshot: Snapshot): boolean {
    const { run, state } = snapshot;
    if (this.#isWindingDown || this.#trouble || phaseOf(run, state) !== "active") return false;
    if (!this.#options.stay)
      return this.#peers !== undefined && (claimedRecords(state).length > 0 || automaticStep(run, state) !== undefined);
    for (const { task, reason } of this.unassigned) {
      if (!this.#told.has(reason)) this.#context.team.warn?.(new TeamError("LEFT_TO_OTHERS", { task, reason }));
      this.#told.add(reason);
    }
    return true;
  }

  /** Stops the agents whose work is no longer wanted, then fills the free places. Returns the run as it left it. */
  async #step(): Promise<Snapshot | undefined> {
    const { team } = this.#context;
    if (this.#failure || team.signal?.aborted) return undefined;
    const followed = await this.#peers?.keepUp([...this.#running.keys()], this.#report);
    let snapshot = followed && this.#peers?.leavesStep(followed) ? followed : await settle(team, this.#run);
    const isActive = phaseOf(snapshot.run, snapshot.state) === "active";
    for (const [attempt, stop] of this.#running) {
      if (!isActive || !isOpen(snapshot, attempt)) stop.abort();
      else this.#followers.get(attempt)?.(snapshot);
    }
    this.unassigned = [];
    while (this.#running.size - this.#asking.size < this.#jobs && !this.#isWindingDown) {
      const pick = await this.#pick(snapshot);
      if (!pick) break;
      await this.#peers?.giveWay(snapshot, this.#running.size);
      if (this.#isWindingDown) break;
      const claimed = await this.#claim(pick.task, pick.assignment);
      snapshot = claimed?.snapshot ?? (await loadRun(team, this.#run));
      if (claimed) this.#start(claimed, pick.assignment);
    }
    return snapshot;
  }

  async #pick(snapshot: Snapshot): Promise<{ task: Task; assignment: Assignment } | undefined> {
    const { roles } = this.#options;
    // A task whose last agent is still being stopped must not run twice at once.
    const passed = new Set([...this.#running.keys(), ...this.unassigned].map(({ task }) => task));
    const ready = readyTasks(snapshot.run, snapshot.state).filter(
      (task) =>
        !passed.has(task.id) &&
        !this.#troubled.has(task.id) &&
        (!roles || roles.includes(roleOf(snapshot.run, task)?.id ?? "")),
    );
    for (const task of longestChainFirst(snapshot.run, this.#peers?.spread(ready) ?? ready)) {
      const assignment = await assign(this.#context, snapshot, task);
      if (!("unavailable" in assignment)) return { task, assignment };
      this.unassigned.push({ task: task.id, reason: assignment.unavailable });
    }
    return undefined;
  }

  /** Undefined if someone else came first, the run has changed, or a grant was revoked. */
  #claim(task: Task, { assignee }: Assignment): Promise<RecordedClaim | undefined> {
    return recordClaim(this.#context.team, this.#run, task.id, assignee).catch((error) => {
      if (hasCode(error, "ALREADY_CLAIMED", "NOT_READY", "RUN_PAUSED", "RUN_CANCELLED", "RUN_COMPLETE", "UNKNOWN_TASK"))
        return undefined;
      if (!hasCode(error, "NOT_AUTHORIZED")) throw error;
      this.unassigned.push({ task: task.id, reason: error.message });
      return undefined;
    });
  }

  #start(claimed: RecordedClaim, assignment: Assignment): void {
    const stop = new AbortController();
    this.#running.set(claimed.attempt, stop);
    // A failure or an interrupt may have come while the claim was being recorded.
    if (this.#failure || this.#context.team.signal?.aborted) stop.abort();
    this.#attend(claimed, assignment, stop.signal)
      .catch((error) => this.#giveUp(claimed.attempt, asTeamError(error)))
      .finally(() => {
        this.#running.delete(claimed.attempt);
        this.#followers.delete(claimed.attempt);
        this.#wake();
      });
  }

  async #giveUp(attempt: LocalAttempt, error: TeamError): Promise<void> {
    const { team } = this.#context;
    const kind = hasCode(error, "INTERRUPTED") ? "stopped" : "failed";
    if (hasCode(error, "SETUP_FAILED")) this.#setupFailure ??= error;
    else if (kind === "failed") {
      this.#trouble ??= error;
      this.#troubled.add(attempt.task);
      // Submitted work stays for the next dispatch to hand off. So does whatever cannot be released now.
      if (readAttempt(team.repo, this.#run, attempt.handoff)?.phase !== "submitted")
        await stopAttempt(team, attempt).catch(() => {});
    }
    this.#report({ type: "ended", task: attempt.task, attempt: attempt.attempt, end: { kind, reason: error.message } });
  }

  #noteQuestion(attempt: LocalAttempt, question: LiveQuestion, closed: AbortSignal): void {
    if (closed.aborted) return;
    this.#asking.add(attempt);
    closed.addEventListener("abort", () => this.#asking.delete(attempt));
    this.#options.onQuestion?.({ ...question, run: this.#run }, closed);
    this.#wake();
  }

  async #attend(claimed: RecordedClaim, assignment: Assignment, signal: AbortSignal): Promise<void> {
    const { team } = this.#context;
    const id = { task: claimed.attempt.task, attempt: claimed.attempt.attempt };
    this.#report({ type: "started", ...id, host: assignment.host.name, log: logPath(team.repo, this.#run, id) });
    const begun = await completeClaim({ ...team, signal }, claimed, {
      runsNothing: runsNothing(assignment, claimed.snapshot, id.task),
    });
    this.#ahead.waitAnew();
    const end = await runAttempt(this.#context, assignment, begun, {
      signal,
      onOutput: (text) => this.#report({ type: "output", ...id, text }),
      onDenied: (call) => {
        this.denied.push({ ...id, call });
        this.#report({ type: "denied", ...id, call });
      },
      onFinishing: () => this.#report({ type: "finishing", ...id }),
      onQuestion: (question, closed) => this.#noteQuestion(claimed.attempt, question, closed),
      follow: (listener) => {
        this.#followers.set(claimed.attempt, listener);
        this.#wake();
      },
    });
    // Another worker may have released it while its checks ran.
    if (end.kind === "stopped") await saveWork(team, claimed.writer, claimed.attempt);
    if (end.kind !== "finished") await keepUsageIfStopped(team, begun.attempt);
    this.#report({ type: "ended", ...id, end });
    // The pool gets its files and dependencies for the next task. Work that was not delivered stays where it is.
    const worktree = begun.claim.worktree as string;
    if (end.kind === "finished" && end.finished.outcome !== "blocked") await discardWorktree(team, worktree);
    else if (!isOpen(await loadRun(team, this.#run), claimed.attempt)) await vacate(team, worktree);
  }
}
