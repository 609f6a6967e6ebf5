import { isDeepStrictEqual } from "node:util";
import { lockPath, type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import type { Choices, Plan, StepFile } from "../../generated/types.ts";
import { unlandedRuns } from "../../history/run-list.ts";
import { loadRun, type Snapshot } from "../../history/snapshot.ts";
import { openRun } from "../../journal/selection.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { problem, TeamError } from "../../messages/errors.ts";
import { requireOwnProject } from "../../project/config.ts";
import { type ChoiceOptions, choose, namesAmong } from "../../project/workflows/choices.ts";
import { expandSteps } from "../../project/workflows/expand-steps.ts";
import {
  invitableRoles,
  loadWorkflow,
  stepsWithin,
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
  return workflowCommands({ root: team.checkout }).filter((command) => !name || command.name === name);
}

/** The plan that taking a step would come to. Nothing is recorded. */
export async function planStep(team: Team, options: StepOptions): Promise<StepPlan> {
  const name = stepName(options.step);
  const workflow = await openWorkflow(team, name);
  const stepOf = (each: string): StepFile => workflow.steps.get(each) as StepFile;
  const { opens, repeats, description, mode, maxRework } = stepOf(name);
  const request = options.request?.trim() ? options.request : undefined;
  const isJoining = options.run || (!(opens && request) && (await unlandedRuns(team)).length > 0);
  const joins = isJoining ? await openRun(team, options) : undefined;
  const earlier = joins?.run.plan.tasks ?? [];
  const taken = new Set(earlier.map((task) => task.step));
  if (opens && !request && !stepsWithin(workflow, name).some((each) => taken.has(each)))
    throw new TeamError("REQUEST_MISSING", { step: name });

  // Given again while its tasks are unfinished, even a step that repeats only goes on with them.
  const isAgain = repeats && (joins?.state.status === "complete" || earlier.at(-1)?.step !== name);
  const isTaken = (each: string): boolean => taken.has(each) && !(each === name && isAgain);
  const steps = stepsWithin(workflow, name).filter((each) => stepOf(each).tasks && !isTaken(each));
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
  const [tasks, unmet] = expandSteps({ workflow, choices, invited, note: joins && request }, steps, earlier);
  if (unmet.length > 0) throw new TeamError("BAD_CHOICE", { step: name }, { problems: unmet });
  const goal = request?.trim().split("\n")[0] ?? description;
  const { final: _final, ...base } = joins?.run.plan ?? ({ goal, instruction: request, mode, maxRework } as Plan);
  return { plan: { ...base, choices, tasks: [...earlier, ...tasks] }, steps, joins };
}

/** Whether a step that is given again comes with words or options that its run does not have. */
function asksMore({ tasks, instruction, choices: earlier }: Plan, choices: Choices, options: StepOptions): boolean {
  const request = options.request?.trim();
  return (
    !isDeepStrictEqual(choices, earlier ?? choices) ||
    Boolean(request && instruction?.trim() !== request && !tasks.some(({ goal }) => goal.endsWith(request))) ||
    namesAmong(options.with, []).some((name) => !tasks.some(({ role }) => folded(role ?? "") === folded(name)))
  );
}

/** The plan's checks would refuse these too, but could not name the command to give instead. */
function requireOrder(workflow: Workflow, steps: string[], joins: Snapshot | undefined): void {
  const taken = new Set(joins?.run.plan.tasks.map((task) => task.step));
  for (const step of steps) {
    const { after = [], before = [] } = workflow.steps.get(step)?.rules ?? {};
    if (after[0] && !after.some((each) => taken.has(each)))
      throw new TeamError("STEP_NOT_DUE", { step, after, first: after[0] });
    const other = before.find((each) => taken.has(each));
    if (other && joins) throw new TeamError("STEP_PASSED", { step, other, run: joins.state.run });
    taken.add(step);
  }
}

/** Starts a run with a step of the project's workflow, or adds the step to the open run. No agent is started. */
export async function takeStep(team: Team, options: StepOptions): Promise<StepTaken> {
  requirePerson(team, "do");
  // Two steps planned from one snapshot would each replace the other's tasks.
  return withLock(lockPath(team, "steps"), () => recordStep(team, options));
}

async function recordStep(team: Team, options: StepOptions): Promise<StepTaken> {
  const { plan, steps, joins } = await planStep(team, options);
  if (!joins) {
    const started = await start(team, { ...options, plan, reuse: true });
    return { ...started, steps: started.created ? steps : [] };
  }
  if (steps.length === 0) return { ...(await statusOf(team, joins)), created: false, dirty: [], steps };
  // A new plan would clear the run's question unanswered.
  if (joins.state.status !== "complete") requireActive(joins.run, joins.state);
  const words = [options.step, options.request].flatMap((word) => (word ? shellWord(word) : []));
  const quote = `team do ${words.join(" ")}`;
  const status = await replan(team, { run: joins.state.run, plan, quote, ref: "team do" });
  return { ...status, created: false, dirty: [], steps };
}

/** The steps that are due after the furthest one that a run has taken. */
export async function stepsAfter(team: Team, run: string): Promise<string[]> {
  const { plan, header } = (await loadRun(team, run)).run;
  const rules = header.workflow?.steps ?? {};
  const taken = plan.tasks.flatMap(({ step }) => step ?? []);
  const following = (step: string): string[] => Object.keys(rules).filter((name) => rules[name]?.after?.includes(step));
  const isOpen = (name: string): boolean =>
    ![name, ...(rules[name]?.before ?? [])].some((each) => taken.includes(each));
  return following(taken.findLast((step) => following(step).length > 0) ?? "").filter(isOpen);
}
