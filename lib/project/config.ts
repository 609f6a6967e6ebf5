import { existsSync } from "node:fs";
import { join } from "node:path";
import { schema } from "../generated/project.js";
import type { ProjectConfig } from "../generated/types.ts";
import { isAncestor } from "../git/commits.ts";
import { readHead } from "../git/refs.ts";
import { isShallow, type Repository } from "../git/repository.ts";
import { TeamError } from "../messages/errors.ts";
import { PROJECT_FILE } from "../protocol/paths.ts";
import { readVersioned } from "./reading/parse.ts";
import { readSource } from "./reading/source.ts";

const DEFAULT_LIMITS = { jobs: 4, timeout: 3600, checkTimeout: 1800 };

export interface Project {
  /** The user's checkout. */
  root: string;
  config: ProjectConfig;
}

export function hasProject(root: string): boolean {
  return existsSync(join(root, PROJECT_FILE));
}

export async function loadProject(root: string): Promise<Project> {
  if (!hasProject(root)) throw new TeamError("NOT_INITIALISED", {});
  const source = readSource(join(root, PROJECT_FILE), PROJECT_FILE);
  return { root, config: await readVersioned(source, schema) };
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
  const project = await loadProject(root);
  if (!(await belongsHere(repo, project.config)))
    throw new TeamError("FOREIGN_PROJECT", { project: project.config.id });
  return project;
}
