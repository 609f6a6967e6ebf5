import type { Plan } from "../../generated/types.ts";
import type { Problem } from "../../messages/errors.ts";
import { STATE_FOLDER } from "../../protocol/paths.ts";
import type { Project } from "../config.ts";
import { expandSteps } from "../workflows/expand-steps.ts";
import { stepsLeadingTo } from "../workflows/step-order.ts";
import type { Workflow } from "../workflows/workflow.ts";
import { checkPlan, TRIAL_ARTIFACTS } from "./check-plan.ts";

/** The file of a step, from the project's root. */
export function stepFile({ files }: Workflow, step: string): string {
  return `${STATE_FOLDER}/${files.get(step)}`;
}

/** What would keep a step from running with the project's roles, found by planning it with every trait. */
export async function trialProblems(project: Project, workflow: Workflow, file: string): Promise<Problem[]> {
  const name = [...workflow.steps.keys()].find((step) => stepFile(workflow, step) === file);
  if (!name || !workflow.steps.get(name)?.tasks) return [];
  const parts = Object.entries(workflow.parts ?? {})
    .filter(([, rule]) => !rule.default)
    .map(([kind]) => ({ kind, name: "trial", paths: [`docs/${kind}`] }));
  const recipe = { workflow, choices: { traits: Object.keys(workflow.traits ?? {}), parts }, invited: [] };
  const [tasks, unmet] = expandSteps(recipe, stepsLeadingTo(workflow, name), []);
  // It needs options that only the person can choose.
  if (unmet.length > 0 || tasks.length === 0) return [];
  const plan: Plan = { goal: name, tasks };
  const { problems } = await checkPlan(project, plan, { artifacts: TRIAL_ARTIFACTS });
  return problems
    .filter(({ at = [] }) => tasks[Number(at[1])]?.step === name)
    .map(({ code, summary }) => ({ code, summary, file }));
}
