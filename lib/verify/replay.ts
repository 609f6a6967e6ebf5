import { type Commit, readCommit, treeOf } from "../git/commits.ts";
import type { ObjectReader } from "../git/objects.ts";
import { diffTrees } from "../git/trees.ts";
import { readSnapshot, type Snapshot } from "../history/snapshot.ts";
import { problem } from "../messages/errors.ts";
import { isRecord } from "../project/validation.ts";
import { kindOf } from "../protocol/event-kinds.ts";
import { runFilePath } from "../protocol/paths.ts";
import { requireKnownRules } from "../protocol/rules.ts";
import { trailerValues } from "../protocol/trailers.ts";
import { approverOf, needsSignature } from "./approvals.ts";
import { type EventCommit, judgeCommit } from "./event-commit.ts";
import { type History, jsonAt, recordsIn } from "./history.ts";
import { blameMalformed, violation } from "./violation.ts";

const COMMITS_AT_ONCE = 16;

export type ChainCommit = Commit & { commit: string };

/** How far a run has been verified, so that a later check can go on from there. */
export interface Checkpoint {
  tip: string;
  /** Every token hash and handoff id so far. */
  used: string[];
}

export interface SignedEvent {
  commit: string;
  /** The gate; absent for a replan and for a person's change. */
  task?: string;
  /** The fingerprint of the approver's key. */
  key: string;
}

export interface Replayed extends Snapshot, Checkpoint {
  signatures: SignedEvent[];
  unchecked: string[];
}

/** The first-parent commits that hold a run, oldest first, back to its start or to just after `since`. */
export async function chainOf(objects: ObjectReader, run: string, tip: string, since?: string): Promise<ChainCommit[]> {
  const chain: ChainCommit[] = [];
  for (let commit: string | undefined = tip; commit && commit !== since; ) {
    const link: ChainCommit = { commit, ...(await readCommit(objects, commit)) };
    // The trailers only spare a look into the tree; whatever is taken in here is judged in full.
    const isPart =
      commit === tip ||
      trailerValues(link.message, "Team-Run").includes(run) ||
      (await recordsIn(objects, link.tree, run).catch((error) => {
        throw blameMalformed({ run, commit: link.commit }, error);
      }));
    if (!isPart) break;
    chain.push(link);
    commit = link.parents[0];
  }
  return chain.reverse();
}

/**
 * Each commit with its event and differences. Reading many at once spares a wait for git at every object;
 * every second one goes first, so that the others find both their trees in the cache.
 */
async function* readCommits(
  objects: ObjectReader,
  run: string,
  chain: ChainCommit[],
  base?: string,
): AsyncGenerator<EventCommit> {
  const read = async (index: number): Promise<EventCommit> => {
    const link = chain[index] as ChainCommit;
    const parentTree = index > 0 ? chain[index - 1]?.tree : base;
    try {
      const differences = await diffTrees(objects, parentTree, link.tree);
      return {
        ...link,
        run,
        parentTree,
        differences,
        event: await jsonAt(objects, link.tree, runFilePath(run, "event")),
      };
    } catch (error) {
      throw blameMalformed({ run, commit: link.commit }, error);
    }
  };
  for (let start = 0; start < chain.length; start += COMMITS_AT_ONCE) {
    const early = chain
      .slice(start, start + COMMITS_AT_ONCE)
      .map((_link, index) => (index % 2 === 1 ? read(start + index) : undefined));
    await Promise.allSettled(early);
    const all = early.map((found, index) => found ?? read(start + index));
    // A failure is thrown only in its turn, after any that an earlier commit has.
    await Promise.allSettled(all);
    // Each is let go once it is judged, since one event can name 50,000 files.
    early.length = 0;
    for (let commit = all.shift(); commit; commit = all.shift()) yield commit;
  }
}

/** Replays a run from its start, or from a checkpoint in its history. Throws at the first commit that breaks a rule. */
export async function replayRun(history: History, run: string, tip: string, known?: Checkpoint): Promise<Replayed> {
  const { objects } = history;
  const chain = await chainOf(objects, run, tip, known?.tip);
  const parent = chain[0] ? chain[0].parents[0] : tip;
  const resumed = known?.tip === parent ? known : undefined;
  let snapshot = resumed && (await readSnapshot(objects, run, resumed.tip));
  // A later version may write events of another shape, which are no forgery.
  const header = !resumed && chain[0] && (await jsonAt(objects, chain[0].tree, runFilePath(run, "run")));
  if (isRecord(header) && typeof header.rules === "number") requireKnownRules(run, header.rules);
  const base = parent && (await treeOf(objects, parent));
  const used = new Set(resumed?.used);
  const signatures: SignedEvent[] = [];
  const unchecked = new Set<string>();
  for await (const link of readCommits(objects, run, chain, base)) {
    const site = { run, commit: link.commit };
    try {
      const { event, decision, ...judged } = await judgeCommit(history, link, snapshot);
      for (const name of kindOf(event).oneTimeNames?.(event) ?? []) {
        if (used.has(name)) throw violation(site, problem("USED_BEFORE", { name }));
        used.add(name);
      }
      if (needsSignature(decision.run.header, event)) {
        const key = await approverOf(objects, decision.run.header, link.commit);
        if (typeof key !== "string") throw violation(site, key);
        signatures.push({ commit: link.commit, ...("task" in event && { task: event.task }), key });
      }
      for (const path of judged.unchecked) unchecked.add(path);
      snapshot = { tip: link.commit, tree: link.tree, run: decision.run, state: decision.state };
    } catch (error) {
      throw blameMalformed(site, error);
    }
  }
  return { ...(snapshot as Snapshot), used: [...used], signatures, unchecked: [...unchecked] };
}
