import type { FrozenRole, Plan, TaskSpec } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { isGlob, isTooComplex, isWithin, leavesProject } from "./globs.ts";
import { isProtocolPath } from "./scope.ts";
import { folded, oneLine } from "./text.ts";

function formProblem(pattern: string): Problem | undefined {
  const path = pattern.replace(/^!/, "");
  if (/\p{Cc}/u.test(path)) return problem("PATH_CONTROL", { path: oneLine(path) });
  if (leavesProject(path)) return problem("OUTSIDE_PROJECT", { path });
  return isTooComplex(path) ? problem("GLOB_TOO_COMPLEX", { path }) : undefined;
}

/** Why a role can never be given this pattern to write, if it cannot. */
export function writeProblem(pattern: string, role: FrozenRole | undefined): Problem | undefined {
  const malformed = formProblem(pattern);
  if (malformed || pattern.startsWith("!")) return malformed;
  if (isProtocolPath(pattern)) return problem("PROTOCOL_PATH", { path: pattern });
  const isConfined = role && role.class !== "implementer" && !isWithin(pattern, "docs");
  return isConfined ? problem("CLASS_WRITES", { path: pattern, role: role.name, class: role.class }) : undefined;
}

/** The problems with the paths that a plan's tasks name. */
export function planPathProblems(plan: Plan, roles: readonly FrozenRole[]): Problem[] {
  const owners = new Map<string, TaskSpec>();
  return plan.tasks.flatMap((task, index) => {
    const role = roles.find(({ ref }) => ref === task.role);
    const byName = (path: string): Problem | undefined =>
      isGlob(path) || path.startsWith("!") ? problem("NAME_NEEDED", { path }) : undefined;
    const ownDocument = (path: string): Problem | undefined => {
      const other = owners.get(folded(path));
      owners.set(folded(path), task);
      const clashes = other && other !== task && (other.kind === "review" || task.kind === "review");
      return clashes ? problem("DOCUMENT_SHARED", { path, task: other.id }) : undefined;
    };
    const judges = {
      inputs: (path: string) =>
        formProblem(path) ?? byName(path) ?? (isProtocolPath(path) ? problem("PROTOCOL_PATH", { path }) : undefined),
      outputs: (path: string) => writeProblem(path, role) ?? byName(path) ?? ownDocument(path),
      write: (path: string) =>
        writeProblem(path, role) ??
        (plan.mode === "strict" && isGlob(path) ? problem("STRICT_GLOB", { path }) : undefined),
    };
    const found = (["inputs", "outputs", "write"] as const).flatMap((key) =>
      (task[key] ?? []).map((path, item) => ({ found: judges[key](path), at: [key, item] })),
    );
    const conditions = (task.when?.changed ?? []).map((path, item) => ({
      found: formProblem(path),
      at: ["when", "changed", item],
    }));
    return [...found, ...conditions].flatMap(({ found, at }) =>
      found ? [{ ...found, at: ["tasks", index, ...at] }] : [],
    );
  });
}
