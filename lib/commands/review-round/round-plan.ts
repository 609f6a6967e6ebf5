import type { Change, Plan, TaskSpec } from "../../generated/types.ts";
import { pathAndLine } from "../../messages/text-layout.ts";
import type { CheckedPlan } from "../../project/plans/check-plan.ts";
import { taskIdFor } from "../../project/plans/task-ids.ts";
import type { Roster } from "../../project/roles/names.ts";
import { builtInRole } from "../../project/roles/new-role.ts";
import type { Role } from "../../project/roles/role-file.ts";
import { freezeRole } from "../../project/roles/roster.ts";
import { generalRole, routePaths } from "../../project/roles/routing.ts";
import { oneLine } from "../../protocol/text.ts";
import { changeKey, type ReviewIssue, type ReviewNotes, reviewerKey } from "./notes.ts";

const LAST_TASK = "TASK-decide";

/** What one round of `team review` has to look at. */
export interface RoundInput {
  branch: string;
  changes: readonly Change[];
  /** These review every file, in place of the routed reviewers. */
  chosen?: readonly Role[];
  /** The open issues that something may have fixed, and the files that have changed since. */
  recheck: { issues: readonly ReviewIssue[]; paths: readonly string[] };
  note?: string;
}

export interface Round extends Omit<CheckedPlan, "problems"> {
  /** The verifier's task. */
  verifier?: string;
}

/** Who looks at which files. What no scope covers goes to the general reviewer, so that nothing goes unread. */
function assignments(roster: Roster, { changes, chosen }: RoundInput): Map<Role, string[]> {
  const paths = changes.map(({ path }) => path);
  if (chosen) return new Map(chosen.map((role) => [role, paths]));
  const { routes, uncovered } = routePaths(roster, paths);
  const assigned = new Map(routes.map(({ role, matches }) => [role, matches.map(({ path }) => path)]));
  const general = generalRole(roster, "reviewer") ?? builtInRole("reviewer");
  return assigned.set(general, [...(assigned.get(general) ?? []), ...uncovered]);
}

function verifierOf(roster: Roster): Role {
  const declared = roster.roles.find((role) => role.class === "verifier" && role.classFrom !== "tools");
  return generalRole(roster, "verifier") ?? declared ?? builtInRole("verifier");
}

function issueLine({ id, path, line, message }: ReviewIssue): string {
  return oneLine(`${id}${path ? ` at ${pathAndLine(path, line)}` : ""}: ${message}`);
}

function reviewGoal(known: readonly ReviewIssue[]): string {
  const goal =
    "Review the change to the files listed below. Raise an issue for each defect; a person decides what to fix.";
  if (known.length === 0) return goal;
  const list = known.map((issue) => `- ${issueLine(issue)}`).join("\n");
  return `${goal}\n\nThese are on record, and a verifier follows them up. Do not raise them again:\n\n${list}`;
}

function verifyGoal(issues: readonly ReviewIssue[]): string {
  const commits = [...new Set(issues.map(({ commit }) => `\`git diff ${commit} HEAD -- FILE\``))];
  return [
    "Confirm, one by one, whether each issue under Acceptance is fixed in the files as they are now.",
    `Report every one in your result's facts, under its id, as "fixed" or "open": ${JSON.stringify({ facts: { [issues[0]?.id ?? ""]: "fixed" } })}. An issue that you leave out stays open.`,
    "If any is open, give the verdict rework, with an issue whose message starts with its id and says what is still wrong.",
    `See what changed since they were last open with ${commits.join(" or ")}.`,
  ].join("\n\n");
}

/** The plan of the next round; undefined when every change is judged and no issue can have been fixed. */
export function planRound(roster: Roster, notes: ReviewNotes, input: RoundInput): Round | undefined {
  const keys = new Map(input.changes.map((change) => [change.path, changeKey(change)]));
  const taken = new Set([LAST_TASK.toLowerCase()]);
  // Issue ids are made from task ids, so the round's number keeps them apart.
  const prefix = `TASK-r${notes.rounds + 1}`;
  const roles = new Map<string, Role>();
  const tasks: TaskSpec[] = [];
  const add = (role: Role, more: Pick<TaskSpec, "goal" | "inputs" | "acceptance">): string => {
    const id = taskIdFor(prefix, role, taken);
    roles.set(role.ref, role);
    tasks.push({ id, kind: "review", role: role.ref, ...more });
    return id;
  };
  for (const [role, paths] of assignments(roster, input)) {
    const key = reviewerKey(role);
    const inputs = paths.filter((path) => !notes.judged[keys.get(path) ?? ""]?.includes(key));
    if (inputs.length > 0)
      add(role, { goal: reviewGoal(notes.issues.filter((issue) => issue.role === role.name)), inputs });
  }
  const { issues, paths } = input.recheck;
  const verifier =
    issues.length > 0
      ? add(verifierOf(roster), { goal: verifyGoal(issues), acceptance: issues.map(issueLine), inputs: [...paths] })
      : undefined;
  if (tasks.length === 0) return undefined;
  const last: TaskSpec = { id: LAST_TASK, kind: "gate", goal: "Decide what to fix", needs: tasks.map(({ id }) => id) };
  const plan: Plan = { goal: `Review ${input.branch}`, instruction: input.note, maxRework: 0, tasks: [...tasks, last] };
  return { plan, roles: [...roles.values()].map(freezeRole), verifier };
}
