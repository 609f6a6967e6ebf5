import type { Team } from "../../clone/team.ts";
import type { WorkflowRules } from "../../generated/types.ts";
import { treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { readHead } from "../../git/refs.ts";
import { type Difference, diffTrees, entryAt, fileAt, LINK_MODE, SUBMODULE_MODE } from "../../git/trees.ts";
import { type Problem, problem } from "../../messages/errors.ts";
import { ARTIFACTS_FOLDER } from "../../protocol/artifact-index.ts";
import { documentRuleOf } from "../../protocol/document-rules.ts";
import { isWithin } from "../../protocol/globs.ts";
import { LANDED_FOLDER, PROJECT_FILE, RUNS_FOLDER, STATE_FOLDER } from "../../protocol/paths.ts";
import { isSameRecord } from "../../verify/record-origins.ts";

/** hooks/team.sh starts Node for a change in these. */
const OWN_FOLDERS = [STATE_FOLDER, ARTIFACTS_FOLDER];
const RECORDS = [RUNS_FOLDER, LANDED_FOLDER];

/** The commit that git is making. */
export interface Staged {
  tree: string;
  /** The branch that it is for. */
  ref?: string;
  head?: string;
  /** Against HEAD. */
  differences: Difference[];
}

export async function readStaged({ repo }: Team, tree: string): Promise<Staged> {
  const { ref, commit: head } = await readHead(repo);
  const differences = await diffTrees(repo.objects, head && (await treeOf(repo.objects, head)), tree);
  return { tree, ref, head, differences };
}

/** What the schemas say against the staged text of team's files. `frozen` are the rules of an attempt's run. */
export async function stagedFileProblems(
  team: Team,
  { tree, differences }: Staged,
  frozen?: { rules?: WorkflowRules },
): Promise<Problem[]> {
  const isOwn = (path: string): boolean =>
    frozen
      ? documentRuleOf(frozen.rules, path) !== undefined
      : OWN_FOLDERS.some((folder) => isWithin(path, folder)) && !RECORDS.some((folder) => isWithin(path, folder));
  const paths = differences.flatMap(({ path, after }) =>
    after && after.mode !== LINK_MODE && after.mode !== SUBMODULE_MODE && isOwn(path) ? path : [],
  );
  if (paths.length === 0 || !(await fileAt(team.repo.objects, tree, PROJECT_FILE))) return [];
  return (await import("../configure/file-checks.ts")).problemsInTree(team, tree, paths, frozen);
}

/** A run's folder or record may only become what a commit has already recorded, as it does in a squash or a checkout. */
export async function handEdits({ repo }: Team, { tree, differences }: Staged): Promise<Problem[]> {
  // Taking team out of a project altogether is no edit.
  if (!(await entryAt(repo.objects, tree, STATE_FOLDER))) return [];
  const changed = new Map<string, string[]>();
  for (const { path, before, after } of differences.filter((each) => RECORDS.some((all) => isWithin(each.path, all)))) {
    // A landed record may be removed, or reformatted.
    if (isWithin(path, LANDED_FOLDER) && (!after || (await isSameRecord(repo.objects, before?.oid, after.oid))))
      continue;
    const folder = path.split("/", 3).join("/");
    changed
      .set(folder, changed.get(folder) ?? [])
      .get(folder)
      ?.push(path);
  }
  const problems: Problem[] = [];
  for (const [folder, paths] of changed) {
    const oid = (await entryAt(repo.objects, tree, folder))?.oid;
    const search = ["log", "-1", "--no-show-signature", "--no-follow", "--format=%H", "--full-history", "-t"];
    const history = ["--ignore-missing", "--branches", "--remotes", "--tags", "HEAD", "ORIG_HEAD", "FETCH_HEAD"];
    const isRecorded =
      oid && (await git(repo, ["--literal-pathspecs", ...search, `--find-object=${oid}`, ...history, "--", folder]));
    if (!isRecorded) for (const path of paths) problems.push(problem("RUN_STATE_EDITED", { path }));
  }
  return problems;
}
