import { matching } from "../../protocol/globs.ts";
import { folded } from "../../protocol/text.ts";
import type { Roster } from "./names.ts";
import type { Role } from "./role-file.ts";

export interface Route {
  role: Role;
  /** Each path that calls for it, with the globs that say so. */
  matches: { path: string; globs: string[] }[];
}

export interface Routing {
  routes: Route[];
  uncovered: string[];
  /** The planners, implementers and verifiers whose scope the paths touch. They are no cover. */
  others: Route[];
}

/** Many reviewers have Bash, to run `git diff`, and are verifiers only by their tools. */
export function isRouted({ scope, class: roleClass, classFrom }: Role): boolean {
  return scope.length > 0 && (roleClass === "reviewer" || (roleClass === "verifier" && classFrom === "tools"));
}

/** A scope of exclusions alone means everything else. */
export function globsOf({ scope }: Role): string[] {
  return scope.every((glob) => glob.startsWith("!")) ? ["**", ...scope] : scope;
}

/** Which roles these paths call for. */
export function routePaths({ roles }: Roster, paths: readonly string[]): Routing {
  const called = roles
    .filter(({ scope }) => scope.length > 0)
    .flatMap((role) => {
      const scope = globsOf(role);
      const matches = paths.map((path) => ({ path, globs: matching(scope, path) })).filter(({ globs }) => globs.length);
      return matches.length > 0 ? [{ role, matches }] : [];
    });
  const routes = called.filter(({ role }) => isRouted(role));
  const others = called.filter(({ role }) => !isRouted(role));
  const covered = new Set(routes.flatMap(({ matches }) => matches.map(({ path }) => path)));
  return { routes, others, uncovered: paths.filter((path) => !covered.has(path)) };
}

/** The role that is simply called `reviewer` or `verifier`. Among namesakes, the one in team's own folder comes first. */
export function generalRole({ roles }: Roster, name: "reviewer" | "verifier"): Role | undefined {
  return roles.find((role) => folded(role.name) === name);
}
