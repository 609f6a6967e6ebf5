// The two checks that guard a branch: a pull request, and a push.

import type { Team } from "../clone/team.ts";
import { isAncestor, resolveCommit, treeOf } from "../git/commits.ts";
import { mergeTrees } from "../git/merge.ts";
import { git } from "../git/process.ts";
import { readHead, readRef } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { diffTrees, folderAt } from "../git/trees.ts";
import { readSnapshot } from "../history/snapshot.ts";
import { problem, TeamError } from "../messages/errors.ts";
import { isWithin } from "../protocol/globs.ts";
import { branchName, isRunId, RUN_REFS, RUNS_FOLDER, runFolder } from "../protocol/paths.ts";
import { requireVerified } from "./branch.ts";
import { changedRuns, originsOf, runsIn } from "./origins.ts";
import { projectIn } from "./project-identity.ts";
import { changedPins, pinnedPaths, pinProblems, requireLandable } from "./records-only.ts";
import type { Checked, Verified } from "./report.ts";
import { runBranchesOf, Verifier } from "./verifier.ts";
import { refuse, violation } from "./violation.ts";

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

/** Checks the runs that merging `head` would bring into `base`, and that their pins would hold there. */
export async function verifyProposal(
  repo: Repository,
  verifier: Verifier,
  base: string,
  head: string,
): Promise<Verified> {
  const { objects } = repo;
  const fork = await git(repo, ["merge-base", base, head], { accept: [1] });
  if (!fork) throw new TeamError("NO_COMMON_HISTORY", { base: base.slice(0, 12) });
  const { tree } = await mergeTrees(repo, { ours: base, theirs: head });
  const runs = changedRuns(await runsIn(repo, base), await folderAt(objects, tree, RUNS_FOLDER));
  const checked: Checked[] = [];
  for (const origin of await originsOf(repo, head, runs)) checked.push(await verifier.landed(origin));
  const lapsed = new Map<Checked, string[]>();
  for (const each of checked) {
    await requireAdmissible(repo, each, base);
    lapsed.set(each, await changedPins(objects, each.snapshot.state, tree));
  }
  for (const [{ report, snapshot }, paths] of lapsed) {
    const { syncedTo } = snapshot.state;
    const site = { run: report.run, commit: head };
    if (syncedTo && report.mode === "history" && !report.landing && !(await isAncestor(repo, syncedTo, base)))
      throw violation(site, problem("BASE_ABANDONED", { base: syncedTo }));
    // A later run of the same proposal may have changed the file again, and had it judged again.
    const isJudgedElsewhere = (path: string): boolean =>
      checked.some((other) => !lapsed.get(other)?.includes(path) && pinnedPaths(other.snapshot.state).has(path));
    refuse(site, pinProblems(paths.filter((path) => !isJudgedElsewhere(path))));
  }
  const isAccounted = (path: string): boolean =>
    checked.some(({ snapshot: { state } }) => isWithin(path, runFolder(state.run)) || state.files.get(path)?.changedAt);
  const changed = (await diffTrees(objects, await treeOf(objects, base), tree)).map(({ path }) => path);
  return { runs: checked.map(({ report }) => report), outside: changed.filter((path) => !isAccounted(path)) };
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
    for (const origin of await originsOf(repo, after, incoming)) {
      const checked = await verifier.landed(origin);
      // Any other branch may be someone's look at a run that is still under way.
      if (ref === main.ref || branchName(ref) === checked.snapshot.run.header.base.branch)
        await requireAdmissible(repo, checked, commitOf(before));
      runs.push(checked.report);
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
