// While agents think, does what the run would otherwise wait for afterwards.
import { lockPath, type Team } from "../../clone/team.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import type { Project } from "../../project/config.ts";
import { withLock } from "../../system/lock.ts";
import { sleep } from "../../system/processes.ts";
import { filesKey } from "../../worktrees/check-memory.ts";
import { checkCommit } from "../../worktrees/checks.ts";
import { stockSpares } from "../../worktrees/pool/spares.ts";
import { finalChecks, mayChangeFiles, nextInLine } from "./remaining.ts";

/** An agent that is quicker than this would only be slowed by the company. */
const QUIET_MS = 5000;

export class WorkAhead {
  readonly #team: Team;
  readonly #project: Project;
  readonly #jobs: number;
  #latest?: { snapshot: Snapshot; running: number };
  #waiting?: AbortController;
  /** The final checks that were begun early, and the files that they run on. */
  #checking?: { files: string; stop: AbortController };
  #queue: Promise<unknown> = Promise.resolve();

  constructor(team: Team, project: Project, jobs: number) {
    this.#team = team;
    this.#project = project;
    this.#jobs = jobs;
  }

  /** Told of the run whenever the dispatcher has nothing left to do but wait for `running` agents. */
  consider(snapshot: Snapshot, running: number): void {
    // The dispatcher also looks when nothing has happened.
    if (snapshot.tip === this.#latest?.snapshot.tip && running === this.#latest.running) return;
    this.#latest = { snapshot, running };
    if (this.#checking && mayChangeFiles(snapshot)) this.#stopChecking();
    this.waitAnew();
  }

  /** Also told when an agent begins. Until then, the install that is to be copied may not be there. */
  waitAnew(): void {
    this.#waiting?.abort();
    if (!this.#latest?.running) return;
    const { snapshot, running } = this.#latest;
    const waiting = new AbortController();
    this.#waiting = waiting;
    const work = async (): Promise<void> => {
      if (waiting.signal.aborted) return;
      await stockSpares(this.#project, Math.min(this.#jobs - running, nextInLine(snapshot)));
      // In a shared run, another machine may well be the one to complete it.
      if (!mayChangeFiles(snapshot) && !snapshot.run.header.published) await this.#checkEarly(snapshot, waiting.signal);
    };
    sleep(QUIET_MS, waiting.signal).then(() => {
      // Whatever fails here is done again, and reported, when the run needs it.
      this.#queue = this.#queue.then(work).catch(() => {});
    });
  }

  /** Stops what has been begun, and waits until it has cleared up. */
  async end(): Promise<void> {
    this.#waiting?.abort();
    this.#stopChecking();
    await this.#queue;
  }

  #stopChecking(): void {
    this.#checking?.stop.abort();
    this.#checking = undefined;
  }

  /** Only reviews are left, so the files are final if those pass. The run's last step then finds the outcome. */
  async #checkEarly(snapshot: Snapshot, outdated: AbortSignal): Promise<void> {
    const team = this.#team;
    const { state, tip, tree } = snapshot;
    const commands = finalChecks(snapshot);
    const files = await filesKey(team, tree);
    const haveRun = (state.checkedAt ?? -1) > state.changedAt || files === this.#checking?.files;
    if (commands.length === 0 || haveRun || outdated.aborted) return;
    const stop = new AbortController();
    this.#checking = { files, stop };
    const interrupt = (): void => stop.abort();
    team.signal?.addEventListener("abort", interrupt);
    const id = { task: "checks", attempt: state.sequence };
    await withLock(
      lockPath(team, `${state.run}-checks`),
      () => checkCommit({ ...team, signal: stop.signal }, state.run, tip, commands, id),
      0,
    ).finally(() => team.signal?.removeEventListener("abort", interrupt));
  }
}
