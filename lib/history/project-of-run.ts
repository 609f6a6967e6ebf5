import type { Team } from "../clone/team.ts";
import type { Project } from "../project/config.ts";
import { loadProject } from "../project/config.ts";
/** The project's settings for work on a run. */
export function projectOfRun(team: Team, _run: string): Promise<Project> {
  return loadProject(team.checkout);
}
