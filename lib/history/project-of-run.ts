// A run follows the settings of the branch that it started from, whatever the user has checked out meanwhile.
import { join } from "node:path";
import type { Team } from "../clone/team.ts";
import type { RunHeader } from "../generated/types.ts";
import { treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import { readCheckoutHead, readRef } from "../git/refs.ts";
import { textAt } from "../git/trees.ts";
import { hasProject, loadProject, type Project } from "../project/config.ts";
import { PROJECT_FILE } from "../protocol/paths.ts";
import { readIfPresent } from "../system/files.ts";
import { baseOf, loadRun } from "./snapshot.ts";

/** The project's settings for work on a run. */
export async function projectOfRun(team: Team, id: string): Promise<Project> {
  const snapshot = await loadRun(team, id);
  const { header } = snapshot.run;
  // Settings hold commands, and the base of a published run may be someone else's commit.
  const mayUseBase = !header.published || !hasProject(team.checkout);
  const folder =
    (await settingsFolder(team, header, PROJECT_FILE)) ??
    (mayUseBase ? await copyOf(team, baseOf(snapshot)) : undefined);
  return loadProject(team.checkout, folder);
}

/**
 * The folder from which a run reads one of the project's settings files: the checkout, or else a copy of the
 * settings on the run's base branch. Undefined if that branch is gone, or has no project.
 */
export async function settingsFolder(team: Team, header: RunHeader, file: string): Promise<string | undefined> {
  const { repo, checkout } = team;
  const ref = header.base.branch && `refs/heads/${header.base.branch}`;
  const head = await readCheckoutHead(repo, checkout);
  const isOnBase = head.ref === ref;
  if (hasProject(checkout) && (isOnBase || (await isMended(team, header, file, head.commit)))) return checkout;
  return copyOf(team, ref && (await readRef(repo, ref)));
}

/** Whether a person has changed a file in the checkout since the run began, and so means the run to hear of it. */
async function isMended({ repo, checkout }: Team, header: RunHeader, file: string, head?: string): Promise<boolean> {
  if (!head) return true;
  const committed = await textAt(repo.objects, await treeOf(repo.objects, head), file);
  if (readIfPresent(join(checkout, file))?.replaceAll("\r", "") !== committed?.replaceAll("\r", "")) return true;
  const since = ["rev-list", "-1", `--since=${header.createdAt}`, "--ignore-missing", head, `^${header.base.commit}`];
  return (await git(repo, [...since, "--", `:(top)${file}`])) !== "";
}

async function copyOf({ repo }: Team, commit: string | undefined): Promise<string | undefined> {
  return (await import("../project/committed-settings.ts")).copyOfSettings(repo, commit);
}
