// From a person's words to a run that is ready for its agents.
import { rmSync } from "node:fs";
import { serves } from "../../clone/serving.ts";
import { requirePerson, type Team } from "../../clone/team.ts";
import { init } from "../../commands/configure/init.ts";
import { type Started, type StartOptions, start } from "../../commands/start/start.ts";
import type { Plan, Usage } from "../../generated/types.ts";
import { readHead } from "../../git/refs.ts";
import { placeAt } from "../../git/repository.ts";
import { unlandedRuns } from "../../history/run-list.ts";
import { say } from "../../messages/catalogue.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { findProject } from "../../project/config.ts";
import { detectEnvironment } from "../../project/environment/detect.ts";
import { preparationOf } from "../../project/environment/install-steps.ts";
import { storedJson } from "../../protocol/paths.ts";
import { readJson, replaceFile } from "../../system/files.ts";
import { checksAfter, type FailingBase, type FailingChecks, startTrial } from "./base-trial.ts";
import { comesFrom, completePlan, type DraftOptions, draft, type Request, requestOf, requireHost } from "./goal.ts";
import { needsChecks } from "./plan-checks.ts";
import type { Drafted } from "./planner.ts";

/** After this long, the person is told what the command is waiting for. */
const SILENCE_MS = 2000;

export interface GoalOptions extends DraftOptions, Omit<StartOptions, "plan" | "reuse"> {
  /** What to do if the project's checks fail before any work. Without a choice, no run is started then. */
  failingChecks?: FailingChecks | ((base: FailingBase) => Promise<FailingChecks | undefined>);
  /** The plan is settled, and its run starts once this returns, unless the signal has been aborted. */
  onPlan?: (draft: Required<Pick<Drafted, "plan">> & Drafted) => void | Promise<void>;
  onStarted?: (started: Started) => void;
  /** The command line that repeats this call, for the next step of an error. */
  command?: (goal: GoalOptions["goal"]) => string;
}

/** No run was started: the person must answer the planner, or decide about the base. */
export interface Halted {
  state: "waiting";
  questions: string[];
  failingBase?: FailingBase;
  /** What planning took. */
  usage?: Usage;
}

/** A draft that waits for the person's decision about the base. It is good for that commit. */
interface HeldDraft extends Drafted {
  commit?: string;
}

export async function startGoal(team: Team, options: GoalOptions): Promise<{ run: string; planning?: Usage } | Halted> {
  requirePerson(team, "run");
  const { includeDirty, manager, shared, onNotice } = options;
  // A remote that is not there is reported before the planner is paid.
  if (shared)
    await (await import("../../journal/remote/link.ts")).chooseRemote(team.repo, shared === true ? "" : shared);
  if (!(await findProject(team.repo, team.checkout))) {
    // Nothing is committed for a goal that no host could take.
    requireHost(team, { root: team.checkout }, [options]);
    const { project } = await init(team);
    onNotice?.(say("plan.initialised", { project }));
  }
  const request = await requestOf(team, options);
  const earlier = await runOfRequest(team, request);
  if (earlier) {
    onNotice?.(say("start.continued", { run: earlier }));
    return { run: earlier };
  }
  await tellEnvironment(team, request, options);
  const settled = await settledPlan(team, request, options);
  if ("state" in settled) return settled;
  await options.onPlan?.(settled);
  if (team.signal?.aborted) throw new TeamError("INTERRUPTED", {});
  const started = await start(team, { plan: settled.file, includeDirty, manager, shared, reuse: true }).catch(
    (error) => {
      // Starting the stored plan, as that error suggests, would start no agent.
      if (!hasCode(error, "DIRTY_INPUTS") || !options.command) throw error;
      throw Object.assign(error, { action: say("plan.takeDirty", { command: options.command(options.goal) }) });
    },
  );
  rmSync(heldFile(request), { force: true });
  options.onStarted?.(started);
  return { run: started.run, planning: settled.usage };
}

/** The unlanded run that this request started, so that repeating a command goes on with it. */
async function runOfRequest(team: Team, request: Request): Promise<string | undefined> {
  // A run from a remote can claim any words, and going on with it would run its commands.
  const runs = (await unlandedRuns(team)).filter((each) => serves(team, each));
  return runs.find(({ run }) => comesFrom(request, run.plan))?.state.run;
}

async function tellEnvironment({ repo }: Team, { project, checks }: Request, options: GoalOptions): Promise<void> {
  const detected = await detectEnvironment(placeAt(repo, project.root));
  const { install } = preparationOf(project.config, detected);
  for (const { lacking, ecosystem } of detected.parts)
    if (lacking) options.onNotice?.(say("plan.standIn", { tool: lacking.name, standIn: ecosystem.name }));
  const commands = [...new Set([...checks, ...(options.checks ?? [])])];
  for (const { command } of install) options.onNotice?.(say("plan.install", { command }));
  options.onNotice?.(commands.length > 0 ? say("plan.checks", { commands }) : say("plan.noChecks"));
}

const heldFile = ({ stem }: Request): string => `${stem}.held.json`;

/** The base is tried while the planner thinks. A draft that must wait is kept, so that it is paid for once. */
async function settledPlan(
  team: Team,
  request: Request,
  options: GoalOptions,
): Promise<(Drafted & { plan: Plan; file: string }) | Halted> {
  const { failingChecks, quick } = options;
  const { commit } = await readHead(team.repo);
  const held = quick ? undefined : readJson<HeldDraft>(heldFile(request));
  const trial = startTrial(team, request, typeof failingChecks === "string", options.onNotice);
  try {
    const drafted = held && held.commit === commit ? held : await draft(team, request, options);
    const { plan, questions, usage } = drafted;
    if (!plan) return { state: "waiting", questions, usage };
    if (!quick) replaceFile(heldFile(request), storedJson({ ...drafted, commit } satisfies HeldDraft));
    const reminder = setTimeout(() => options.onNotice?.(say("base.waiting")), SILENCE_MS);
    const failure = await trial.outcome.finally(() => clearTimeout(reminder));
    const failingBase = failure && (failure.step === "install" || needsChecks(plan)) ? failure : undefined;
    const choice =
      failingBase && (typeof failingChecks === "function" ? await failingChecks(failingBase) : failingChecks);
    if (failingBase && !choice) return { state: "waiting", questions: [], failingBase, usage };
    if (failingBase?.checks.length && choice)
      options.onNotice?.(say(`base.${choice}`, { commands: failingBase.checks }));
    const completed = await completePlan(request, plan, options, failure && checksAfter(failure, choice ?? "skip"));
    if (team.signal?.aborted) throw new TeamError("INTERRUPTED", {});
    return { ...drafted, ...completed };
  } finally {
    await trial.stop();
  }
}
