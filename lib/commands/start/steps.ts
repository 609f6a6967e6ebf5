import { isDeepStrictEqual } from "node:util";
import { lockPath, type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import type { Choices, Plan, StepFile } from "../../generated/types.ts";
import { unlandedRuns } from "../../history/run-list.ts";
import { loadRun, type Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { hasCode, problem, TeamError } from "../../messages/errors.ts";
import { requireOwnProject } from "../../project/config.ts";
import { projectChecks } from "../../project/environment/detect.ts";
import { stepFile } from "../../project/plans/step-trials.ts";
import { type ChoiceOptions, choose, namesAmong } from "../../project/workflows/choices.ts";
import { expandSteps } from "../../project/workflows/expand-steps.ts";
import { stepsWithin } from "../../project/workflows/included-steps.ts";
import { awaitsOpening, stepsDue, stepsLacking, stepsOf, stepsToAdd } from "../../project/workflows/step-order.ts";
import {
  invitableRoles,
  loadWorkflow,
  type Workflow,
  type WorkflowCommand,
  workflowCommands,
} from "../../project/workflows/workflow.ts";
import { requireActive } from "../../protocol/preconditions.ts";
import { suggestion } from "../../protocol/suggest.ts";
import { folded } from "../../protocol/text.ts";
import { withLock } from "../../system/lock.ts";
import { statusOf } from "../show/status.ts";
import { replan } from "./replan.ts";
import { type Started, type StartOptions, start } from "./start.ts";

export interface StepOptions extends RunOption, ChoiceOptions, Omit<StartOptions, "plan" | "reuse"> {
  step: string;
  /** The goal of a new run; in an open one, a note to the step's tasks. */
  request?: string;
}

export interface StepPlan {
  plan: Plan;
  /** The steps that the plan gains. None if the run has them already. */
  steps: string[];
  /** The run that they join. */
  joins?: Snapshot;
}

export interface StepTaken extends Started {
  steps: string[];
}

async function openWorkflow(team: Team, step?: string): Promise<Workflow> {
  const workflow = loadWorkflow(await requireOwnProject(team.repo, team.checkout));
  if (!workflow?.steps.size) throw new TeamError("NO_WORKFLOW", {});
  if (step !== undefined && !workflow.steps.has(step))
    throw new TeamError("UNKNOWN_STEP", { step, hint: suggestion(step, [...workflow.steps.keys()]) });
  return workflow;
}

/** A host's spelling of a command, with its slash, names the same step. */
const stepName = (typed: string): string => typed.trim().replace(/^\//, "").toLowerCase();

/** The project's steps, or the one that is named. */
export async function listSteps(team: Team, step?: string): Promise<WorkflowCommand[]> {
  const name = step && stepName(step);
  await openWorkflow(team, name);
  return workflowCommands(await requireOwnProject(team.repo, team.checkout)).filter(
    (command) => !name || command.name === name,
  );
}

/** The plan that taking a step would come to. Nothing is recorded. */
export async function planStep(team: Team, options: StepOptions): Promise<StepPlan> {
  const name = stepName(options.step);
  const workflow = await openWorkflow(team, name);
  const stepOf = (each: string): StepFile => workflow.steps.get(each) as StepFile;
  const { opens, description, mode, maxRework } = stepOf(name);
  const request = options.request?.trim() ? options.request : undefined;
  const joins = await runToJoin(team, workflow, options, Boolean(opens && request));
  const earlier = joins?.run.plan.tasks ?? [];
  const taken = stepsOf(earlier);
  const isOpening = opens && !stepsWithin(workflow, name).some((each) => taken.includes(each));
  // Advice that was asked for first may have come with the request.
  const takesUpAdvice = isOpening && joins && awaitsOpening(workflow, earlier);
  if (isOpening && !request && !(takesUpAdvice && joins.run.plan.instruction))
    throw new TeamError("REQUEST_MISSING", { step: name });

  const steps = stepsToAdd(workflow, name, taken, joins?.state.status === "complete");
  const [choices, problems] = choose(workflow, options, joins?.run.plan.choices);
  if (joins && options.shared && !joins.run.header.published) problems.push(problem("SHARED_TOO_LATE"));
  if (problems.length > 0) throw new TeamError("BAD_CHOICE", { step: name }, { problems });
  if (joins && steps.length === 0) {
    if (asksMore(joins.run.plan, choices, options))
      throw new TeamError("STEP_TAKEN", { step: name, run: joins.state.run });
    return { plan: joins.run.plan, steps, joins };
  }
  requireOrder(workflow, steps, joins);

  const invited = namesAmong(options.with, invitableRoles(workflow, steps.map(stepOf)));
  const note = joins && !takesUpAdvice ? request : undefined;
  const checks = await projectChecks(await requireOwnProject(team.repo, team.checkout), team.repo.env);
  const [tasks, unmet] = expandSteps({ workflow, choices, invited, note, checks }, steps, earlier);
  if (unmet.length > 0) throw new TeamError("BAD_CHOICE", { step: name }, { problems: unmet });
  const { final: _final, ...kept } = joins?.run.plan ?? ({ goal: description } as Plan);
  const base = joins && !takesUpAdvice ? kept : { ...kept, ...wordsOf(kept, request), mode, maxRework };
  return { plan: { ...base, choices, tasks: [...earlier, ...tasks] }, steps, joins };
}

/** A step that opens a run with a request joins only one that waits for it. Any other step joins the open run. */
async function runToJoin(
  team: Team,
  workflow: Workflow,
  options: StepOptions,
  opensRun: boolean,
): Promise<Snapshot | undefined> {
  if (options.run) return openRun(team, options);
  const open = await unlandedRuns(team);
  if (!opensRun) return open.length > 0 ? openRun(team, options) : undefined;
  const [only, other] = open.filter(({ run }) => awaitsOpening(workflow, run.plan.tasks));
  return only && !other ? openRun(team, { run: only.state.run }) : undefined;
}

/** The goal and instruction of a run that gets this request. Earlier words of the person are kept. */
function wordsOf({ goal, instruction }: Plan, request: string | undefined): Pick<Plan, "goal" | "instruction"> {
  if (!request) return { goal, instruction };
  const earlier = instruction && instruction.trim() !== request.trim() ? `${instruction}\n\n` : "";
  return { goal: request.trim().split("\n")[0] as string, instruction: earlier + request };
}

/** Whether a step that is given again comes with words or options that its run does not have. */
function asksMore({ tasks, instruction, choices: earlier }: Plan, choices: Choices, options: StepOptions): boolean {
  const request = options.request?.trim();
  return (
    !isDeepStrictEqual(choices, earlier ?? choices) ||
    Boolean(request && !instruction?.trim().endsWith(request) && !tasks.some(({ goal }) => goal.endsWith(request))) ||
    namesAmong(options.with, []).some((name) => !tasks.some(({ role }) => folded(role ?? "") === folded(name)))
  );
}

/** The plan's checks would refuse these too, but could not name the command to give instead. */
function requireOrder(workflow: Workflow, steps: string[], joins: Snapshot | undefined): void {
  const taken = stepsOf(joins?.run.plan.tasks ?? []);
  for (const step of steps) {
    const { rules = {} } = workflow.steps.get(step) as StepFile;
    const after = stepsLacking(rules, taken);
    if (after[0]) throw new TeamError("STEP_NOT_DUE", { step, after, first: after[0] });
    const other = rules.before?.find((each) => taken.includes(each));
    if (other && joins) throw new TeamError("STEP_PASSED", { step, other, run: joins.state.run });
    taken.push(step);
  }
}

/** Starts a run with a step of the project's workflow, or adds the step to the open run. No agent is started. */
export async function takeStep(team: Team, options: StepOptions): Promise<StepTaken> {
  requirePerson(team, "do");
  // Two steps planned from one snapshot would each replace the other's tasks.
  return withLock(lockPath(team, "steps"), async () => {
    const planned = await planStep(team, options);
    return recordStep(team, options, planned).catch(async (error) => {
      throw hasCode(error, "INVALID_PLAN", "REPLAN_REFUSED") ? await unusableStep(team, options, error) : error;
    });
  });
}

/** The plan is in no file, so its faults are reported in the step's. */
async function unusableStep(team: Team, options: StepOptions, { problems }: TeamError): Promise<TeamError> {
  const step = stepName(options.step);
  const file = stepFile(await openWorkflow(team), step);
  return new TeamError(
    "STEP_UNUSABLE",
    { step, file },
    { problems: problems.map(({ code, summary }) => ({ code, summary })) },
  );
}

async function recordStep(team: Team, options: StepOptions, { plan, steps, joins }: StepPlan): Promise<StepTaken> {
  if (!joins) {
    const started = await start(team, { ...options, plan, reuse: true });
    return { ...started, steps: started.created ? steps : [] };
  }
  if (steps.length === 0) return { ...(await statusOf(team, joins)), created: false, dirty: [], steps };
  // A new plan would clear the run's question unanswered. Failing checks are run again, so a step may mend them.
  if (joins.state.status !== "complete" && joins.state.question?.reason !== "checks-failed")
    requireActive(joins.run, joins.state);
  const words = [options.step, options.request].flatMap((word) => (word ? shellWord(word) : []));
  const quote = `team do ${words.join(" ")}`;
  const status = await replan(team, { run: joins.state.run, plan, quote, ref: "team do" });
  return { ...status, created: false, dirty: [], steps };
}

/** The steps that can follow those that a run has taken. */
export async function stepsAfter(team: Team, run: string): Promise<string[]> {
  const { plan, header } = (await loadRun(team, run)).run;
  const { steps } = await openWorkflow(team);
  return stepsDue(header.workflow?.steps ?? {}, (step) => steps.get(step)?.repeats ?? false, stepsOf(plan.tasks));
}
