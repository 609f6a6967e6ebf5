// Takes runs all the way to the branch. Their work overlaps, and they land one at a time.

import { serves } from "../clone/serving.ts";
import { requirePerson, type Team } from "../clone/team.ts";
import { syncForLanding } from "../commands/land/base.ts";
import { type Landed, type LandOptions, land } from "../commands/land/land.ts";
import { sendBackFailure } from "../commands/land/landing-checks.ts";
import { readHead } from "../git/refs.ts";
import { unlandedRuns } from "../history/run-list.ts";
import { loadRun } from "../history/snapshot.ts";
import { chooseRun } from "../journal/selection.ts";
import { say } from "../messages/catalogue.ts";
import { asTeamError, type ErrorReport, hasCode } from "../messages/errors.ts";
import { limitsOf, requireOwnProject } from "../project/config.ts";
import { type Dispatched, type DispatchOptions, dispatch } from "./dispatch/dispatcher.ts";

/** A base that moves faster than the run can follow would otherwise keep agents at work for ever. */
const MOST_SYNCS = 10;

export interface QueueOptions extends DispatchOptions, Pick<LandOptions, "onNotice"> {
  /** Every open run that this clone works on, in place of one. */
  all?: boolean;
}

export interface QueuedRun {
  run: string;
  /** Absent if it was held back. */
  landed?: Landed;
  /** How it stood when its agents last stopped. */
  report?: Dispatched;
  /** What held it back, unless that is a question in its report. */
  error?: ErrorReport;
}

export interface Queued {
  /** The oldest first. */
  runs: QueuedRun[];
}

/** A run on its way. `work` has agents do what they can, and tells whether the run is then complete. */
interface Passage extends Pick<LandOptions, "onNotice"> {
  run: string;
  work(): Promise<boolean>;
}

type Limiter = <Value>(work: () => Promise<Value>) => Promise<Value>;

/** Lets so many pieces of work go on at once, and the others in the order of their coming. */
function limiter(places: number): Limiter {
  const waiting: (() => void)[] = [];
  let free = places;
  return async (work) => {
    if (free-- <= 0) await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      free++;
      waiting.shift()?.();
    }
  };
}

/** Goes on through work, sync, conflict, review and checks until each run has landed, or needs a person. */
export async function landRuns(team: Team, { all, ...options }: QueueOptions = {}): Promise<Queued> {
  requirePerson(team, "run");
  const ids = all ? await openRuns(team) : [await chooseRun(team, options)];
  const jobs = options.jobs ?? limitsOf(await requireOwnProject(team.repo, team.checkout)).jobs;
  const atOnce = Math.max(Math.min(ids.length, jobs), 1);
  const [inPlace, inTurn] = [limiter(atOnce), limiter(1)];
  const runs = ids.map(async (run): Promise<QueuedRun> => {
    const entry: QueuedRun = { run };
    // Tasks of different runs may have one name.
    const onActivity: DispatchOptions["onActivity"] = (activity) =>
      options.onActivity?.(ids.length > 1 ? { ...activity, task: `${run.slice(-6)} ${activity.task}` } : activity);
    const work = async (): Promise<boolean> => {
      entry.report = await inPlace(() =>
        dispatch(team, { ...options, run, jobs: Math.floor(jobs / atOnce), onActivity }),
      );
      return entry.report.state === "complete" && !entry.report.interrupted;
    };
    try {
      entry.landed = await drive(team, { run, work, onNotice: options.onNotice }, inTurn);
      if (entry.landed && ids.length > 1) options.onNotice?.(say("queue.landed", { run }));
    } catch (error) {
      if (!all) throw error;
      entry.error = asTeamError(error).toJSON();
    }
    return entry;
  });
  return { runs: await Promise.all(runs) };
}

async function openRuns(team: Team): Promise<string[]> {
  return (await unlandedRuns(team))
    .filter((snapshot) => serves(team, snapshot))
    .sort((one, other) => one.run.header.createdAt.localeCompare(other.run.header.createdAt))
    .map(({ state }) => state.run);
}

/** A run whose checks fail with the base gives up its turn, and gets one try at mending that. */
async function drive(team: Team, passage: Passage, inTurn: Limiter): Promise<Landed | undefined> {
  const { run, work, onNotice } = passage;
  for (let mayMend = true; ; mayMend = false) {
    const before = await loadRun(team, run);
    try {
      const landed = (await work()) ? await inTurn(() => syncAndLand(team, passage)) : undefined;
      const snapshot = await loadRun(team, run);
      const hasJustFailed = snapshot.state.question?.reason === "checks-failed" && snapshot.tip !== before.tip;
      const isRedTogether = hasJustFailed && snapshot.state.syncedTo !== undefined;
      if (landed || !mayMend || !isRedTogether || !(await sendBackFailure(team, snapshot))) return landed;
    } catch (error) {
      if (!mayMend || !hasCode(error, "LAND_CHECKS_FAILED")) throw error;
    }
    onNotice?.(say("queue.mending", { run }));
  }
}

/** The run keeps its turn while it resolves conflicts and is reviewed again, or each landing would undo that work. */
async function syncAndLand(team: Team, { run, work, onNotice }: Passage): Promise<Landed | undefined> {
  for (let syncs = 0; !team.signal?.aborted; syncs++) {
    try {
      return await land(team, { run, onNotice });
    } catch (error) {
      if (syncs === MOST_SYNCS || !hasCode(error, "LAND_CONFLICT", "LAND_CHANGES_PINS", "BASE_DIVERGED")) throw error;
    }
    onNotice?.(say("queue.syncing", { run }));
    await syncForLanding(team, await loadRun(team, run), (await readHead(team.repo)).commit as string);
    if (!(await work())) break;
  }
  return undefined;
}
