import { join } from "node:path";
import { requirePerson, type Team } from "../../clone/team.ts";
import { forkPoint, projectFiles } from "../../git/branch.ts";
import { treeOf } from "../../git/commits.ts";
import { gitFields } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { dirtyPaths } from "../../git/staging.ts";
import { diffTrees } from "../../git/trees.ts";
import { type Problem, TeamError } from "../../messages/errors.ts";
import { isGenerated, type Role } from "../../project/roles/role-file.ts";
import { type Route, routePaths } from "../../project/roles/routing.ts";
import { ROUTING_FILE, routingRules } from "../../project/roles/routing-rules.ts";
import { isGlob, matches } from "../../protocol/globs.ts";
import { isProtocolPath } from "../../protocol/scope.ts";
import { readIfPresent, replaceFile } from "../../system/files.ts";
import { projectPath } from "./project-path.ts";
import { rosterOf } from "./roster.ts";

/** Which change. Default: all that the branch has, committed or not, since it left the main branch. */
export interface RouteOptions {
  base?: string;
  staged?: boolean;
  /** Files, folders or globs, from the current folder. */
  paths?: string[];
}

export interface RoutedRole extends Pick<Role, "id" | "name" | "class" | "file">, Pick<Route, "matches"> {
  paths: string[];
}

export interface Routed {
  /** The commit that the change is measured from. */
  base?: string;
  paths: string[];
  reviewers: RoutedRole[];
  /** The planners, implementers and verifiers whose scope the change touches. */
  others: RoutedRole[];
  uncovered: string[];
  /** Agent files that could not be read, and so were not asked. */
  problems: Problem[];
}

export async function route(team: Team, options: RouteOptions = {}): Promise<Routed> {
  const [roster, { base, found }] = await Promise.all([rosterOf(team), pathsOf(team, options)]);
  const paths = [...new Set(found)].filter((path) => !isProtocolPath(path)).sort();
  const { routes, others, uncovered } = routePaths(roster, paths);
  return {
    base,
    paths,
    reviewers: routes.map(viewOf),
    others: others.map(viewOf),
    uncovered,
    problems: roster.problems,
  };
}

function viewOf({ role: { id, name, class: roleClass, file }, matches }: Route): RoutedRole {
  return { id, name, class: roleClass, file, paths: matches.map(({ path }) => path), matches };
}

async function pathsOf(
  team: Team,
  { base: revision, staged, paths = [] }: RouteOptions,
): Promise<{ base?: string; found: string[] }> {
  const { repo } = team;
  if (paths.length > 0) return { found: await namedPaths(team, paths) };
  if (staged)
    return { found: await gitFields(repo, ["diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"]) };
  const [base, dirty, head] = await Promise.all([forkPoint(repo, revision), dirtyPaths(repo), readHead(repo)]);
  const committed = await diffTrees(
    repo.objects,
    await treeOf(repo.objects, base),
    await treeOf(repo.objects, head.commit ?? base),
  );
  return { base, found: [...committed.map(({ path }) => path), ...dirty] };
}

/** A name that is no folder counts as it is, so that a file can be asked about before it exists. */
async function namedPaths(team: Team, typed: readonly string[]): Promise<string[]> {
  const files = await projectFiles(team.repo);
  const known = new Set(files);
  return typed.flatMap((each) => {
    const path = projectPath(team, each) || "**";
    const found = known.has(path) ? [] : files.filter((file) => matches(path, file));
    return found.length > 0 || (isGlob(path) && !known.has(path)) ? found : [path];
  });
}

/** Writes the rules for Claude Code. A file that a person wrote is replaced only with `force`. */
export async function writeRouting(
  team: Team,
  { force }: { force?: boolean } = {},
): Promise<{ file: string; changed: boolean; problems: Problem[] }> {
  requirePerson(team, "route --write");
  const roster = await rosterOf(team);
  const path = join(team.checkout, ROUTING_FILE);
  const [before, text] = [readIfPresent(path), routingRules(roster)];
  if (before?.trim() && !isGenerated(before) && !force)
    throw new TeamError("ROUTING_HANDWRITTEN", { file: ROUTING_FILE });
  if (before !== text) replaceFile(path, text);
  return { file: ROUTING_FILE, changed: before !== text, problems: roster.problems };
}
