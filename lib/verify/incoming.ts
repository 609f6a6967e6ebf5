// The two checks that guard a branch: a pull request, and a push.

import type { Team } from "../clone/team.ts";
import { forkOf, isAncestor, readCommit, resolveCommit, treeOf } from "../git/commits.ts";
import { mergeTrees } from "../git/merge.ts";
import { git } from "../git/process.ts";
import { readHead, readRef } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { diffTrees, folderAt } from "../git/trees.ts";
import { landedIn, landedInTree } from "../history/landed-record.ts";
import { readSnapshot } from "../history/snapshot.ts";
import { say } from "../messages/catalogue.ts";
import { problem, TeamError } from "../messages/errors.ts";
import { branchName, isRunId, landedPath, RUN_REFS, RUNS_FOLDER } from "../protocol/paths.ts";
import { trailerValues } from "../protocol/trailers.ts";
import { requireVerified } from "./branch.ts";
import { changedRuns, originsOf, runsIn } from "./origins.ts";
import { projectIn } from "./project-identity.ts";
import { changedRecords, recordOriginsOf } from "./record-origins.ts";
import { changedPins, pinProblems, requireLandable } from "./records-only.ts";
import { accountOf, type Checked, pinsOf, type Verified, type VerifiedRun } from "./report.ts";
import { runBranchesOf, Verifier } from "./verifier.ts";
import { refuseWithWayOn, violation } from "./violation.ts";

/** One line of what git gives a pre-receive hook. An id of zeros stands for no commit. */
export interface RefUpdate {
  before: string;
  after: string;
  ref: string;
}

/** A run enters a branch only complete, and where signatures are wanted, only with the commits that carry them. */
async function requireAdmissible(
  repo: Repository,
  { report, snapshot }: Checked,
  target: string | undefined,
): Promise<void> {
  const site = { run: report.run, commit: report.landing ?? report.commit };
  requireLandable(site, snapshot);
  if (report.mode === "history") return;
  const listed = target && (await projectIn(repo.objects, await treeOf(repo.objects, target))).approvers?.length;
  if (report.signatures || listed) throw violation(site, problem("SIGNATURES_LOST", { run: report.run }));
}

/** The records that are new in `after`. One that the branch holds already may be reformatted or removed, and no more. */
async function newRecords(
  repo: Repository,
  before: string | undefined,
  after: Map<string, string>,
  commit: string,
): Promise<string[]> {
  const held = await landedIn(repo.objects, before);
  const runs = await changedRecords(repo.objects, held, after);
  for (const run of runs.filter((each) => held.has(each)))
    throw violation({ run, commit }, problem("RECORD_EDITED", { path: landedPath(run) }));
  return runs;
}

/** Checks the runs that merging `head` would bring into `base`, and that their pins would hold there. */
export async function verifyProposal(
  repo: Repository,
  verifier: Verifier,
  base: string,
  head: string,
): Promise<Verified> {
  const { objects } = repo;
  if (!(await forkOf(repo, base, head))) throw new TeamError("NO_COMMON_HISTORY", { base: base.slice(0, 12) });
  const { tree } = await mergeTrees(repo, { ours: base, theirs: head });
  const runs = changedRuns(await runsIn(repo, base), await folderAt(objects, tree, RUNS_FOLDER));
  const recorded = await newRecords(repo, base, await landedInTree(objects, tree), head);
  const checked: Checked[] = [];
  for (const origin of await originsOf(repo, head, runs)) checked.push(await verifier.landed(origin));
  for (const origin of await recordOriginsOf(repo, head, recorded)) checked.push(await verifier.recorded(origin));
  const lapsed = new Map<Checked, string[]>();
  // A later run of the same proposal may have changed a file again, and had it judged again.
  const judged = new Set<string>();
  for (const each of checked) {
    await requireAdmissible(repo, each, base);
    const pins = pinsOf(each.snapshot);
    const paths = new Set(await changedPins(objects, pins, tree));
    lapsed.set(each, [...paths]);
    for (const { path } of pins) if (!paths.has(path)) judged.add(path);
  }
  for (const [{ report, snapshot, departures }, paths] of lapsed) {
    const { syncedTo } = snapshot.state;
    const site = { run: report.run, commit: head };
    const isUnmerged = departures ? await isAncestor(repo, snapshot.tip, head) : !report.landing;
    if (
      syncedTo &&
      report.mode === "history" &&
      isUnmerged &&
      !(await isAncestor(repo, syncedTo, base)) &&
      !(await wasMerged(repo, report))
    )
      throw violation(site, problem("BASE_ABANDONED", { base: syncedTo }));
    const wayOn = say("verify.pushAgain", { run: report.run });
    refuseWithWayOn(site, pinProblems(paths.filter((path) => !judged.has(path))), wayOn);
    refuseWithWayOn({ ...site, commit: report.landing ?? head }, departures ?? [], wayOn);
  }
  const changed = (await diffTrees(objects, await treeOf(objects, base), tree)).map(({ path }) => path);
  const accounts = checked.map(accountOf);
  const outside = changed.filter((path) => !accounts.some((isRunsOwn) => isRunsOwn(path)));
  return { runs: checked.map(({ report }) => report), outside };
}

/** Whether a merge landed the run on a branch of its own, where its base was judged. */
async function wasMerged({ objects }: Repository, { run, landing }: VerifiedRun): Promise<boolean> {
  const [first, second] = landing ? (await readCommit(objects, landing)).parents : [];
  return second !== undefined && !(await landedIn(objects, first)).has(run);
}

/** The way on takes the landing off the pusher's branch, keeps their later commits, and lands the run anew. */
async function requireUnchanged(
  { objects }: Repository,
  { report, snapshot, departures = [] }: Checked,
): Promise<void> {
  const { run, landing } = report;
  if (!landing || departures.length === 0) return;
  let before = (await readCommit(objects, landing)).parents[0] as string;
  for (
    let link = await readCommit(objects, before);
    trailerValues(link.message, "Team-Run").includes(run) && link.parents[0];
  ) {
    before = link.parents[0];
    link = await readCommit(objects, before);
  }
  const commits = { tip: snapshot.record?.tip ?? snapshot.tip, before, landing };
  const short = Object.fromEntries(
    Object.entries(commits).map(([key, id]) => [key, id.slice(0, 12)]),
  ) as typeof commits;
  refuseWithWayOn({ run, commit: landing }, departures, say("verify.landAgain", { run, ...short }));
}

/** Throws unless every update of a push may be taken. Branches that bring no run pass untouched. */
export async function verifyPush(team: Team, updates: readonly RefUpdate[]): Promise<Verified> {
  const { repo } = team;
  const commitOf = (oid: string): string | undefined => (/^0+$/.test(oid) ? undefined : oid);
  const pushed = updates.filter(({ ref }) => ref.startsWith(RUN_REFS));
  for (const { before, after, ref } of pushed)
    await requireRunUpdate(team, ref.slice(RUN_REFS.length), commitOf(before), commitOf(after));

  // The other branches under team/ hold agents' scratch work.
  const branches = updates.filter(
    ({ ref, after }) => /^refs\/heads\/(?!team\/(run|work)\/)/.test(ref) && commitOf(after),
  );
  if (branches.length === 0) return { runs: [] };
  const arriving = pushed.flatMap(({ ref, after }) =>
    commitOf(after) ? [{ run: ref.slice(RUN_REFS.length), tip: after, isRemote: false }] : [],
  );
  const verifier = new Verifier(repo, [...arriving, ...(await runBranchesOf(repo))]);
  const main = await readHead(repo);
  const mainRuns = await runsIn(repo, main.commit);
  const runs: Verified["runs"] = [];
  for (const { before, after, ref } of branches) {
    const held = await runsIn(repo, after);
    const newToMain = new Set(changedRuns(mainRuns, held));
    const incoming = changedRuns(await runsIn(repo, commitOf(before)), held).filter((run) => newToMain.has(run));
    const records = await landedIn(repo.objects, after);
    const isNew = new Set(await changedRecords(repo.objects, await landedIn(repo.objects, main.commit), records));
    const recorded = await changedRecords(repo.objects, await landedIn(repo.objects, commitOf(before)), records);
    const checked: Checked[] = [];
    for (const origin of await originsOf(repo, after, incoming)) checked.push(await verifier.landed(origin));
    for (const origin of await recordOriginsOf(
      repo,
      after,
      recorded.filter((run) => isNew.has(run)),
    ))
      checked.push(await verifier.recorded(origin));
    for (const each of checked) {
      runs.push(each.report);
      // Any other branch may be a pull request that people work on, or someone's look at a run under way.
      if (ref !== main.ref && branchName(ref) !== each.snapshot.run.header.base.branch) continue;
      await newRecords(repo, commitOf(before), records, after);
      await requireAdmissible(repo, each, commitOf(before));
      await requireUnchanged(repo, each);
    }
  }
  return { runs };
}

async function requireRunUpdate(team: Team, run: string, before?: string, after?: string): Promise<void> {
  const { repo } = team;
  if (after) {
    if (!isRunId(run) || !(await resolveCommit(repo, after))) throw new TeamError("NOT_A_RUN_BRANCH", { name: run });
    if (before && !(await isOnFirstParents(repo, before, after)))
      throw violation({ run, commit: after }, problem("REWOUND", { commit: before.slice(0, 12) }));
    // Most racing pushes lose. A checkpoint at one of those, or past one, would cost a replay of the whole run.
    if (before !== (await readRef(repo, RUN_REFS + run))) throw new TeamError("RUN_MOVED", { run });
    if (before) await requireVerified(team, run, before, { incremental: true });
    return requireVerified(team, run, after, { incremental: true, remember: false });
  }
  // Deleting a run and pushing it again would be a rewind in two steps.
  const state = before && isRunId(run) ? (await readSnapshot(repo.objects, run, before)).state : undefined;
  if (state?.status === "active" || state?.status === "paused") throw new TeamError("RUN_UNDER_WAY", { run });
}

/** A sync's second parent is an ancestor too, but its events are not the run's. */
async function isOnFirstParents(repo: Repository, before: string, after: string): Promise<boolean> {
  const lines = await git(repo, ["rev-list", "--first-parent", "--parents", after, `^${before}`]);
  return before === after || lines.split("\n").at(-1)?.split(" ")[1] === before;
}
