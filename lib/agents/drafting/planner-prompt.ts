import { ARTIFACTS_VARIABLE } from "../../project/plans/check-plan.ts";
import type { Role } from "../../project/roles/role-file.ts";
import { oneLine, quoted } from "../../protocol/text.ts";

export interface PlannerBriefing {
  instruction: string;
  planner: Role;
  roles: Role[];
  /** The roles that the instruction names with `@`. */
  mentioned: Role[];
  governance?: string;
  /** The schema of the answer, for a host that takes none. */
  schema?: object;
}

const RULES = `Read the project, change nothing, and turn the instruction into a graph of tasks for other agents.

- The order, roles, reviews, conditions and approvals that the person names are kept exactly. Add no gate unasked.
- Use as few tasks as the work needs. Split it only where the parts write different files.
- An agent sees its own task and the summaries of the tasks that it \`needs\`, so each \`goal\` must stand alone.
- \`write\` lists every file, folder or glob that a task may change, its tests included. Nothing else is accepted from it.
  Only an implementer writes outside docs/. Documents go in \`outputs\`, under ${ARTIFACTS_VARIABLE}/.
- \`acceptance\` holds what the person asked for, and nothing that you made up.
- \`checks\` are the project's own test and lint commands. They run in a fresh checkout and must pass.
- Unless the person says otherwise, end with a task of kind \`review\` whose \`reviews\` lists all the work.
  Its role may be \`auto\`, which calls the reviewers whose scope the change touches.
- Set \`host\` (such as claude or codex) or \`model\` only where the person asks for one.
- Every task must lead to one last task. Ids look like TASK-api.

If something is missing or ambiguous that would change the outcome, and the project does not settle it, do not guess:
give \`questions\` and no plan. Routine choices are yours to make.`;

export function plannerPrompt({ instruction, planner, roles, mentioned, governance, schema }: PlannerBriefing): string {
  const describe = ({ ref, class: roleClass, description = "", handoff_to: next }: Role): string =>
    `- ${JSON.stringify(ref)} (${roleClass}${next ? `; hands off only to ${JSON.stringify(next)}` : ""}): ${oneLine(description, 200)}`;
  return [
    "# Draft a plan",
    `## The person's own words\n\n${quoted(instruction)}`,
    mentioned.length > 0 && `The names after @ mean: ${mentioned.map(({ ref }) => JSON.stringify(ref)).join(", ")}.`,
    `## How to plan\n\n${RULES}`,
    `## Roles\n\n${roles.map(describe).join("\n")}`,
    `## Your role: ${oneLine(planner.name)}\n\n${planner.prompt}`,
    governance && `## Rules of this project\n\n${governance}`,
    "## How to finish",
    schema
      ? `Write one JSON object of this schema to the file that TEAM_RESULT names:\n\n${JSON.stringify(schema)}`
      : "Give `plan` or `questions` as your structured output.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
