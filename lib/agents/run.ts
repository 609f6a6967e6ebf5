// The whole job of `team run` and `team do`: make a run or find it, then have agents work on it.
import { requirePerson, type Team } from "../clone/team.ts";
import { type Started, type StartOptions, start } from "../commands/start/start.ts";
import type { StepOptions, StepTaken } from "../commands/start/steps.ts";
import type { Usage } from "../generated/types.ts";
import { type Dispatched, type DispatchOptions, dispatch } from "./dispatch/dispatcher.ts";
import type { GoalOptions, Halted } from "./drafting/start-goal.ts";
import type { Queued } from "./queue.ts";

export interface RunOptions extends DispatchOptions {
  /** Goes on until the run has landed, or needs a person. */
  land?: boolean;
  /** With `land`: every open run, in turn. */
  all?: boolean;
}

/** How the agents' work ended. `planning` came before the run, whose record does not hold it. */
export type Ran<Options> = ("land" extends keyof Options ? Dispatched | Queued : Dispatched) & { planning?: Usage };

export type RunGoalOptions = GoalOptions & Omit<RunOptions, "run" | "all">;

export interface RunPlanOptions extends Omit<StartOptions, "reuse">, Omit<RunOptions, "run" | "all"> {
  onStarted?: (started: Started) => void | Promise<void>;
}

export interface RunStepOptions extends StepOptions, DispatchOptions {
  onStarted?: (taken: StepTaken) => void;
}

/** Goes on with a run that exists. */
export async function continueRun<Options extends RunOptions>(team: Team, options: Options): Promise<Ran<Options>> {
  const work = options.land ? (await import("./queue.ts")).landRuns : dispatch;
  return { ...(await work(team, options)), planning: options.spent } as Ran<Options>;
}

/** Drafts a plan, starts it and has agents do it. The same goal again goes on with its run, until that has landed. */
export async function runGoal<Options extends RunGoalOptions>(
  team: Team,
  options: Options,
): Promise<Ran<Options> | Halted> {
  const started = await (await import("./drafting/start-goal.ts")).startGoal(team, options);
  if ("state" in started) return started;
  return continueRun<Options>(team, { ...options, run: started.run, spent: started.planning });
}

/** Starts a plan and has agents do it. The same plan again goes on with its run, until that has landed. */
export async function runPlan<Options extends RunPlanOptions>(team: Team, options: Options): Promise<Ran<Options>> {
  requirePerson(team, "run");
  const { plan, includeDirty, manager, shared } = options;
  const started = await start(team, { plan, includeDirty, manager, shared, reuse: true });
  await options.onStarted?.(started);
  return continueRun<Options>(team, { ...options, run: started.run });
}

/** Takes a step of the project's workflow and has agents do it. `nextSteps` can follow a run that is complete. */
export async function runStep(team: Team, options: RunStepOptions): Promise<Dispatched & { nextSteps: string[] }> {
  const { stepsAfter, takeStep } = await import("../commands/start/steps.ts");
  const taken = await takeStep(team, options);
  options.onStarted?.(taken);
  const report = await dispatch(team, { ...options, run: taken.run });
  return { ...report, nextSteps: report.state === "complete" ? await stepsAfter(team, taken.run) : [] };
}
