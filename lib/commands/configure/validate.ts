import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Team } from "../../clone/team.ts";
import { treeOf } from "../../git/commits.ts";
import { readHead } from "../../git/refs.ts";
import { dirtyPaths } from "../../git/staging.ts";
import { loadRun } from "../../history/snapshot.ts";
import { type Problem, TeamError } from "../../messages/errors.ts";
import { findProject, hasProject, requireOwnProject } from "../../project/config.ts";
import { AUTHORIZATION_FILE } from "../../project/grants.ts";
import { readSource } from "../../project/reading/source.ts";
import { loadRoster } from "../../project/roles/roster.ts";
import { isWorkflowFile, loadWorkflow } from "../../project/workflows/workflow.ts";
import { leavesProject } from "../../protocol/globs.ts";
import { PROJECT_FILE, STATE_FOLDER } from "../../protocol/paths.ts";
import { ifPresent, namesIn } from "../../system/files.ts";
import { type Candidate, checkFiles } from "./file-checks.ts";

export interface Validated {
  files: string[];
  /** Named, but none of team's. A lint-staged task is given whatever its pattern matches. */
  skipped: string[];
}

export interface ValidateOptions {
  files?: string[];
  /** Judges each file as a plan, whatever its name and content. */
  plan?: boolean;
}

interface Named extends Candidate {
  /** As messages name it. */
  file: string;
  isFile: boolean;
}

/** Checks each of team's files among those given. With none, it checks the project's settings and every role. */
export async function validate(team: Team, { files = [], plan }: ValidateOptions = {}): Promise<Validated> {
  const { repo, checkout, attempt } = team;
  const project = () => requireOwnProject(repo, checkout);
  const roster = files.length === 0 ? loadRoster(await project()) : undefined;
  const named = [...new Set(roster ? settingsFiles(team) : files)].map((given) => ({
    ...nameFile(team, given),
    isPlan: plan && !roster,
  }));
  const { checked, problems: found } = await checkFiles(
    team,
    named.filter(({ isFile, isPlan }) => isFile || isPlan),
    {
      project,
      workflow: async () =>
        loadWorkflow((!hasProject(checkout) && (await findProject(repo, checkout))) || { root: checkout }),
      inputs: async () => ({
        tree: await treeOf(repo.objects, (await readHead(repo)).commit as string),
        dirty: await dirtyPaths(repo),
      }),
      frozen: attempt && ((await loadRun(team, attempt.run)).run.header.workflow ?? {}),
    },
  );
  const problems = [...found, ...(roster?.problems ?? [])];
  if (problems.length > 0)
    throw new TeamError(
      plan ? "INVALID_PLAN" : "INVALID_FILE",
      { file: faultyFiles(team, named, problems) },
      { problems },
    );
  const own = new Set(checked);
  return {
    files: [...named.filter((each) => own.has(each)), ...(roster?.roles ?? [])].map(({ file }) => file),
    skipped: named.filter((each) => !own.has(each)).map(({ file }) => file),
  };
}

function settingsFiles({ repo }: Team): string[] {
  return [STATE_FOLDER, `${STATE_FOLDER}/steps`]
    .flatMap((folder) => namesIn(join(repo.cwd, folder)).map((name) => `${folder}/${name}`))
    .filter((path) => path === PROJECT_FILE || path === AUTHORIZATION_FILE || isWorkflowFile(path))
    .map((path) => join(repo.cwd, path));
}

function nameFile({ repo, cwd }: Team, given: string): Named {
  const full = resolve(cwd, given);
  if (!ifPresent(() => lstatSync(full))) throw new TeamError("FILE_MISSING", { file: given });
  // The checkout's path has no links in it, and the one that is given may have.
  const real = join(realpathSync(dirname(full)), basename(full));
  const path = relative(repo.cwd, real);
  const file = given === full && !leavesProject(path) ? relative(realpathSync(cwd), real) : given;
  const isFile = ifPresent(() => statSync(real))?.isFile() ?? false;
  const skim = (): string => readFileSync(real, "latin1").replaceAll("\0", "");
  return { path, file, isFile, skim, read: (limit) => readSource(real, file, limit) };
}

/** From the current folder, so that the command in the next step works. Other problems name files from the top. */
function faultyFiles({ checkout, cwd }: Team, named: Named[], problems: Problem[]): string[] {
  const given = new Set(named.map(({ file }) => file));
  const files = new Set(problems.flatMap(({ file }) => file ?? []));
  return Array.from(files, (file) => (given.has(file) ? file : relative(realpathSync(cwd), resolve(checkout, file))));
}
