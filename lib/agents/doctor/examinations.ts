import { readdirSync, rmSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { hasBegun, isOpen, localAttempts, localRuns } from "../../clone/attempts.ts";
import { localPath } from "../../clone/local.ts";
import { serves } from "../../clone/serving.ts";
import { dispatchLock, lockPath, type Team } from "../../clone/team.ts";
import { cleanAttempts, spentAttempts } from "../../commands/attempt/clean.ts";
import { settle } from "../../commands/settle/settle.ts";
import { git } from "../../git/process.ts";
import { worktreeOfBranch } from "../../git/refs.ts";
import { linkedGitDir } from "../../git/repository.ts";
import { removeWorktree } from "../../git/worktrees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { hookStatus, installHooks } from "../../git-hooks/install.ts";
import { unlandedRuns } from "../../history/run-list.ts";
import { TeamError } from "../../messages/errors.ts";
import { loadProject, requireOwnProject } from "../../project/config.ts";
import { worktreeFolder } from "../../project/worktree-folder.ts";
import { roleOf } from "../../protocol/graph.ts";
import { PROJECT_FILE, runRef, storedJson } from "../../protocol/paths.ts";
import { automaticStep } from "../../protocol/readiness.ts";
import { ifPresent, namesIn, removeIfEmpty, replaceFile } from "../../system/files.ts";
import { holdersOf, withLock } from "../../system/lock.ts";
import { isRunning } from "../../system/processes.ts";
import { SCRATCH_SUFFIX } from "../../worktrees/checks.ts";
import { recoverAttempts } from "../dispatch/recovery.ts";
import { PLANNER_PREFIX } from "../drafting/planner.ts";
import { chooseHost } from "../hosts/choice.ts";

const OLDEST_GIT = [2, 39] as const;
/** Git holds a ref's lock for an instant. Breaking a live one corrupts the outcome, so the margin is wide. */
const DEAD_LOCK_AGE_MS = 60_000;

export interface Finding {
  error: TeamError;
  repair?: () => unknown;
  advisory?: boolean;
}

async function basics({ repo, checkout }: Team): Promise<Finding[]> {
  const version = await git(repo, ["--version"]);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major < OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor < OLDEST_GIT[1])) {
    throw new TeamError("GIT_TOO_OLD", { version, needed: OLDEST_GIT.join(".") });
  }
  await ObjectWriter.open(repo);
  await requireOwnProject(repo, checkout);
  return [];
}

async function gitLocks({ repo }: Team): Promise<Finding[]> {
  const refs = join(repo.commonDir, "refs");
  const ours = (ifPresent(() => readdirSync(refs, { recursive: true, encoding: "utf8" })) ?? [])
    .filter((name) => /(^|\/)team\/.*\.lock$/.test(name))
    .map((name) => join(refs, name));
  // The user's own commands hold these, for as long as an editor stays open.
  const theirs = [join(repo.gitDir, "index.lock"), join(repo.commonDir, "packed-refs.lock")];
  return [...ours, ...theirs].flatMap((lock): Finding[] => {
    const isOld = (): boolean =>
      Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > DEAD_LOCK_AGE_MS;
    if (!statSync(lock, { throwIfNoEntry: false })) return [];
    if (!isOld()) return [{ error: new TeamError("YOUNG_LOCK", { lock }), advisory: true }];
    if (theirs.includes(lock)) return [{ error: new TeamError("USERS_LOCK", { lock }) }];
    return [{ error: new TeamError("DEAD_LOCK", { lock }), repair: () => isOld() && rmSync(lock) }];
  });
}

async function ownLocks({ repo }: Team): Promise<Finding[]> {
  const folder = localPath(repo, "locks");
  return namesIn(folder).flatMap((name) =>
    holdersOf(join(folder, name))
      .filter((holder) => !isRunning(holder))
      .map((holder) => ({
        error: new TeamError("DEAD_LOCK", { lock: join(folder, name) }),
        // The next command that needs it takes it over anyway.
        advisory: true,
        repair: () => rmSync(join(folder, name, holder.name), { force: true }),
      })),
  );
}

async function hooks(team: Team): Promise<Finding[]> {
  await loadProject(team.checkout);
  const { installed, declined, method } = await hookStatus(team);
  if (installed) return [];
  const error = new TeamError("HOOKS_MISSING", {});
  return [declined || method === "off" ? { error, advisory: true } : { error, repair: () => installHooks(team) }];
}

async function hosts(team: Team): Promise<Finding[]> {
  const project = await loadProject(team.checkout);
  const { env } = team.repo;
  const findings: Finding[] = [];
  const chosen = chooseHost(project, env, []);
  if ("unavailable" in chosen) {
    const { host, model, ...rest } = project.config;
    const other = chooseHost({ ...project, config: rest }, env, []);
    const reason = chosen.unavailable;
    // Without a host of its own, the project uses the one that is installed.
    const repair = (): void => replaceFile(join(team.checkout, PROJECT_FILE), storedJson(rest));
    if ("host" in other)
      findings.push({ error: new TeamError("OTHER_HOST", { reason, host: other.host.name }), repair });
    else findings.push({ error: new TeamError("HOST_MISSING", { reason }), advisory: host === undefined });
  }
  for (const { run, state } of await unlandedRuns(team)) {
    for (const task of run.order.filter(({ id, kind, run }) => kind !== "gate" && !run && !state.tasks.get(id)?.done)) {
      const role = roleOf(run, task);
      const choice = task.host || role?.host ? chooseHost(project, env, [task, role ?? {}]) : undefined;
      if (choice && "unavailable" in choice)
        findings.push({ error: new TeamError("HOST_MISSING", { reason: choice.unavailable }) });
    }
  }
  return findings;
}

async function runs(team: Team): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const snapshot of await unlandedRuns(team)) {
    const { run: id } = snapshot.state;
    const folder = await worktreeOfBranch(team.repo, runRef(id));
    if (folder) findings.push({ error: new TeamError("RUN_CHECKED_OUT", { run: id, folder }) });
    const lock = lockPath(team, dispatchLock(id));
    if (holdersOf(lock).some(isRunning)) continue;
    // A refused attempt is left open on purpose, for a person to look at.
    const orphans = localAttempts(team.repo, id).filter(
      (attempt) =>
        attempt.dispatched &&
        ((hasBegun(attempt) && attempt.agent) || (attempt.phase !== "submitted" && isOpen(snapshot, attempt))),
    );
    if (orphans.length > 0) {
      const repair = (): Promise<void> => withLock(lock, () => recoverAttempts(team, id, () => {}, orphans), 0);
      findings.push({
        error: new TeamError("ORPHANED_AGENTS", { run: id, tasks: orphans.map(({ task }) => task) }),
        repair,
      });
    }
    if (automaticStep(snapshot.run, snapshot.state) && serves(team, snapshot)) {
      findings.push({ error: new TeamError("STEP_LEFT", { run: id }), repair: () => settle(team, id), advisory: true });
    }
  }
  return findings;
}

async function worktrees(team: Team): Promise<Finding[]> {
  const { repo } = team;
  const findings: Finding[] = [];
  const known = new Set<string | undefined>();
  for (const run of localRuns(repo)) {
    const attempts = localAttempts(repo, run).filter(({ worktree }) => worktree);
    for (const { worktree } of attempts) known.add(worktree);
    if (isHeld(team, dispatchLock(run))) continue;
    const { spent, kept } = await spentAttempts(team, run, attempts);
    if (spent.length > 0) {
      findings.push({
        error: new TeamError("SPENT_WORKTREES", { run, count: spent.length }),
        repair: () => cleanAttempts(team, run, spent),
        advisory: true,
      });
    }
    for (const { task, attempt, worktree, branch = "" } of kept.filter(({ why }) => why === "undelivered")) {
      findings.push({
        error: new TeamError("UNDELIVERED_WORK", { task, attempt, place: worktree ?? branch }),
        advisory: true,
      });
    }
  }
  const folder = worktreeFolder(await loadProject(team.checkout));
  const isAnyoneWorking = (): boolean => namesIn(localPath(repo, "locks")).some((name) => isHeld(team, name));
  for (const path of namesIn(folder).flatMap((run) =>
    namesIn(join(folder, run)).map((name) => join(folder, run, name)),
  )) {
    if (known.has(path) || !isOwnWorktree(team, path)) continue;
    if (!path.endsWith(SCRATCH_SUFFIX))
      findings.push({ error: new TeamError("UNKNOWN_WORKTREE", { path }), advisory: true });
    else if (!isAnyoneWorking())
      findings.push({
        error: new TeamError("SCRATCH_LEFT", { path }),
        repair: () => removeWorktree(repo, path),
        advisory: true,
      });
  }
  return findings;
}

async function plannerWorktrees(team: Team): Promise<Finding[]> {
  const folder = worktreeFolder(await loadProject(team.checkout));
  return namesIn(folder)
    .filter((name) => name.startsWith(PLANNER_PREFIX) && !isHeld(team, name))
    .map((name) => join(folder, name))
    .filter((path) => isOwnWorktree(team, path))
    .map((path) => ({
      error: new TeamError("PLANNER_LEFT", { path }),
      async repair() {
        await removeWorktree(team.repo, path);
        removeIfEmpty(folder);
      },
      advisory: true,
    }));
}

function isHeld(team: Team, lock: string): boolean {
  return holdersOf(lockPath(team, lock)).some(isRunning);
}

/** Several clones may share one folder of worktrees. */
function isOwnWorktree({ repo }: Team, path: string): boolean {
  return !relative(repo.commonDir, linkedGitDir(path) ?? "/").startsWith("..");
}

export const EXAMINATIONS = [basics, gitLocks, ownLocks, hooks, hosts, runs, worktrees, plannerWorktrees];
