import type { Team } from "../../clone/team.ts";
import { usageOfRun } from "../../clone/unrecorded-usage.ts";
import type { Assignee } from "../../commands/attempt/claim.ts";
import { claimRefusal } from "../../commands/authorize/enforce.ts";
import { pauseWith } from "../../commands/decide/control.ts";
import type { Member, Usage } from "../../generated/types.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { limitsOf, type Project } from "../../project/config.ts";
import type { LiveQuestion } from "../../protocol/asking.ts";
import { roleOf, type Task } from "../../protocol/graph.ts";
import { addUsage } from "../../protocol/state.ts";
import { Budget, type BudgetLimits } from "../conversation/budget.ts";
import { type Choice, chooseHost, type Preference, type Unavailable } from "../hosts/choice.ts";
import { commandHost } from "../hosts/command.ts";
import type { Host } from "../hosts/host.ts";
import { memberFor, obstacleTo } from "../members/store.ts";

/** How agents are chosen and limited in one dispatch. Its host and model are for every task that names none. */
export interface AgentOptions extends Preference, BudgetLimits {
  /** Agents at once. */
  jobs?: number;
  /** Seconds for an attempt whose task sets none. */
  timeout?: number;
  /** Gives every task a new session, also where its role has a standing member. */
  withoutMembers?: boolean;
  /** What planning took. It counts against the budget. */
  spent?: Usage;
  /** Told when an agent is tried again, or its work goes back to it. */
  onNotice?: (text: string) => void;
  /** Seconds that an agent waits for the answer to a question, before that becomes a pause. */
  patience?: number;
  /** Somebody is watching. A call that no rule allows, and the questions of an agent that is blocked, go to them live. */
  attended?: boolean;
  /** Told when an agent begins to wait for a person. `closed` is given when it no longer does. */
  onQuestion?: (question: LiveQuestion & { run: string }, closed: AbortSignal) => void;
}

export interface DispatchContext {
  team: Team;
  project: Project;
  options: AgentOptions;
}

export interface Assignment extends Choice {
  member?: Member;
  /** What the claim records. */
  assignee: Assignee;
}

/** Who does a task, or why nobody here can. Asked afresh before each claim. */
export async function assign(
  context: DispatchContext,
  snapshot: Snapshot,
  task: Task,
): Promise<Assignment | Unavailable> {
  const { team, project, options } = context;
  const refusal = await claimRefusal(team, snapshot, task);
  if (refusal) return { unavailable: refusal };
  if (task.run) return { host: commandHost("command", task.run), model: task.model, assignee: { host: "command" } };
  const { run } = snapshot;
  const role = roleOf(run, task);
  const member = role && !options.withoutMembers ? memberFor(team, run, role) : undefined;
  const bound = member ? [{ host: member.host }] : [];
  const choice = chooseHost(project, team.repo.env, [...bound, task, options, role ?? {}]);
  const obstacle = member && obstacleTo(team, snapshot, member, choice, task);
  if (obstacle) return { unavailable: obstacle };
  if ("unavailable" in choice) return choice;
  const { host } = choice;
  // A session that is opened for one run or one attempt is a temporary helper.
  const isHelper = host.answers && (!member || member.temporary);
  const unauthorized = isHelper && (await claimRefusal(team, snapshot, task, { helper: true }));
  if (unauthorized) return { unavailable: unauthorized };
  const spent = host.answers && budgetOf(context, snapshot).exhausted();
  if (spent) {
    await pauseWith(team, run.header.id, { reason: "budget", text: spent });
    return { unavailable: spent };
  }
  warnIfUnpriced(context, host);
  return { ...choice, member, assignee: { host: host.name, member: member?.id } };
}

/** What one dispatch remembers. It is known by its options. */
const memories = new WeakMap<AgentOptions, { budgets: Map<string, Budget>; warned: Set<string> }>();

function memoryOf(options: AgentOptions) {
  const memory = memories.get(options) ?? { budgets: new Map<string, Budget>(), warned: new Set<string>() };
  memories.set(options, memory);
  return memory;
}

export function budgetLimits({ project, options }: DispatchContext): BudgetLimits {
  const { budget, tokenBudget } = limitsOf(project);
  return { budget: options.budget ?? budget, tokenBudget: options.tokenBudget ?? tokenBudget };
}

export function budgetOf(context: DispatchContext, snapshot: Snapshot): Budget {
  const { team, options } = context;
  const { budgets } = memoryOf(options);
  const { run } = snapshot.state;
  const budget =
    budgets.get(run) ??
    new Budget(budgetLimits(context), addUsage(options.spent, usageOfRun(team.repo, snapshot.state)));
  budgets.set(run, budget);
  return budget;
}

export function warnIfUnpriced(context: DispatchContext, { name, priced, answers }: Host): void {
  const { warned } = memoryOf(context.options);
  const { budget, tokenBudget } = budgetLimits(context);
  if (budget === undefined || tokenBudget !== undefined || priced || !answers || warned.has(name)) return;
  warned.add(name);
  context.team.warn?.(new TeamError("COST_UNKNOWN", { host: name }));
}
