import { readCommit, treeOf } from "../git/commits.ts";
import { git } from "../git/process.ts";
import type { Repository } from "../git/repository.ts";
import { diffTrees, folderAt, type Tree } from "../git/trees.ts";
import { hasCode, problem } from "../messages/errors.ts";
import { isRunId, RUNS_FOLDER } from "../protocol/paths.ts";
import { trailerValues } from "../protocol/trailers.ts";
import { refuse } from "./violation.ts";

/** How a run's records came into a commit's history. */
export interface Origin {
  run: string;
  /** The last commit of the run, or the commit that squashed it. */
  tip: string;
  /** The merge whose parent `tip` is. Absent after a fast-forward, a squash or a rebase. */
  merge?: string;
  /** `tip` is where a shallow clone's history ends, so the records may be much older. */
  isCut?: boolean;
  /** Earlier commits on the same line that changed the records, newest first. */
  earlier: string[];
  /** Merges that laid the records over another version of them, each after its first parent. */
  overlays: string[][];
}

/** Undefined for a commit beyond the end of a shallow clone. */
export async function runsIn({ objects }: Repository, commit: string | undefined): Promise<Tree | undefined> {
  try {
    return commit ? await folderAt(objects, await treeOf(objects, commit), RUNS_FOLDER) : new Map();
  } catch (error) {
    if (hasCode(error, "OBJECT_MISSING")) return undefined;
    throw error;
  }
}

/** The runs whose records are new or different in `after`. Records that were removed whole, as by a revert, are not. */
export function changedRuns(before: Tree | undefined, after: Tree | undefined): string[] {
  return [...(after ?? [])]
    .filter(([run, { oid }]) => isRunId(run) && before?.get(run)?.oid !== oid)
    .map(([run]) => run);
}

/** Follows each run's records back from a commit, through merges, to where they were written. */
export async function originsOf(repo: Repository, from: string, runs: readonly string[]): Promise<Origin[]> {
  const pending = new Set(runs);
  const origins = new Map<string, Origin>();
  const paths = runs.length === 1 ? `${RUNS_FOLDER}/${runs[0]}` : RUNS_FOLDER;
  const listing = runs.length > 0 ? await git(repo, ["rev-list", "--first-parent", from, "--", `:(top)${paths}`]) : "";
  const direct = new Map<string, Origin>();
  for (const commit of listing.split("\n").filter(Boolean)) {
    const { parents, message } = await readCommit(repo.objects, commit);
    const [own, first, ...others] = await Promise.all(
      [commit, parents[0], ...parents.slice(1)].map((each) => runsIn(repo, each)),
    );

    const changed = changedRuns(first, own);
    for (const run of changed) direct.get(run)?.earlier.push(commit);
    const due = new Set(changed.filter((run) => pending.delete(run)));
    for (const [index, parent] of parents.slice(1).entries()) {
      const brought = [...due].filter((run) => others[index]?.get(run)?.oid === own?.get(run)?.oid && due.delete(run));
      for (const origin of await originsOf(repo, parent, brought)) {
        // Another run's sync takes in the base, with whatever had landed there.
        const isLanding =
          trailerValues(message, "Team-Run").includes(origin.run) ||
          (origin.tip === parent && !trailerValues(message, "Team-Event").includes("sync"));
        if (first?.has(origin.run)) origin.overlays.push([parents[0] as string, commit]);
        origins.set(origin.run, isLanding && !origin.merge ? { ...origin, tip: parent, merge: commit } : origin);
      }
    }
    for (const run of due) {
      const origin: Origin = { run, tip: commit, isCut: !first, earlier: [], overlays: [] };
      origins.set(run, origin);
      direct.set(run, origin);
    }
  }
  return [...origins.values()].reverse();
}

/** Records only grow: a later commit brings a new event and a new state, and leaves each sheet and result as it was. */
export async function requireAppendOnly(repo: Repository, run: string, commits: readonly string[]): Promise<void> {
  let before: string | undefined;
  for (const commit of commits) {
    const folder = (await runsIn(repo, commit))?.get(run)?.oid;
    const differences = before ? await diffTrees(repo.objects, before, folder) : [];
    const isEvent = ["event.json", "state.json"].every((name) => differences.some(({ path }) => path === name));
    const edits = differences.filter(({ path, before: old }) => !isEvent || (old && path.includes("/")));
    refuse(
      { run, commit },
      edits.map(({ path }) => problem("RECORD_EDITED", { path: `${RUNS_FOLDER}/${run}/${path}` })),
    );
    before = folder;
  }
}
