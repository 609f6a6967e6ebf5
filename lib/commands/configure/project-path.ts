import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Team } from "../../clone/team.ts";
import { TeamError } from "../../messages/errors.ts";
import { leavesProject } from "../../protocol/globs.ts";

/** A path as it is typed in the current folder, from the project's root. It may lead outside. */
export function pathFromRoot({ repo, cwd }: Team, path: string): string {
  // The current folder may have been reached through a link, and the root never is.
  const real = resolve(realpathSync.native(cwd), relative(cwd, resolve(cwd, path.replaceAll("\\", "/"))));
  return relative(repo.cwd, real);
}

export function projectPath(team: Team, path: string): string {
  const inside = pathFromRoot(team, path);
  if (leavesProject(inside)) throw new TeamError("PATH_OUTSIDE", { path });
  return inside;
}
