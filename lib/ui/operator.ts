// The long jobs that the page starts: agents on a run, and a landing. They outlive the request that asked for them.
import { continueRun } from "../agents/run.ts";
import type { Team } from "../clone/team.ts";
import { land } from "../commands/land/land.ts";
import type { Usage } from "../generated/types.ts";
import { asTeamError, type ErrorReport } from "../messages/errors.ts";

const MOST_NOTICES = 8;

/** The last job on a run. */
export interface Job {
  kind: "run" | "land";
  isBusy: boolean;
  notices: string[];
  error?: ErrorReport;
}

/** What holds for every dispatch of a run from this page. */
export interface Terms {
  budget?: number;
  spent?: Usage;
}

type Work = (team: Team, note: (text: string) => void) => Promise<ErrorReport | undefined>;

export class Operator {
  readonly #team: Team;
  readonly #onChange: () => void;
  readonly #jobs = new Map<string, Job>();
  /** Agents cost money, so only the runs that a person ran from the page go on by themselves after an answer. */
  readonly #terms = new Map<string, Terms>();
  /** An answer may come just as a dispatch ends for the lack of one. */
  readonly #answered = new Set<string>();
  readonly #underWay = new Set<Promise<void>>();

  constructor(team: Team, onChange: () => void) {
    this.#team = team;
    this.#onChange = onChange;
  }

  jobOf(run: string): Job | undefined {
    return this.#jobs.get(run);
  }

  /** Has agents work on a run, now and after each later answer. With `lands`, this once until it has landed. */
  run(run: string, terms: Terms = {}, lands = false): void {
    const before = this.#terms.get(run);
    const kept = { budget: terms.budget ?? before?.budget, spent: terms.spent ?? before?.spent };
    this.#terms.set(run, kept);
    if (this.#jobs.get(run)?.isBusy) return void this.#answered.add(run);
    this.#begin(run, "run", async (team, onNotice) => {
      const ran = await continueRun(team, { ...kept, run, land: lands, attended: true, onNotice });
      if ("runs" in ran) return ran.runs.find(({ error }) => error)?.error;
      for (const { task, reason } of ran.unassigned) onNotice(`${task}: ${reason}`);
    });
  }

  /** After an answer. */
  carryOn(run: string): void {
    if (this.#terms.has(run)) this.run(run);
    // Why a landing failed is no longer news.
    else if (!this.#jobs.get(run)?.isBusy) this.#jobs.delete(run);
  }

  land(run: string): void {
    if (!this.#jobs.get(run)?.isBusy)
      this.#begin(run, "land", async (team, onNotice) => void (await land(team, { run, onNotice })));
  }

  /** Once the team's signal has stopped the agents, waits until their work is saved. */
  async ended(): Promise<void> {
    await Promise.all(this.#underWay);
  }

  #begin(run: string, kind: Job["kind"], work: Work): void {
    const job: Job = { kind, isBusy: true, notices: [] };
    const note = (text: string): void => {
      job.notices = [...job.notices.filter((each) => each !== text), text].slice(-MOST_NOTICES);
      this.#onChange();
    };
    this.#jobs.set(run, job);
    const done = work({ ...this.#team, warn: ({ message }) => note(message) }, note)
      .catch((cause) => asTeamError(cause).toJSON())
      .then((error) => {
        // Then a dispatcher in a terminal is doing what was asked.
        job.error = error?.code === "RUN_BUSY" ? undefined : error;
        job.isBusy = false;
        this.#underWay.delete(done);
        if (this.#answered.delete(run) && !this.#team.signal?.aborted) this.run(run);
        this.#onChange();
      });
    this.#underWay.add(done);
    this.#onChange();
  }
}
