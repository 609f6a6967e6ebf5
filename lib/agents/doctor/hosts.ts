import { join } from "node:path";
import type { Team } from "../../clone/team.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import { unlandedRuns } from "../../history/run-list.ts";
import { TeamError } from "../../messages/errors.ts";
import type { Project } from "../../project/config.ts";
import { requireProject } from "../../project/config.ts";
import { roleOf } from "../../protocol/graph.ts";
import { PROJECT_FILE, storedJson } from "../../protocol/paths.ts";
import { replaceFile } from "../../system/files.ts";
import { chooseHost } from "../hosts/choice.ts";
import type { Host } from "../hosts/host.ts";
import { type Finding, forEachRun } from "./finding.ts";

/** The project's host, and each other one that an open task names. */
export async function hosts(team: Team): Promise<Finding[]> {
  const { env } = team.repo;
  const needed = new Map<string, Host>();
  const findings = await forEachRun(await unlandedRuns(team), async ({ run, state }) => {
    const project = await projectOfRun(team, state.run);
    const open = run.order.filter(({ id, kind, run }) => kind !== "gate" && !run && !state.tasks.get(id)?.done);
    return open.flatMap((task): Finding[] => {
      const role = roleOf(run, task);
      if (!task.host && !role?.host) return [];
      const choice = chooseHost(project, env, [task, role ?? {}]);
      if ("unavailable" in choice) return [{ error: new TeamError("HOST_MISSING", { reason: choice.unavailable }) }];
      needed.set(choice.host.name, choice.host);
      return [];
    });
  });
  const project = await requireProject(team.repo, team.checkout).catch(() => undefined);
  const chosen = project && chooseHost(project, env, []);
  if (chosen && "host" in chosen) needed.set(chosen.host.name, chosen.host);
  else if (chosen) findings.unshift(withoutHost(team, project, chosen.unavailable));
  for (const host of needed.values()) {
    const place = { cwd: team.checkout, env };
    const [login, sandbox] = await Promise.all([host.loginProblem?.(place), host.findSandbox?.(place)]);
    if (login) findings.push({ error: login });
    if (sandbox instanceof TeamError) findings.push({ error: sandbox, advisory: true });
  }
  return findings;
}

function withoutHost({ repo, checkout }: Team, project: Project, reason: string): Finding {
  const { host, model, ...rest } = project.config;
  // Without a host of its own, the project uses the one that is installed.
  const other = chooseHost({ ...project, config: rest }, repo.env, []);
  if ("unavailable" in other || project.settings)
    return { error: new TeamError("HOST_MISSING", { reason }), advisory: host === undefined };
  const repair = (): void => replaceFile(join(checkout, PROJECT_FILE), storedJson(rest));
  return { error: new TeamError("OTHER_HOST", { reason, host: other.host.name }), repair };
}
