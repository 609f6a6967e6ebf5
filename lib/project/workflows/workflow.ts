import { existsSync } from "node:fs";
import { join } from "node:path";
import { schema as stepSchema } from "../../generated/step.js";
import type { StepFile, WorkflowFile } from "../../generated/types.ts";
import { schema as workflowSchema } from "../../generated/workflow.js";
import { type Problem, problem } from "../../messages/errors.ts";
import { FRONT_MATTER_VARIABLES } from "../../protocol/document-rules.ts";
import { matchesAny } from "../../protocol/globs.ts";
import { STATE_FOLDER } from "../../protocol/paths.ts";
import type { PlanRules } from "../../protocol/step-checks.ts";
import { suggestion } from "../../protocol/suggest.ts";
import { namesIn } from "../../system/files.ts";
import { invalidFile, readSource } from "../reading/source.ts";
import { lineFinder, parseYaml } from "../reading/yaml.ts";
import { type Schema, schemaProblems, tidy } from "../validation.ts";
import { stepsWithin } from "./included-steps.ts";

const EXTENSION = /\.(ya?ml|json)$/i;
const STEP_NAME = /^[a-z0-9]+(-[a-z0-9]+)*$/;

/** The lists that `each` and `asks` know beside the kinds of part. */
export const ROLE_LISTS = ["group", "with"];

export interface Workflow extends WorkflowFile {
  steps: Map<string, StepFile>;
  /** Each step's file, from the workflow's folder. */
  files: Map<string, string>;
}

export interface WorkflowCommand {
  name: string;
  description: string;
  /** The person's request follows as one argument, then any options. */
  command: string;
  /** The options that choose its tasks, each with its meaning. */
  options: { option: string; help: string }[];
}

/** The workflow of a checkout, if it has one. */
export function loadWorkflow({ root, settings = root }: { root: string; settings?: string }): Workflow | undefined {
  return readWorkflow(join(settings, STATE_FOLDER), STATE_FOLDER);
}

/** Whether a path, from the project's root, is one of the files that `loadWorkflow` reads. */
export function isWorkflowFile(path: string): boolean {
  return EXTENSION.test(path) && matchesAny([`${STATE_FOLDER}/workflow.*`, `${STATE_FOLDER}/steps/*`], path);
}

/** `shown` names the folder in messages. */
export function readWorkflow(folder: string, shown = folder): Workflow | undefined {
  const main = ["yaml", "yml", "json"].map((end) => `workflow.${end}`).find((name) => existsSync(join(folder, name)));
  const files = namesIn(join(folder, "steps")).filter((name) => EXTENSION.test(name) && !name.startsWith("."));
  if (!main && files.length === 0) return undefined;
  const read = <Value>(name: string, schema: Schema<Value>, check: (value: Value) => Problem[]): Value => {
    const source = readSource(join(folder, name), `${shown}/${name}`);
    const value = tidy(parseYaml(source) ?? {}, schema.outline);
    const problems = schema.validate(value) ? check(value) : schemaProblems(schema, value);
    if (problems.length === 0) return value as Value;
    const lineOf = lineFinder(source.text);
    throw invalidFile(
      source.file,
      problems.map(({ at = [], ...rest }) => ({ ...rest, line: lineOf(at) })),
    );
  };
  const settings = main ? read(main, workflowSchema, settingProblems) : {};
  const stemOf = (file: string): string => file.replace(EXTENSION, "");
  const names = files.sort((one, other) => (stemOf(one) < stemOf(other) ? -1 : 1)).map(stemOf);
  const steps = names.map((name, index): [string, StepFile] => [
    name,
    read(`steps/${files[index]}`, stepSchema, (step) => [
      ...(STEP_NAME.test(name) && names.indexOf(name) === index ? [] : [problem("STEP_NAME", { name })]),
      ...stepProblems(settings, names, step),
    ]),
  ]);
  return {
    ...settings,
    steps: new Map(steps),
    files: new Map(names.map((name, index) => [name, `steps/${files[index]}`])),
  };
}

function unknownAmong(known: string[], used: string | string[] | undefined, ...at: (string | number)[]): Problem[] {
  return [used ?? []]
    .flat()
    .filter((name) => !known.includes(name))
    .map((name) => ({ ...problem("NOT_IN_WORKFLOW", { name, hint: suggestion(name, known) }), at }));
}

function settingProblems({ rules, traits = {}, parts = {} }: WorkflowFile): Problem[] {
  return [
    ...Object.entries(parts).flatMap(([kind, part]) => unknownAmong(Object.keys(traits), part.if, "parts", kind, "if")),
    ...Object.entries(rules?.documents ?? {}).flatMap(([kind, { frontMatter = {} }]) => {
      const used = Object.values(frontMatter)
        .flat()
        .filter((value) => value.startsWith("$"));
      return unknownAmong(FRONT_MATTER_VARIABLES, used, "rules", "documents", kind, "frontMatter");
    }),
  ];
}

/** A misspelt name would switch a rule off without a word. */
function stepProblems({ traits = {}, parts = {} }: WorkflowFile, steps: string[], step: StepFile): Problem[] {
  const lists = [...ROLE_LISTS, ...Object.keys(parts)];
  return [
    ...unknownAmong(steps, step.includes, "includes"),
    ...unknownAmong(lists, step.asks, "asks"),
    ...(["returnsTo", "after", "through", "before", "followedBy"] as const).flatMap((key) =>
      unknownAmong(steps, step.rules?.[key], "rules", key),
    ),
    ...(step.tasks ?? []).flatMap((task, index) => [
      ...unknownAmong(lists, task.each, "tasks", index, "each"),
      ...unknownAmong(Object.keys(traits), task.if, "tasks", index, "if"),
      ...unknownAmong(Object.keys(traits), task.unless, "tasks", index, "unless"),
    ]),
  ];
}

/** The part of a workflow that judges plans. */
export function planRules(workflow: Workflow): PlanRules {
  const steps = Object.fromEntries(Array.from(workflow.steps, ([name, { rules = {} }]) => [name, rules]));
  return { rules: workflow.rules ?? {}, steps };
}

/** The roles that `--with` can bring into some steps. */
export function invitableRoles({ traits = {} }: Workflow, steps: StepFile[]): string[] {
  const roles = steps.flatMap(({ tasks = [], rules }) =>
    tasks.flatMap(({ each, among }) => {
      if (each === "with") return among ?? rules?.calls ?? [];
      return each === "group" ? Object.values(traits).flatMap(({ optional = [] }) => optional) : [];
    }),
  );
  return [...new Set(roles)];
}

/** The project's steps, as commands for a person or a host. */
export function workflowCommands(project: { root: string }): WorkflowCommand[] {
  const workflow = loadWorkflow(project);
  if (!workflow) return [];
  return Array.from(workflow.steps, ([name, { description }]) => {
    const steps = stepsWithin(workflow, name).flatMap((each) => workflow.steps.get(each) ?? []);
    const tasks = steps.flatMap((step) => step.tasks ?? []);
    const parts = Object.entries(workflow.parts ?? {}).filter(([kind]) => tasks.some(({ each }) => each === kind));
    const tested = [...tasks, ...parts.map(([, part]) => part)].flatMap((each) => each.if ?? []);
    const traits = Object.entries(workflow.traits ?? {}).filter(
      ([trait, { group }]) =>
        tested.includes(trait) ||
        tasks.some(({ each, unless }) => unless?.includes(trait) || (group && each === "group")),
    );
    const roles = invitableRoles(workflow, steps);
    const options = [
      ...traits.map(([trait, { description: help }]) => ({ option: `--trait ${trait}`, help })),
      ...parts.map(([kind, { description: help }]) => ({ option: `--part ${kind}:NAME[=GLOB]`, help })),
      ...(roles.length > 0 ? [{ option: "--with ROLE", help: roles.join(", ") }] : []),
    ];
    return { name, description, command: `team do ${name}`, options };
  });
}
