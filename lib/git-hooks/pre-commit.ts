// Finds the project's pre-commit hooks for an attempt.
import { dirname, join, relative } from "node:path";
import type { Team } from "../clone/team.ts";
import { readCheckoutHead } from "../git/refs.ts";
import type { ObjectWriter } from "../git/writer.ts";
import { isWithin, leavesProject } from "../protocol/globs.ts";
import { branchName } from "../protocol/paths.ts";
import { hookFolders } from "./folders.ts";
import { projectHook } from "./install.ts";

/** As hooks/project-hook takes it. */
const CONFIGURED = "--configured";

export interface PreCommit {
  /** Each is an argument for hooks/project-hook, in the order in which git would run them. */
  hooks: string[];
  /** The script that the project wrote, if one of the hooks is a file. */
  source?: string;
}

export interface HookedWork {
  /** The top of the attempt's worktree. */
  folder: string;
  /** The paths that the attempt has changed. */
  changed: readonly string[];
  /** The branch that the run started from. */
  baseBranch?: string;
}

/**
 * A hook file comes from the user's checkout, where no agent can have changed it. If that is on another branch or
 * lacks the file, a tracked hook comes from the worktree, as long as the attempt has left the hooks alone.
 */
export async function findPreCommit(team: Team, writer: ObjectWriter, work: HookedWork): Promise<PreCommit> {
  const values = writer.settings("core.hookspath");
  const folders = hookFolders(team, values);
  const tracked = relative(team.checkout, folders.method === "husky" ? dirname(folders.project) : folders.project);
  let file = projectHook(folders, "pre-commit");
  const mayBeTracked = folders.method !== "shims" && !leavesProject(tracked);
  if (mayBeTracked && !work.changed.some((path) => isWithin(path, tracked))) {
    const { ref } = await readCheckoutHead(team.repo, team.checkout);
    const project = join(work.folder, relative(team.checkout, folders.project));
    if (!file || (ref && branchName(ref)) !== work.baseBranch)
      file = projectHook({ ...folders, project, active: project }, "pre-commit") ?? file;
  }
  const isConfigured = writer.names.some(
    (name) => /^hook\..+\.event$/.test(name) && writer.settings(name).includes("pre-commit"),
  );
  return { hooks: [...(isConfigured ? [CONFIGURED] : []), ...(file ? [file.program] : [])], source: file?.source };
}
