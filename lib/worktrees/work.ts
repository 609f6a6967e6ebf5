import type { BegunAttempt, Furnishing, LocalAttempt } from "../clone/attempts.ts";
import { hasBegun, readAttempt } from "../clone/attempts.ts";
import type { Team } from "../clone/team.ts";
import { isAncestor, treeOf } from "../git/commits.ts";
import { readHead, readRef, swapRef } from "../git/refs.ts";
import { readIntoIndex, stageAll } from "../git/staging.ts";
import { type Difference, diffTrees, type Edits, type Entry, editTree } from "../git/trees.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { findWorktree } from "../git/worktrees.ts";
import type { ObjectWriter } from "../git/writer.ts";
import type { Snapshot } from "../history/snapshot.ts";
import type { Decision } from "../protocol/decision.ts";
import { branchName, runFolder, workRef } from "../protocol/paths.ts";

/** What an attempt's worktree holds that its claim did not. */
export interface Work {
  /** The claim's tree with the differences applied. */
  tree: string;
  differences: Difference[];
  /** Why git could not take in some of the files. */
  failure?: string;
}

export function editsFrom(differences: readonly Difference[]): Edits {
  return new Map(differences.map(({ path, after }) => [path, after]));
}

/** An attempt's result file, in a sharded run or not. */
function isResultFile({ run, task, attempt }: BegunAttempt, path: string): boolean {
  return path.startsWith(`${runFolder(run)}/results/`) && path.endsWith(`/${task}.${attempt}.json`);
}

/** Whether a file, as given, is a copied file or litter. */
export function nobodysWork(attempt: BegunAttempt): (path: string, entry?: Entry) => boolean {
  const [copied, litter] = [new Set(attempt.copied), new Map(attempt.litter?.map(([path, oid]) => [path, oid]))];
  return (path, entry) => copied.has(path) || litter.get(path) === (entry?.oid ?? null);
}

/** Committed or not, without copied files and litter, and without the result file unless asked. */
export async function readWork(
  writer: ObjectWriter,
  attempt: BegunAttempt,
  worktree: Worktree,
  { withResult = false } = {},
): Promise<Work> {
  const mayAssumeUnchanged = writer.setting("core.ignorestat") !== undefined;
  const [staged, base] = await Promise.all([
    stageAll(worktree, { mayAssumeUnchanged }),
    treeOf(writer.objects, attempt.commit),
  ]);
  const isNobodys = nobodysWork(attempt);
  const all = await diffTrees(writer.objects, base, staged.tree);
  const differences = all.filter(
    ({ path, after }) => !isNobodys(path, after) && (withResult || !isResultFile(attempt, path)),
  );
  const tree = differences.length === all.length ? staged.tree : await editTree(writer, base, editsFrom(differences));
  return { tree, differences, failure: staged.failure === attempt.setupFailure ? undefined : staged.failure };
}

/** An attempt's litter, with more changes that set-up or checks have made. */
export function withLitter(
  { litter = [] }: Furnishing,
  by: "setup" | "check",
  found: readonly Difference[],
): Furnishing["litter"] {
  const paths = new Set(found.map(({ path }) => path));
  return [
    ...litter.filter(([path]) => !paths.has(path)),
    ...found.map(({ path, after }): [string, string | null, typeof by] => [path, after?.oid ?? null, by]),
  ];
}

/** Commits whatever a worktree holds to its attempt's branch. Returns that branch, if there is any work. */
export async function saveWork({ repo }: Team, writer: ObjectWriter, given: LocalAttempt): Promise<string | undefined> {
  const attempt = readAttempt(repo, given.run, given.handoff) ?? given;
  if (!hasBegun(attempt)) return undefined;
  const worktree = attempt.worktree ? findWorktree(repo, attempt.worktree) : undefined;
  const ref = workRef(attempt.run, attempt);
  for (;;) {
    const tip = await readRef(repo, ref);
    const saved = tip && tip !== attempt.commit ? branchName(ref) : undefined;
    if (!worktree) return saved;
    const { tree } = await readWork(writer, attempt, worktree, { withResult: true });
    const parent = tip ?? attempt.commit;
    const head = await readHead(repo, worktree.gitDir);
    // Commits that the agent made off its branch are work too.
    const strays = head.commit && !(await isAncestor(repo, head.commit, parent)) ? [head.commit] : [];
    if (strays.length === 0 && tree === (await treeOf(repo.objects, parent))) return saved;
    const message = `chore(team): save the work on ${attempt.task}, attempt ${attempt.attempt}\n`;
    if (
      !(await swapRef(
        repo,
        ref,
        await writer.commit({ tree, parents: [parent, ...strays], message, sign: false }),
        tip,
      ))
    )
      continue;
    // Only so that `git status` there reads true; an agent may still hold the index's lock.
    if (head.ref === ref) await readIntoIndex(worktree, tree).catch(() => {});
    return branchName(ref);
  }
}

export async function saveCancelled(
  team: Team,
  writer: ObjectWriter,
  { state }: Snapshot,
  cancelled: Decision["cancelled"],
): Promise<void> {
  for (const { handoff } of cancelled) {
    const attempt = readAttempt(team.repo, state.run, handoff);
    if (attempt) await saveWork(team, writer, attempt);
  }
}
