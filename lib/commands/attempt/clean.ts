import { existsSync, rmSync } from "node:fs";
import type { BegunAttempt, LocalAttempt } from "../../clone/attempts.ts";
import { forgetAttempt, hasBegun, isOpen, localAttempts, localRuns, wasCutShort } from "../../clone/attempts.ts";
import { keepIgnored } from "../../clone/ignored-files.ts";
import { localPath } from "../../clone/local.ts";
import { followMove, isLostInMove } from "../../clone/moved.ts";
import type { RunOption, Team } from "../../clone/team.ts";
import { branchesContaining, treeOf } from "../../git/commits.ts";
import { deleteRefs, readHead, readRef, worktreeOfBranch } from "../../git/refs.ts";
import { findWorktree } from "../../git/worktrees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { isLanded } from "../../history/landed.ts";
import { passOver, runBranches } from "../../history/run-list.ts";
import { loadRun, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { selectRun } from "../../journal/selection.ts";
import { hasCode } from "../../messages/errors.ts";
import { requireProject } from "../../project/config.ts";
import { isWithin } from "../../protocol/globs.ts";
import { branchName, fetchedRef, isTeamRef, runRef, workRef } from "../../protocol/paths.ts";
import { discardWorktree, vacate } from "../../worktrees/discard.ts";
import { tidyFoldersAbove } from "../../worktrees/links.ts";
import { emptyPool, poolFolder } from "../../worktrees/pool/folder.ts";
import { ignoredWork, readWork } from "../../worktrees/work.ts";
import { cleanTryPlace } from "../try/place.ts";

export interface CleanOptions extends RunOption {
  /** Leaves the branches and logs of landed runs. */
  keepRuns?: boolean;
  /** Also empties the pool, which keeps dependencies and files for the next worktrees. */
  pool?: boolean;
}

export interface Cleaned {
  /** Worktrees and branches. */
  removed: string[];
  /** The landed runs whose agents' logs were removed. */
  logs?: string[];
  kept: {
    run: string;
    task: string;
    attempt: number;
    why: "open" | "undelivered";
    worktree?: string;
    branch?: string;
  }[];
}

/** Removes only what holds no work of its own, in one run or in all. There is no way to force it. */
export async function clean(team: Team, options: CleanOptions = {}): Promise<Cleaned> {
  const { repo } = team;
  const runs = options.run
    ? [await selectRun(team, options)]
    : [...new Set([...(await runBranches(team)), ...localRuns(repo)])];
  const cleaned: Cleaned = { removed: [], kept: [] };
  for (const run of runs) {
    const isReadable =
      options.run ||
      !(await readRef(repo, runRef(run))) ||
      (await loadRun(team, run).catch((error) => passOver(team, error)));
    if (!isReadable) continue;
    const { removed, kept } = await cleanAttempts(team, run, localAttempts(repo, run));
    const tried = await cleanTryPlace(team, run);
    if (tried?.kept) kept.push({ run, task: "try", attempt: 1, why: tried.kept, worktree: tried.worktree });
    else if (tried) removed.push(tried.worktree);
    cleaned.removed.push(...removed);
    cleaned.kept.push(...kept);
    if (options.keepRuns || kept.length > 0) continue;
    const logs = localPath(repo, "runs", run, "logs");
    const hadLogs = existsSync(logs);
    cleaned.removed.push(...(await removeMergedRun(team, run)));
    if (hadLogs && !existsSync(logs)) cleaned.logs = [...(cleaned.logs ?? []), run];
  }
  if (options.pool) {
    const project = await requireProject(repo, team.checkout);
    if (emptyPool(project)) cleaned.removed.push(poolFolder(project));
  }
  return cleaned;
}

/** Tells the attempts that hold no work of their own from those that must stay. It changes nothing. */
export async function spentAttempts(
  team: Team,
  run: string,
  attempts: readonly LocalAttempt[],
): Promise<Pick<Cleaned, "kept"> & { spent: (LocalAttempt & { tip?: string })[] }> {
  const sorted: Awaited<ReturnType<typeof spentAttempts>> = { spent: [], kept: [] };
  if (attempts.length === 0) return sorted;
  const writer = await ObjectWriter.open(team.repo);
  const snapshot = await loadIfKnown(team, run);
  for (const attempt of attempts) {
    const ref = workRef(run, attempt);
    // A claim that lost its race has no branch: that name is the winner's.
    const tip = attempt.worktree ? await readRef(team.repo, ref) : undefined;
    const worktree = attempt.worktree && existsSync(attempt.worktree) ? attempt.worktree : undefined;
    const why = await reasonToKeep(team, writer, snapshot, attempt, tip);
    if (why)
      sorted.kept.push({
        run,
        task: attempt.task,
        attempt: attempt.attempt,
        why,
        worktree,
        branch: tip && branchName(ref),
      });
    else sorted.spent.push({ ...attempt, tip });
  }
  return sorted;
}

export async function cleanAttempts(team: Team, run: string, attempts: readonly LocalAttempt[]): Promise<Cleaned> {
  const { repo } = team;
  const followed: LocalAttempt[] = [];
  for (const attempt of attempts) followed.push(hasBegun(attempt) ? await followMove(team, attempt) : attempt);
  const { spent, kept } = await spentAttempts(team, run, followed);
  const removed: string[] = [];
  const refs = new Map<string, string>();
  for (const attempt of spent) {
    const { worktree, tip } = attempt;
    if (!worktree) continue;
    const ref = workRef(run, attempt);
    if (existsSync(worktree)) removed.push(worktree);
    if (hasBegun(attempt) && !attempt.delivered) await keepLastIgnored(team, attempt, worktree);
    if (existsSync(worktree) || (await worktreeOfBranch(repo, ref)) === worktree) await discardWorktree(team, worktree);
    else await tidyFoldersAbove(repo, team.checkout, worktree);
    if (tip && !(await worktreeOfBranch(repo, ref))) refs.set(ref, tip);
  }
  // Its files stay, but nothing that was started for it should run on.
  for (const { why, worktree } of kept) if (why === "undelivered" && worktree) await vacate(team, worktree);
  await deleteRefs(repo, refs);
  for (const attempt of spent) forgetAttempt(repo, attempt);
  return { kept, removed: [...removed, ...Array.from(refs.keys(), branchName)] };
}

/** An attempt can end without a save here, as when another machine releases it. */
async function keepLastIgnored(team: Team, attempt: BegunAttempt, path: string): Promise<void> {
  const worktree = findWorktree(team.repo, path);
  if (!worktree) return;
  keepIgnored(team.repo, attempt, path, await ignoredWork(await loadIfKnown(team, attempt.run), attempt, worktree));
}

function loadIfKnown(team: Team, run: string): Promise<Snapshot | undefined> {
  return loadRun(team, run).catch((error) => (hasCode(error, "UNKNOWN_RUN") ? undefined : Promise.reject(error)));
}

async function reasonToKeep(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot | undefined,
  attempt: LocalAttempt,
  tip?: string,
): Promise<"open" | "undelivered" | undefined> {
  const { repo } = team;
  if (snapshot && isOpen(snapshot, attempt)) return "open";
  // No agent was ever told of this one, unless its claim is under way right now.
  if (attempt.phase === "claiming") {
    const isOver =
      attempt.holder.pid === process.pid || wasCutShort(repo, attempt, ({ phase }) => phase === "claiming");
    return isOver ? undefined : "open";
  }
  if (!attempt.worktree) return undefined;
  if (isWithin(team.cwd, attempt.worktree)) return "open";
  const hasDelivered = async (number: number): Promise<boolean> => {
    const record = snapshot && (await readRecord(repo.objects, snapshot, { task: attempt.task, attempt: number }));
    return record !== undefined && !["released", "blocked"].includes(record.outcome);
  };
  const { carriedInto } = attempt;
  const isCarried = carriedInto && (await hasDelivered(carriedInto.attempt));
  const delivered = isCarried
    ? { head: carriedInto.from, tree: await treeOf(repo.objects, carriedInto.from) }
    : (await hasDelivered(attempt.attempt))
      ? attempt.delivered
      : undefined;
  const isSpent = (commit?: string): boolean => !commit || commit === attempt.commit || commit === delivered?.head;
  if (!isSpent(tip)) return "undelivered";
  const worktree = findWorktree(repo, attempt.worktree);
  if (!worktree) return existsSync(attempt.worktree) || isLostInMove(team, attempt) ? "undelivered" : undefined;
  const { tree, failure } = await readWork(writer, attempt, worktree, { withResult: isCarried || !delivered });
  const expected = delivered?.tree ?? (await treeOf(repo.objects, attempt.commit));
  return tree === expected && !failure && isSpent((await readHead(repo, worktree.gitDir)).commit)
    ? undefined
    : "undelivered";
}

/** The branch stays unless one of the user's own holds its events, which a squash or a detached HEAD does not. */
async function removeMergedRun(team: Team, run: string): Promise<string[]> {
  const { repo } = team;
  const tip = await readRef(repo, runRef(run));
  if (!tip || team.attempt || (await worktreeOfBranch(repo, runRef(run)))) return [];
  if (!(await isLanded(team, await loadRun(team, run)))) return [];
  if ((await branchesContaining(repo, tip)).every(isTeamRef)) return [];
  const fetched = await readRef(repo, fetchedRef(run));
  await deleteRefs(repo, new Map([[runRef(run), tip], ...(fetched ? [[fetchedRef(run), fetched] as const] : [])]));
  rmSync(localPath(repo, "runs", run), { recursive: true, force: true });
  return [branchName(runRef(run))];
}
