import type { Plan } from "../../generated/types.ts";
import { say } from "../../messages/catalogue.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { ancestorsOf, buildGraph, type Task } from "../../protocol/graph.ts";
import { isAdvice } from "../../protocol/step-checks.ts";
import type { Roster } from "../roles/names.ts";
import { rolesNamed } from "../roles/names.ts";
import { isPartOf } from "./auto-review.ts";

/**
 * The places where a plan hands work to a role that the sender's `handoff_to` leaves out. A role may always go on
 * with its own work, a gate hands over to a person, and a need that another need already implies only adds inputs.
 */
export function handoffToProblems(roster: Roster, plan: Plan): Problem[] {
  const senders = new Map(roster.roles.filter((role) => role.handoff_to).map((role) => [role.ref, role]));
  if (senders.size === 0) return [];
  // Advice is a call that returns, not a handoff.
  const graph = buildGraph(plan.tasks.filter((task) => !isAdvice(task)));
  return plan.tasks.flatMap(({ id, role: to }, index) => {
    const task = graph.tasks.get(id);
    if (!task || !to || rolesNamed(roster, to).length === 0) return [];
    let implied: Set<string> | undefined;
    return task.needs.flatMap((need) => {
      const sender = senders.get(graph.tasks.get(need)?.role ?? "");
      const allowed = sender?.handoff_to ?? [];
      if (!sender || sender.ref === to || isPartOf(graph.tasks.get(need), task)) return [];
      if (allowed.length === 0 && judgeSameWork(graph.tasks.get(need), task)) return [];
      if (allowed.some((name) => rolesNamed(roster, name).some(({ ref }) => ref === to))) return [];
      implied ??= ancestorsOf(graph, ...task.needs);
      if (implied.has(need) && !task.reviews.includes(need)) return [];
      const values = { need, task: id, from: sender.ref, to, allowed: allowed.join(", ") || say("roles.nobody") };
      return { ...problem("HANDOFF_NOT_ALLOWED", values), at: ["tasks", index, "role"] };
    });
  });
}

/** A reviewer that hands off to nobody only reports. A later judge of the same work waits for that, and takes no work over. */
function judgeSameWork(earlier: Task | undefined, later: Task): boolean {
  return earlier?.reviews.some((id) => later.reviews.includes(id)) ?? false;
}
