import type { Plan, RoleClass } from "../../generated/types.ts";
import type { Words } from "../../messages/agent-words.ts";
import { TeamError } from "../../messages/errors.ts";
import { mentionOf } from "../../project/roles/names.ts";
import type { Role } from "../../project/roles/role-file.ts";
import { oneLine } from "../../protocol/text.ts";

/** The role that is named after a class, else the only one of that class, else one that the goal names. */
export function usualRole(roles: Role[], roleClass: RoleClass, mentioned: Role[] = []): Role {
  const fitting = roles.filter((role) => role.class === roleClass);
  const [first, other] = fitting;
  if (!first) throw new TeamError("NO_USUAL_ROLE", { class: roleClass });
  const role =
    fitting.find(({ name }) => name === roleClass) ??
    (other ? mentioned.find((each) => fitting.includes(each)) : first);
  if (!role) throw new TeamError("SEVERAL_USUAL_ROLES", { class: roleClass, roles: fitting.map(mentionOf) });
  return role;
}

/** Roles that the goal names take the place of the usual ones. */
export function quickPlan(goal: string, roles: Role[], mentioned: Role[], words: Words): Plan {
  const named = (...classes: RoleClass[]): Role[] => mentioned.filter((role) => classes.includes(role.class));
  const [builder = usualRole(roles, "implementer"), ...others] = named("implementer");
  const misfits = [...others, ...named("planner")];
  if (misfits.length > 0) throw new TeamError("NOT_QUICK", { roles: misfits.map(({ ref }) => ref), goal });
  const judges = named("reviewer", "verifier");
  const reviewId = (index: number): string => (index === 0 ? "TASK-review" : `TASK-review-${index + 1}`);
  const title = oneLine(goal, 200);
  return {
    goal: title,
    instruction: goal,
    tasks: [
      { id: "TASK-build", role: builder.ref, goal: title, write: ["**"] },
      ...(judges.length > 0 ? judges : [usualRole(roles, "reviewer")]).map(({ ref }, index) => ({
        id: reviewId(index),
        kind: "review" as const,
        role: ref,
        goal: words("quick.review"),
        reviews: ["TASK-build"],
        ...(index > 0 && { needs: [reviewId(index - 1)] }),
      })),
    ],
  };
}
