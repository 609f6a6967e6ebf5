import { code, indented, joined, list, type Part, section } from "../../commands/brief/markdown.ts";
import { schema as planSchema } from "../../generated/plan.js";
import type { Words } from "../../messages/agent-words.ts";
import { ARTIFACTS_VARIABLE } from "../../project/plans/check-plan.ts";
import type { Source } from "../../project/reading/source.ts";
import type { Role } from "../../project/roles/role-file.ts";
import type { Outline } from "../../project/validation.ts";
import { STATE_FOLDER } from "../../protocol/paths.ts";
import { oneLine, quoted } from "../../protocol/text.ts";
import { hostSchema, withProperties } from "../hosts/output-schema.ts";

const LIST_SHOWN = 150_000;
/** Where the planner's worktree has the task list, which may be uncommitted or outside the project. */
export const LIST_COPY = `${STATE_FOLDER}/task-list.txt`;

export interface PlannerBriefing {
  instruction: string;
  list?: Source;
  words: Words;
  /** Those that every task which changes code will get. */
  checks: string[];
  planner: Role;
  roles: Role[];
  /** The roles that the instruction names with `@`. */
  mentioned: Role[];
}

const without = (...keys: string[]): Record<string, undefined> =>
  Object.fromEntries(keys.map((key) => [key, undefined]));

/**
 * The instruction is the person's, and a task's `run` would be an agent that no host confines.
 * The other keys that are left out are set by `team do` and by the tool.
 */
export function plannerSchema(hasList: boolean): Outline {
  const task = withProperties(planSchema.outline.properties?.tasks?.items as Outline, {
    ...without("run", "step", "advises", "challenges", "escalatedBy", "suggestedChecks"),
    ...(!hasList && without("source")),
  });
  const plan = withProperties(planSchema.outline, {
    ...without("$schema", "instruction", "choices", "drafted"),
    tasks: { type: "array", items: task },
  });
  const questions = { type: "array", description: "What the person must answer first.", items: { type: "string" } };
  const nothingOpen = { type: "string", description: "Why the list leaves nothing to do." };
  const leftOut = { type: "array", description: "Open items that no task covers, and why.", items: { type: "string" } };
  return { type: "object", properties: { plan, questions, ...(hasList && { leftOut, nothingOpen }) } };
}

/** `resultFile` is for a host that takes no schema and returns no answer. */
export function plannerPrompt(briefing: PlannerBriefing, governance?: string, resultFile?: string): string {
  const { instruction, words, planner, roles, mentioned } = briefing;
  const finishing = resultFile
    ? joined(
        words("planner.byFile", { file: code(resultFile) }),
        indented(JSON.stringify(hostSchema(plannerSchema(briefing.list !== undefined)))),
      )
    : words("planner.byAnswer");
  return joined(
    `# ${words("planner.title")}`,
    section(
      words("sheet.instruction"),
      quoted(instruction),
      mentioned.length > 0 && words("planner.mentions", { roles: mentioned.map(({ ref }) => JSON.stringify(ref)) }),
    ),
    section(words("planner.how"), words("planner.job"), list(rules(briefing)), words("planner.ask")),
    briefing.list && listSection(words, briefing.list),
    section(words("planner.roles"), list(roles.map((role) => describeRole(words, role)))),
    section(words("sheet.role", { role: oneLine(planner.name) }), planner.prompt),
    section(words("sheet.governance"), governance?.trim()),
    section(words("finish.title"), finishing),
  );
}

function rules({ words, checks }: PlannerBriefing): string[] {
  return [
    words("planner.exact"),
    words("planner.few"),
    words("planner.alone"),
    words("planner.write"),
    words("planner.guarded"),
    words("planner.inputs"),
    words("planner.documents", { folder: ARTIFACTS_VARIABLE }),
    words("planner.acceptance"),
    checks.length > 0 ? words("planner.checks", { checks: checks.map(code) }) : words("planner.noChecks"),
    words("planner.otherChecks"),
    words("planner.review"),
    words("planner.strict"),
    words("planner.hosts"),
    words("planner.last"),
  ];
}

function listSection(words: Words, { file, text }: Source): Part {
  return section(
    words("list.title"),
    words("list.job", { file: code(oneLine(file)) }),
    list(
      (["list.skip", "list.leftOut", "list.items", "list.ids", "list.order", "list.copy"] as const).map((key) =>
        words(key),
      ),
    ),
    text.length > LIST_SHOWN
      ? words("list.tooLong", { lines: text.trimEnd().split("\n").length, copy: code(LIST_COPY) })
      : indented(text.trimEnd()),
  );
}

function describeRole(words: Words, { ref, class: roleClass, description = "", handoff_to, scope }: Role): string {
  const traits = [
    roleClass,
    scope?.length && words("planner.scope", { paths: scope.map(code) }),
    handoff_to && words("planner.handsOff", { roles: JSON.stringify(handoff_to) }),
  ];
  return `${JSON.stringify(ref)} (${traits.filter(Boolean).join("; ")}): ${oneLine(description, 200)}`;
}
