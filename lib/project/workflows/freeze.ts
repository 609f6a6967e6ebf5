import type { FrozenRole, RunHeader } from "../../generated/types.ts";
import type { Problem } from "../../messages/errors.ts";
import { problem } from "../../messages/errors.ts";
import { STATE_FOLDER } from "../../protocol/paths.ts";
import { suggestion } from "../../protocol/suggest.ts";
import type { Project } from "../config.ts";
import { invalidFile } from "../reading/source.ts";
import type { Roster } from "../roles/names.ts";
import { rolesNamed } from "../roles/names.ts";
import { freezeRole, loadRoster } from "../roles/roster.ts";
import { loadWorkflow, planRules, type Workflow } from "./workflow.ts";

/** The rules compare roles by name, so each name in them must be a role's own. */
export function workflowRoleProblems(
  { rules = {}, traits = {}, steps, files }: Workflow,
  { roles }: Roster,
): Problem[] {
  const known = roles.map(({ name }) => name);
  const check = (file: string, names: (string | string[] | undefined)[]): Problem[] =>
    [...new Set(names.flat())]
      .flatMap((role) => (role === undefined || known.includes(role) ? [] : role))
      .map((role) => ({
        file: `${STATE_FOLDER}/${file}`,
        ...problem("UNKNOWN_ROLE", { role, hint: suggestion(role, known) }),
      }));
  return [
    ...check("workflow.yaml", [
      rules.advisers,
      rules.resolvers,
      rules.escalation?.to,
      Object.keys(rules.handoff?.roleFields ?? {}),
      ...Object.values(traits).flatMap(({ group, optional }) => [group, optional]),
    ]),
    ...[...steps].flatMap(([name, step]) =>
      check(files.get(name) as string, [
        step.rules?.owners,
        step.rules?.calls,
        step.rules?.discussion,
        step.rules?.repairers,
      ]),
    ),
  ];
}

/** The project's workflow as a run keeps it, and the run's roles with those that the rules may add a task for. */
export function freezeWorkflow(project: Project, roles: FrozenRole[]): Pick<RunHeader, "roles" | "workflow"> {
  const workflow = loadWorkflow(project);
  if (!workflow) return { roles };
  const roster = loadRoster(project);
  const problems = workflowRoleProblems(workflow, roster);
  if (problems.length > 0) throw invalidFile(problems[0]?.file ?? "", [...roster.problems, ...problems]);
  const receivers = roster.roles.map(({ name, handoff_to }): [string, string[] | null] => [
    name,
    handoff_to?.flatMap((each) => rolesNamed(roster, each).map((role) => role.name)) ?? null,
  ]);
  const onCall = [workflow.rules?.escalation?.to, ...(workflow.rules?.resolvers ?? [])];
  const missing = roster.roles.filter(({ name }) => onCall.includes(name) && !roles.some((role) => role.name === name));
  return {
    roles: [...roles, ...missing.map(freezeRole)],
    workflow: { ...planRules(workflow), receivers: Object.fromEntries(receivers) },
  };
}
