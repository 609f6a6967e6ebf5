import { readCommit, treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import { isShallow, type Repository } from "../git/repository.ts";
import { baseOf, type Snapshot } from "../history/snapshot.ts";
import { hasCode, problem } from "../messages/errors.ts";
import { isRecord } from "../project/validation.ts";
import { isRunId, RUN_REFS, runFilePath } from "../protocol/paths.ts";
import { standingPins } from "../protocol/pins.ts";
import { trailerValues } from "../protocol/trailers.ts";
import { replayHere } from "./branch.ts";
import { historyOf, jsonAt, recordsIn } from "./history.ts";
import { judgeLanded } from "./landed-record.ts";
import { isIndexing, judgeMerge } from "./merges.ts";
import { type Origin, requireAppendOnly } from "./origins.ts";
import { projectProblems } from "./project-identity.ts";
import type { RecordOrigin } from "./record-origins.ts";
import { changedPins, judgeRecords, pinProblems, requireLandable } from "./records-only.ts";
import { chainOf, type Replayed } from "./replay.ts";
import { type Checked, checkedHistory, checkedRecords } from "./report.ts";
import { refuse, Violation, violation } from "./violation.ts";

export interface RunBranch {
  run: string;
  tip: string;
  isRemote: boolean;
}

/** The run branches of this repository, then those that it has fetched. */
export async function runBranchesOf(repo: Repository): Promise<RunBranch[]> {
  const patterns = [RUN_REFS, "refs/remotes/*/team/run/*"];
  const listing = await git(repo, ["for-each-ref", "--format=%(objectname) %(refname)", ...patterns]);
  return listing.split("\n").flatMap((line) => {
    const [tip = "", ref = ""] = line.split(" ");
    const run = ref.slice(ref.lastIndexOf("/") + 1);
    return isRunId(run) ? [{ run, tip, isRemote: ref.startsWith("refs/remotes/") }] : [];
  });
}

/** Checks runs as branches and as landings, and replays each history once. */
export class Verifier {
  readonly #repo: Repository;
  readonly #branches: readonly RunBranch[];
  readonly #replays = new Map<string, Promise<Replayed | undefined>>();

  constructor(repo: Repository, branches: readonly RunBranch[]) {
    this.#repo = repo;
    this.#branches = branches;
  }

  async branch(run: string, tip: string): Promise<Checked> {
    const replayed = await this.#replay(run, tip);
    if (replayed) return checkedHistory(replayed);
    const snapshot = await judgeRecords(this.#repo.objects, { run, commit: tip });
    if (snapshot.state.status === "complete") await this.#requirePins(snapshot, tip);
    return checkedRecords(snapshot, "shallow");
  }

  /** A run that left one record in another branch's history. */
  recorded(origin: RecordOrigin): Promise<Checked> {
    const branches = this.#branches.filter(({ run }) => run === origin.run).map(({ tip }) => tip);
    return judgeLanded(this.#repo, origin, { branches, replay: (tip) => this.#replay(origin.run, tip) });
  }

  /** A run whose folder is in another branch's history: its events where they can be found, and its pins as of its landing. */
  async landed(origin: Origin): Promise<Checked> {
    const { run, merge } = origin;
    for (const commits of origin.overlays) await requireAppendOnly(this.#repo, run, commits);
    const replayed = await this.#inPlace(origin);
    if (!replayed) return this.#rewritten(origin);
    if (merge) await this.#requireLanding(replayed, merge);
    return checkedHistory(replayed, merge);
  }

  /** Replays the commits that brought a run, unless they are a rewritten copy. */
  async #inPlace(origin: Origin): Promise<Replayed | undefined> {
    if (!(await this.#isOriginal(origin))) return undefined;
    try {
      return await this.#replay(origin.run, origin.tip);
    } catch (error) {
      // A rebase onto the same base changes nothing but drops the signatures.
      const isUnsigned = error instanceof Violation && error.rule === "APPROVAL_UNSIGNED";
      if (isUnsigned && (await this.#fromBranch(origin))) return undefined;
      throw error;
    }
  }

  /** Undefined where a shallow clone lacks some of the commits. */
  #replay(run: string, tip: string): Promise<Replayed | undefined> {
    const key = `${run} ${tip}`;
    const replay = this.#replays.get(key) ?? this.#unlessCut(replayHere(this.#repo, run, tip));
    this.#replays.set(key, replay);
    return replay;
  }

  #unlessCut<Value>(reading: Promise<Value>): Promise<Value | undefined> {
    return reading.catch((error) => {
      if (hasCode(error, "OBJECT_MISSING", "GIT_FAILED") && isShallow(this.#repo)) return undefined;
      throw error;
    });
  }

  /** A squash leaves no start event, and a rebase leaves one on another base than it names. */
  async #isOriginal({ run, tip }: Origin): Promise<boolean> {
    const { objects } = this.#repo;
    const [first] = (await this.#unlessCut(chainOf(objects, run, tip))) ?? [];
    if (!first) return false;
    const event = await jsonAt(objects, first.tree, runFilePath(run, "event"));
    const header = await jsonAt(objects, first.tree, runFilePath(run, "run"));
    const base = isRecord(header) && isRecord(header.base) && header.base.commit;
    return isRecord(event) && event.type === "start" && base === first.parents[0];
  }

  async #requireLanding(snapshot: Snapshot, merge: string): Promise<void> {
    const history = historyOf(this.#repo);
    const { run, state, tip } = snapshot;
    const site = { run: state.run, commit: merge };
    const { tree, parents } = await readCommit(history.objects, merge);
    const [ours = ""] = parents;
    requireLandable(site, snapshot);
    await this.#requirePins(snapshot, merge);
    refuse(site, await projectProblems(history.objects, tree, run.header));
    const fork = baseOf(snapshot);
    if (!(await history.isAncestor(fork, ours))) {
      // A shallow clone may lack the commits between the two, and git cannot redo the merge without them.
      if (isShallow(this.#repo)) return;
      if (state.syncedTo) throw violation(site, problem("BASE_ABANDONED", { base: fork }));
    }
    // What a merge of more than two commits holds, no single run answers for.
    if (parents.length > 2) return;
    for (const path of (await judgeMerge(history, { ours, theirs: tip, tree, fork })).smuggled) {
      if (!(await isIndexing(history.objects, path, tree, parents)))
        throw violation(site, problem("MERGE_ADDS", { path }));
    }
  }

  async #requirePins({ state }: Snapshot, commit: string): Promise<void> {
    const { objects } = this.#repo;
    refuse(
      { run: state.run, commit },
      pinProblems(await changedPins(objects, standingPins(state), await treeOf(objects, commit))),
    );
  }

  async #rewritten(origin: Origin): Promise<Checked> {
    const { objects } = this.#repo;
    const { run, tip, merge, isCut } = origin;
    await requireAppendOnly(this.#repo, run, [tip, ...origin.earlier].reverse());
    const replayed = await this.#fromBranch(origin);
    const snapshot = replayed ?? (await judgeRecords(objects, { run, commit: tip }));
    const { message, tree } = await readCommit(objects, tip);
    const isLanding = !isCut || trailerValues(message, "Team-Run").includes(run);
    const isComplete = snapshot.state.status === "complete";
    const landing = isLanding && isComplete ? tip : undefined;
    if (landing) {
      requireLandable({ run, commit: landing }, snapshot);
      await this.#requirePins(snapshot, landing);
    }
    const checked = replayed
      ? checkedHistory(replayed, landing)
      : checkedRecords(snapshot, isCut || (merge && isShallow(this.#repo)) ? "shallow" : "rewritten", landing);
    if (!isLanding) checked.report.changedSince = await changedPins(objects, standingPins(snapshot.state), tree);
    return checked;
  }

  /** The run's own branch still has the events, if it holds the very same records. */
  async #fromBranch({ run, tip }: Origin): Promise<Replayed | undefined> {
    const { objects } = this.#repo;
    const recordsAt = async (commit: string) => recordsIn(objects, await treeOf(objects, commit), run);
    const landed = await recordsAt(tip);
    for (const branch of this.#branches.filter((each) => each.run === run)) {
      if ((await recordsAt(branch.tip)) === landed) return this.#replay(run, branch.tip);
    }
    return undefined;
  }
}
