import type { StepTaken } from "../../commands/start/steps.ts";
import { say } from "../../messages/catalogue.ts";
import { block, indent, lines, paragraphs, table } from "../../messages/text-layout.ts";
import type { WorkflowCommand } from "../../project/workflows/workflow.ts";
import { storedJson } from "../../protocol/paths.ts";
import { defineCommand, type Output } from "../command.ts";
import { AGENT_OPTIONS, agentOptionsFrom, JOBS_OPTION } from "../options/agent-options.ts";
import { print, STDERR } from "../terminal.ts";
import { dispatchOutput } from "../views/dispatch.ts";
import { showProgress } from "../views/progress.ts";
import { watching } from "../views/questions.ts";
import { START_OPTIONS, startNote, startOptionsFrom } from "../views/start.ts";
import { paintStatus, statusOutput, taskTable } from "../views/status.ts";

function listOutput(steps: WorkflowCommand[]): Output {
  const rows = steps.map(({ name, description }) => [name, description]);
  return { json: { steps }, text: () => paragraphs(table(rows), say("workflow.useStep")) };
}

function optionsOutput(step: WorkflowCommand): Output {
  const rows = step.options.map(({ option, help }) => [option, help]);
  return {
    json: step,
    text: () => paragraphs(step.description, say("workflow.usage", { command: step.command }), indent(table(rows))),
  };
}

function stepNote(taken: StepTaken): string {
  const { run, steps, created } = taken;
  return created || steps.length === 0 ? startNote(taken) : say("workflow.added", { steps, run });
}

export const command = defineCommand({
  group: "Run",
  summary: "Take a step of the project's workflow, or list the steps",
  arguments: "[STEP] [REQUEST]",
  options: {
    trait: { value: "NAME", multiple: true, help: "What the work is like. It chooses who takes part" },
    part: { value: "KIND:NAME[=GLOB]", multiple: true, help: "A piece that one agent works on, and what it may write" },
    with: { value: "ROLE", multiple: true, help: "An optional adviser or participant" },
    check: { value: "COMMAND", multiple: true, help: "Must pass on the work of the tasks that take checks" },
    options: { help: "Show the traits, parts and roles that this step takes" },
    print: { help: "Print the plan, and record nothing" },
    "no-agents": { help: "Add the step to the run, and start no agent" },
    ...JOBS_OPTION,
    ...AGENT_OPTIONS,
    ...START_OPTIONS,
  },
  examples: ["team do", 'team do STEP "add rate limiting" --check "npm test"', "team do STEP --options"],
  async run({ args: [step, request], flags, team: open }) {
    const { listSteps, planStep, takeStep } = await import("../../commands/start/steps.ts");
    const team = await open({ interruptible: true });
    if (!step) return listOutput(await listSteps(team));
    if (flags.options) return optionsOutput((await listSteps(team, step))[0] as WorkflowCommand);
    const choices = { traits: flags.trait, parts: flags.part, with: flags.with, checks: flags.check };
    const options = { step, request, run: flags.run, ...choices, ...startOptionsFrom(flags) };
    if (flags.print) {
      const { plan } = await planStep(team, options);
      return { json: plan, text: () => storedJson(plan), verbatim: true };
    }
    if (flags["no-agents"]) {
      const taken = await takeStep(team, options);
      return statusOutput(taken, stepNote(taken));
    }
    const { runStep } = await import("../../agents/run.ts");
    const progress = showProgress();
    const shown = progress.above(team);
    const report = await runStep(shown, {
      ...options,
      ...agentOptionsFrom(flags),
      jobs: flags.jobs,
      ...watching(shown, progress, flags),
      onStarted: (taken) => print(STDERR, lines(stepNote(taken), taskTable(taken)), paintStatus),
    }).finally(progress.close);
    const output = dispatchOutput(report);
    const commands = report.nextSteps.map((name) => `team do ${name} --run ${report.run}`);
    return {
      ...output,
      text: () => lines(output.text(), block(say("workflow.nextSteps"), lines(...commands))),
    };
  },
});
