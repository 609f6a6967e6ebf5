import { existsSync } from "node:fs";
import { join } from "node:path";
import { schema } from "../generated/project.js";
import type { ProjectConfig } from "../generated/types.ts";
import { isAncestor } from "../git/commits.ts";
import { readCheckoutHead, readHead } from "../git/refs.ts";
import { isShallow, type Repository } from "../git/repository.ts";
import { TeamError } from "../messages/errors.ts";
import { PROJECT_FILE } from "../protocol/paths.ts";
import { readVersioned } from "./reading/parse.ts";
import { readSource } from "./reading/source.ts";

const DEFAULT_LIMITS = { jobs: 4, timeout: 3600, checkTimeout: 1800, patience: 600 };

export interface Project {
  /** The user's checkout. */
  root: string;
  /** Read in place of `root` for roles, the workflow and other settings, where the checkout does not have them. */
  settings?: string;
  config: ProjectConfig;
}

export function hasProject(root: string): boolean {
  return existsSync(join(root, PROJECT_FILE));
}

export async function loadProject(root: string, settings = root): Promise<Project> {
  if (!hasProject(settings)) throw new TeamError("NOT_INITIALISED", {});
  const source = readSource(join(settings, PROJECT_FILE), PROJECT_FILE);
  return { root, ...(settings !== root && { settings }), config: await readVersioned(source, schema) };
}

/** The checkout's project, if it has one: on disk or, as in a sparse checkout, only in its HEAD. */
export async function findProject(repo: Repository, root: string): Promise<Project | undefined> {
  if (hasProject(root)) return loadProject(root);
  if (repo.bare) throw new TeamError("BARE_REPOSITORY", { folder: repo.cwd });
  const { copyOfSettings } = await import("./committed-settings.ts");
  const settings = await copyOfSettings(repo, (await readCheckoutHead(repo, root)).commit);
  return settings ? loadProject(root, settings) : undefined;
}

export async function requireProject(repo: Repository, root: string): Promise<Project> {
  const project = await findProject(repo, root);
  if (project) return project;
  const other = await (await import("./committed-settings.ts")).branchWithProject(repo);
  throw other ? new TeamError("PROJECT_ON_OTHER_BRANCH", other) : new TeamError("NOT_INITIALISED", {});
}

export function limitsOf({ config }: Project): typeof DEFAULT_LIMITS & ProjectConfig["limits"] {
  return { ...DEFAULT_LIMITS, ...config.limits };
}

/** Clones and moves keep the root commit; a state folder copied into another repository does not. */
export async function belongsHere(repo: Repository, { rootCommit }: ProjectConfig): Promise<boolean> {
  if (!rootCommit || isShallow(repo)) return true;
  const { commit } = await readHead(repo);
  return commit !== undefined && isAncestor(repo, rootCommit, commit);
}

export async function requireOwnProject(repo: Repository, root: string): Promise<Project> {
  const project = await requireProject(repo, root);
  if (!(await belongsHere(repo, project.config)))
    throw new TeamError("FOREIGN_PROJECT", { project: project.config.id });
  return project;
}
