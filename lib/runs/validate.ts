import { relative, resolve } from "node:path";
import { schema as projectSchema } from "../generated/project.js";
import { schema as resultSchema } from "../generated/result.js";
import { treeOf } from "../git/commits.ts";
import { readHead } from "../git/refs.ts";
import { dirtyPaths } from "../git/worktrees.ts";
import { type Problem, TeamError } from "../messages/errors.ts";
import { requireOwnProject } from "../project/config.ts";
import { parseSource, readDocument, readSource, SIZE_LIMITS } from "../project/documents.ts";
import { loadRoster } from "../project/roles.ts";
import { isRecord } from "../project/validation.ts";
import { PROJECT_FILE } from "../protocol/layout.ts";
import { readPlan } from "./plan-input.ts";
import type { Team } from "./team.ts";

export interface Validated {
  files: string[];
}

/** Checks plans, results and the project file. With no file, it checks the project and its roles. */
export async function validate(team: Team, { files = [] }: { files?: string[] } = {}): Promise<Validated> {
  const { repo } = team;
  const project = await requireOwnProject(repo, team.checkout);
  if (files.length === 0) loadRoster(project);
  const problems: Problem[] = [];
  for (const file of files) {
    try {
      const path = resolve(team.cwd, file);
      const source = readSource(path, file, SIZE_LIMITS.plan);
      const value = await parseSource(source);
      if (relative(repo.cwd, path) === PROJECT_FILE) await readDocument(source, projectSchema);
      else if (isRecord(value) && "summary" in value) await readDocument(source, resultSchema);
      else {
        const tree = await treeOf(repo.objects, (await readHead(repo)).commit as string);
        await readPlan(
          team,
          source,
          { project, tree, artifacts: "docs/artifacts/run", dirty: await dirtyPaths(repo) },
          value,
        );
      }
    } catch (error) {
      if (!(error instanceof TeamError) || error.problems.length === 0) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new TeamError("INVALID_FILE", { file: files }, { problems });
  return { files: files.length > 0 ? files : [PROJECT_FILE] };
}
