// Whether a new run can start here.

import type { Team } from "../../clone/team.ts";
import { validate } from "../../commands/configure/validate.ts";
import { ignoringRules } from "../../commands/start/ignored-paths.ts";
import { git } from "../../git/process.ts";
import { readRef } from "../../git/refs.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { hookStatus, installHooks } from "../../git-hooks/install.ts";
import { isFileFault, TeamError } from "../../messages/errors.ts";
import { requireOwnProject, requireProject } from "../../project/config.ts";
import { isRoleFile } from "../../project/roles/role-file.ts";
import { worktreeFolder } from "../../project/worktree-folder.ts";
import { ARTIFACTS_FOLDER } from "../../protocol/artifact-index.ts";
import { canWriteIn } from "../../system/places.ts";
import { tryBase } from "../../worktrees/trial.ts";
import type { Finding } from "./finding.ts";

const OLDEST_GIT = [2, 39] as const;
/** Git keeps no branch whose name continues that of another after a slash. */
const NAMES_IN_THE_WAY = ["team", "team/run", "team/work"];

export async function basics({ repo, checkout }: Team): Promise<Finding[]> {
  const version = await git(repo, ["--version"]);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major < OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor < OLDEST_GIT[1])) {
    throw new TeamError("GIT_TOO_OLD", { version, needed: OLDEST_GIT.join(".") });
  }
  await ObjectWriter.open(repo);
  await requireOwnProject(repo, checkout);
  return [];
}

export async function branches({ repo }: Team): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const branch of NAMES_IN_THE_WAY)
    if (await readRef(repo, `refs/heads/${branch}`))
      findings.push({ error: new TeamError("BRANCH_IN_THE_WAY", { branch }) });
  return findings;
}

export async function settings(team: Team): Promise<Finding[]> {
  try {
    await validate(team);
    return [];
  } catch (error) {
    if (!isFileFault(error)) throw error;
    // A faulty role stops only the plans that name it.
    return [{ error, advisory: error.problems.every(({ file = "" }) => isRoleFile(file)) }];
  }
}

/** Only plans that write documents are stopped by this. */
export async function documents(team: Team): Promise<Finding[]> {
  const rules = await ignoringRules(team, [`${ARTIFACTS_FOLDER}/run/plan.md`]);
  return Array.from(rules.values(), (rule) => ({
    error: new TeamError("DOCUMENTS_IGNORED", { folder: ARTIFACTS_FOLDER, rule }),
    advisory: true,
  }));
}

export async function hooks(team: Team): Promise<Finding[]> {
  await requireProject(team.repo, team.checkout);
  const { installed, declined, method, huskyAbsent } = await hookStatus(team);
  if (installed) return [];
  if (huskyAbsent) return [{ error: new TeamError("HUSKY_ABSENT", {}), advisory: true }];
  const error = new TeamError("HOOKS_MISSING", {});
  return [declined || method === "off" ? { error, advisory: true } : { error, repair: () => installHooks(team) }];
}

/** Installs HEAD in a new worktree and runs the project's checks there, as before a goal. */
export async function base(team: Team): Promise<Finding[]> {
  const project = await requireOwnProject(team.repo, team.checkout);
  const folder = worktreeFolder(project);
  if (!canWriteIn(folder)) return [{ error: new TeamError("NO_PLACE_FOR_WORKTREES", { folder }) }];
  if (team.attempt) return [];
  const { failed, failures: detail, log } = await tryBase(team, project, { retryFailed: true });
  return failed
    ? [
        {
          error: new TeamError(
            failed === "install" ? "TRIAL_INSTALL_FAILED" : "TRIAL_CHECKS_FAILED",
            { log },
            { detail },
          ),
        },
      ]
    : [];
}
