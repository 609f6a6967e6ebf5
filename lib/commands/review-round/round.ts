import { join } from "node:path";
import { localAttempts } from "../../clone/attempts.ts";
import { localPath } from "../../clone/local.ts";
import type { Team } from "../../clone/team.ts";
import type { AttemptRecord, Change, ProjectConfig } from "../../generated/types.ts";
import { describeChanges } from "../../git/changes.ts";
import { resolveCommit, treeOf } from "../../git/commits.ts";
import { deleteRefs, readRef, swapRef } from "../../git/refs.ts";
import { stageAll } from "../../git/staging.ts";
import { diffTrees, editTree, SUBMODULE_MODE } from "../../git/trees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { loadRun, readRecords, type Snapshot } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import { writeStart } from "../../journal/first-event.ts";
import { TeamError } from "../../messages/errors.ts";
import { hasProject, type Project } from "../../project/config.ts";
import { worktreeFolder } from "../../project/worktree-folder.ts";
import { cleanPath, isGlob, leavesProject } from "../../protocol/globs.ts";
import { FORMAT_VERSION, PROJECT_FILE, runRef, storedJson } from "../../protocol/paths.ts";
import { sha256 } from "../../protocol/pins.ts";
import { isProtocolPath } from "../../protocol/scope.ts";
import { replaceFile } from "../../system/files.ts";
import { randomId } from "../../system/random.ts";
import { editsFrom } from "../../worktrees/work.ts";
import { cleanAttempts } from "../attempt/clean.ts";
import { artifactsFolder, freezeHeader } from "../start/header.ts";
import type { ReviewIssue } from "./notes.ts";
import type { Round, RoundInput } from "./round-plan.ts";

/** A finished round is no branch: it is never landed, pushed by `--all`, or taken for the open run. */
export const REVIEW_REFS = "refs/team/reviews/";

/** The checkout's files as they are now, against a base. */
export interface WorkingChange {
  base: string;
  /** The base's tree with the changes applied. */
  tree: string;
  changes: Change[];
  /** Changed paths that a plan cannot pin: submodules, and names that read as globs. */
  skipped: string[];
}

/** A repository without a project gets a stand-in under .git, so that a review changes none of its files. */
export function withProject(team: Team): Team {
  if (hasProject(team.checkout)) return team;
  const checkout = localPath(team.repo, "reviews", "project");
  const config: ProjectConfig = { format: FORMAT_VERSION, id: `PROJ-${sha256(checkout).slice(0, 12)}` };
  const worktrees = { directory: worktreeFolder({ root: team.checkout, config }) };
  replaceFile(join(checkout, PROJECT_FILE), storedJson({ ...config, worktrees }));
  return { ...team, checkout };
}

function isPinnable(path: string): boolean {
  return (
    !isGlob(path) &&
    !/^!|\p{Cc}/u.test(path) &&
    cleanPath(path) === path &&
    !leavesProject(path) &&
    !isProtocolPath(path)
  );
}

/** Takes in staged, unstaged and new files through a scratch index. The user's own is not touched. */
export async function workingChange({ repo }: Team, writer: ObjectWriter, base: string): Promise<WorkingChange> {
  const [baseTree, staged] = await Promise.all([treeOf(repo.objects, base), stageAll(repo)]);
  if (staged.failure) throw new TeamError("GIT_FAILED", { command: "add" }, { detail: staged.failure });
  const all = (await diffTrees(repo.objects, baseTree, staged.tree)).filter(({ path }) => !isProtocolPath(path));
  const isFile = ({ before, after }: (typeof all)[number]): boolean =>
    ![before?.mode, after?.mode].includes(SUBMODULE_MODE);
  const kept = new Set(all.filter((each) => isPinnable(each.path) && isFile(each)));
  const tree = await editTree(writer, baseTree, editsFrom([...kept]));
  const skipped = all.filter((each) => !kept.has(each)).map(({ path }) => path);
  return { base, tree, changes: await describeChanges(repo.objects, tree, [...kept]), skipped };
}

/** A fix may lie in any file, so any change since an issue was last seen calls for the verifier. */
export async function issuesToRecheck(
  { repo }: Team,
  { tree, changes }: WorkingChange,
  open: readonly ReviewIssue[],
): Promise<RoundInput["recheck"]> {
  const since = new Map<string, string[]>();
  for (const commit of new Set(open.map((issue) => issue.commit))) {
    // The refs of old rounds may have been deleted, and their commits pruned.
    const found =
      (await resolveCommit(repo, commit)) && (await diffTrees(repo.objects, await treeOf(repo.objects, commit), tree));
    since.set(commit, (found || changes).map(({ path }) => path).filter(isPinnable));
  }
  const issues = open.filter(({ commit }) => since.get(commit)?.length);
  return { issues, paths: [...new Set([...since.values()].flat())].sort() };
}

/** Writes a run whose first commit carries the change on top of its base. `announce` is called before its ref exists. */
export async function openRound(
  team: Team,
  { project, writer, change, round }: { project: Project; writer: ObjectWriter; change: WorkingChange; round: Round },
  announce: (run: string, commit: string) => void,
): Promise<string> {
  const id = randomId("RUN");
  const own = { id, base: { commit: change.base }, artifacts: artifactsFolder(round.plan.goal, id) };
  const { tip } = await writeStart(writer, freezeHeader(project, round, own, writer), round.plan, change.tree);
  announce(id, tip);
  await swapRef(team.repo, runRef(id), tip, undefined);
  return id;
}

/** Ends a round's run, hands its records to `keep`, and only then moves its ref out of the branches. */
export async function closeRound<Kept>(
  team: Team,
  id: string,
  keep: (snapshot: Snapshot, records: AttemptRecord[]) => Kept,
): Promise<Kept | undefined> {
  const { repo } = team;
  if (!(await readRef(repo, runRef(id)))) return undefined;
  const reason = "The review is over. A person decides what to fix.";
  await recordEvent(team, id, ({ state }) =>
    state.status === "cancelled" ? undefined : { event: { type: "cancel", reason } },
  );
  await cleanAttempts(team, id, localAttempts(repo, id));
  const snapshot = await loadRun(team, id);
  const records = await readRecords(repo.objects, snapshot);
  const kept = keep(snapshot, records);
  if (records.length > 0) await swapRef(repo, REVIEW_REFS + id, snapshot.tip, undefined);
  await deleteRefs(repo, new Map([[runRef(id), snapshot.tip]]));
  return kept;
}
