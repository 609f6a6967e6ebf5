import type { BegunAttempt, Furnishing, LocalAttempt } from "../clone/attempts.ts";
import { hasBegun, readAttempt } from "../clone/attempts.ts";
import type { IgnoredWork } from "../clone/ignored-files.ts";
import { findIgnoredWork, keepIgnored } from "../clone/ignored-files.ts";
import { requireFollowed } from "../clone/moved.ts";
import { secretsInFiles, withoutSecrets } from "../clone/secrets.ts";
import type { Team } from "../clone/team.ts";
import { isAncestor, treeOf } from "../git/commits.ts";
import { withoutConversions } from "../git/conversions.ts";
import { readHead, readRef, swapRef } from "../git/refs.ts";
import { readIntoIndex } from "../git/staging.ts";
import { type Difference, diffTrees, type Edits, type Entry, editTree, nameKey } from "../git/trees.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { findWorktree } from "../git/worktrees.ts";
import type { ObjectWriter } from "../git/writer.ts";
import type { Snapshot } from "../history/snapshot.ts";
import { loadRun } from "../history/snapshot.ts";
import type { Decision } from "../protocol/decision.ts";
import { branchName, runFolder, workRef } from "../protocol/paths.ts";
import { pathProblem, writablePatterns } from "../protocol/scope.ts";
import { stageTrusting } from "./pool/index-time.ts";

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

/**
 * Committed or not, without copied files and litter, and without the result file unless asked.
 * With `flatten`, a repository that the agent made counts as its files.
 */
export async function readWork(
  writer: ObjectWriter,
  attempt: BegunAttempt,
  worktree: Worktree,
  { withResult = false, flatten = false } = {},
): Promise<Work> {
  const mayAssumeUnchanged = writer.setting("core.ignorestat") !== undefined;
  const [staged, base] = await Promise.all([
    stageTrusting(writer.objects, worktree, { mayAssumeUnchanged, flattenSince: flatten ? attempt.commit : undefined }),
    treeOf(writer.objects, attempt.commit),
  ]);
  const isNobodys = nobodysWork(attempt);
  const all = await diffTrees(writer.objects, base, staged.tree);
  const somebodys = all.filter(
    ({ path, after }) => !isNobodys(path, after) && (withResult || !isResultFile(attempt, path)),
  );
  const differences = await withoutConversions(writer.objects, worktree.cwd, somebodys);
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

/** The ignored files that an agent wrote in its scope; or anywhere, if its run or task is gone. */
export async function ignoredWork(
  snapshot: Snapshot | undefined,
  attempt: BegunAttempt,
  worktree: Worktree,
): Promise<IgnoredWork[]> {
  const task = snapshot?.run.tasks.get(attempt.task);
  if (!snapshot || !task) return findIgnoredWork(worktree, attempt, () => true);
  const { run, state } = snapshot;
  const scope = writablePatterns(state, task);
  if (scope.length === 0) return [];
  return findIgnoredWork(worktree, attempt, (path) => !pathProblem(run, state, task, path), scope);
}

/** The tree to save. A secret is cut out of the saved copy; the worktree keeps the file whole. */
async function treeToSave(
  { repo }: Team,
  writer: ObjectWriter,
  attempt: BegunAttempt,
  worktree: Worktree,
): Promise<string> {
  const { tree, differences } = await readWork(writer, attempt, worktree, { withResult: true, flatten: true });
  const leaks = await secretsInFiles(repo, writer, attempt, differences);
  // One character for each byte, so that a file in any encoding comes through unharmed.
  const asBytes = leaks.map((leak) => ({ ...leak, value: nameKey(leak.value), file: nameKey(leak.file) }));
  const edits: Edits = new Map();
  for (const { path, after } of differences) {
    const found = asBytes.filter((leak) => leak.path === path);
    if (!after || found.length === 0) continue;
    const text = withoutSecrets((await writer.objects.read(after.oid)).toString("latin1"), found);
    edits.set(path, await writer.file(Buffer.from(text, "latin1"), after.mode));
  }
  return edits.size > 0 ? editTree(writer, tree, edits) : tree;
}

/** Commits whatever a worktree holds to its attempt's branch. Returns that branch, if there is any work. */
export async function saveWork(team: Team, writer: ObjectWriter, given: LocalAttempt): Promise<string | undefined> {
  const { repo } = team;
  const stored = readAttempt(repo, given.run, given.handoff) ?? given;
  if (!hasBegun(stored)) return undefined;
  const attempt = await requireFollowed(team, stored);
  const worktree = attempt.worktree ? findWorktree(repo, attempt.worktree) : undefined;
  if (worktree)
    keepIgnored(repo, attempt, worktree.cwd, await ignoredWork(await loadRun(team, attempt.run), attempt, worktree));
  const ref = workRef(attempt.run, attempt);
  for (;;) {
    const tip = await readRef(repo, ref);
    const saved = tip && tip !== attempt.commit ? branchName(ref) : undefined;
    if (!worktree) return saved;
    const tree = await treeToSave(team, writer, attempt, worktree);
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
