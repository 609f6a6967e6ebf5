import { lockPath, type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { isAncestor, treeOf } from "../../git/commits.ts";
import { mergeTrees } from "../../git/merge.ts";
import { git, runGit } from "../../git/process.ts";
import { readHead, readRef } from "../../git/refs.ts";
import { dirtyPaths } from "../../git/staging.ts";
import { diffTrees, fileAt } from "../../git/trees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { isLanded, isOnChain } from "../../history/landed.ts";
import { baseOf, commitOfEvent, type Snapshot } from "../../history/snapshot.ts";
import { selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { formatMessage } from "../../protocol/commit-message.ts";
import { branchName, isTeamRef, runRef } from "../../protocol/paths.ts";
import { requireComplete } from "../../protocol/preconditions.ts";
import { requireLastStep } from "../../protocol/step-checks.ts";
import { oneLine } from "../../protocol/text.ts";
import { withLock } from "../../system/lock.ts";
import { requireVerified } from "../../verify/branch.ts";
import { pinnedPaths } from "../../verify/records-only.ts";
import { type Cleaned, clean } from "../attempt/clean.ts";
import { settle } from "../settle/settle.ts";
import { withIndex } from "./artifact-index.ts";

export interface LandOptions extends RunOption {
  /** One commit with one parent. The records still land; the events stay on the run's branch. */
  squash?: boolean;
}

export interface Landed {
  run: string;
  branch?: string;
  /** Absent if the run had landed before. */
  commit?: string;
  /** Worktrees and branches that were left, because they hold undelivered work. */
  kept: Cleaned["kept"];
}

/** Merges a complete run into the user's branch. Their uncommitted changes to other files stay as they are. */
export async function land(team: Team, options: LandOptions = {}): Promise<Landed> {
  requirePerson(team, "land");
  const run = await selectRun(team, options);
  const snapshot = await settleVerified(team, run);
  const commit = await withLock(lockPath(team, "land"), async () =>
    (await isLanded(team, snapshot)) ? undefined : merge(team, snapshot, options),
  );
  const { ref } = await readHead(team.repo);
  const { kept } = await clean(team, { run, keepRuns: true });
  return { run, branch: ref && branchName(ref), commit, kept };
}

/** The run is verified before anything is added to it, or any of its commands is run. */
export async function settleVerified(team: Team, run: string): Promise<Snapshot> {
  const found = await readRef(team.repo, runRef(run));
  if (found) await requireVerified(team, run, found);
  const snapshot = await settle(team, run);
  if (found && snapshot.tip !== found) await requireVerified(team, run, snapshot.tip);
  return snapshot;
}

async function merge(team: Team, snapshot: Snapshot, { squash }: LandOptions): Promise<string> {
  const { repo } = team;
  const { run, state, tip } = snapshot;
  requireComplete(state.run, state.status);
  const { commit: head = "", ref } = await readHead(repo);
  if (isTeamRef(ref) || (await isOnChain(team, snapshot)) || !(await isAncestor(repo, baseOf(snapshot), head))) {
    // Whoever started or synced a shared run may have been further on than this clone.
    if (ref === `refs/heads/${run.header.base.branch}` && !(await isOnChain(team, snapshot)))
      throw new TeamError(run.header.published ? "BEHIND_SHARED_BASE" : "BASE_DIVERGED", {
        run: state.run,
        commit: baseOf(snapshot),
      });
    throw new TeamError("WRONG_BRANCH", { run: state.run, branch: run.header.base.branch ?? baseOf(snapshot) });
  }
  const writer = await ObjectWriter.open(repo);
  const tree = await withIndex(writer, await landingTree(team, snapshot, head), state);
  const tasks = run.order
    .filter(({ id }) => state.tasks.get(id)?.done)
    .map(({ id, goal }) => `- ${id}: ${oneLine(goal, 100)}`);
  const message = formatMessage(
    `${squash ? "feat" : "chore(team)"}: ${squash ? "" : "land "}${run.plan.goal}`,
    [tasks.slice(0, 100).join("\n")],
    [["Team-Run", state.run]],
  );
  const commit = await writer.commit({ tree, parents: squash ? [head] : [head, tip], message });
  await moveCheckout(team, snapshot, commit);
  return commit;
}

/** The merge of a run into a commit, if that is clean and leaves every pinned file as it was pinned. */
export async function landingTree(
  { repo }: Team,
  { run, state, tip, tree: own }: Snapshot,
  head: string,
): Promise<string> {
  requireLastStep(run);
  const { tree, conflicts } = await mergeTrees(repo, { ours: head, theirs: tip });
  if (conflicts.length > 0) throw new TeamError("LAND_CONFLICT", { run: state.run, paths: conflicts });
  const pinned = pinnedPaths(state);
  const paths = (await diffTrees(repo.objects, own, tree)).map(({ path }) => path).filter((path) => pinned.has(path));
  if (paths.length > 0) throw new TeamError("LAND_CHANGES_PINS", { run: state.run, paths });
  return tree;
}

async function moveCheckout(team: Team, snapshot: Snapshot, commit: string): Promise<void> {
  const { repo } = team;
  await adoptCarried(team, snapshot, commit);
  // A fast-forward touches only the files that differ, and refuses before it would overwrite one.
  const options = [
    "--ff-only",
    "--quiet",
    "--no-autostash",
    "--no-overwrite-ignore",
    "--no-verify-signatures",
    "--no-squash",
  ];
  await git(repo, ["merge", ...options, commit], { env: { GIT_REFLOG_ACTION: "team land" } }).catch(
    (error: TeamError) => {
      const isInTheWay = /would be (overwritten|removed)|not concluded|unmerged files/.test(error.detail);
      throw isInTheWay ? new TeamError("LAND_BLOCKED", { run: snapshot.state.run }, { detail: error.detail }) : error;
    },
  );
}

/** Uncommitted inputs that the run took along are in its history, so they may give way while they are unchanged. */
async function adoptCarried(team: Team, snapshot: Snapshot, commit: string): Promise<void> {
  const { repo } = team;
  const carried = [...snapshot.state.files.values()]
    .filter(({ versions }) => versions[0]?.at === -1)
    .map(({ path }) => path);
  if (carried.length === 0) return;
  const started = await treeOf(repo.objects, await commitOfEvent(team, snapshot, 0));
  const unchanged: string[] = [];
  for (const path of carried) {
    const onDisk = (await runGit(repo, ["hash-object", "--", path], { accept: [128] })).stdout.toString().trim();
    const taken = (await fileAt(repo.objects, started, path))?.oid;
    if (taken && onDisk === taken) unchanged.push(path);
  }
  if (unchanged.length === 0) return;
  await requireRoomBeside(team, snapshot, commit, unchanged);
  await git(repo, ["--literal-pathspecs", "add", "--force", "--", ...unchanged]);
  await git(repo, [
    "--literal-pathspecs",
    "restore",
    "--staged",
    "--worktree",
    `--source=${commit}`,
    "--",
    ...unchanged,
  ]);
}

/** Nothing is adopted if the merge would then stop at another file. */
async function requireRoomBeside(
  { repo }: Team,
  { state }: Snapshot,
  commit: string,
  adopted: string[],
): Promise<void> {
  const { commit: head = "" } = await readHead(repo);
  const landing = await diffTrees(repo.objects, await treeOf(repo.objects, head), await treeOf(repo.objects, commit));
  const dirty = new Set(await dirtyPaths(repo));
  const inTheWay = landing.map(({ path }) => path).filter((path) => dirty.has(path) && !adopted.includes(path));
  if (inTheWay.length > 0) throw new TeamError("LAND_BLOCKED", { run: state.run }, { detail: inTheWay.join("\n") });
}
