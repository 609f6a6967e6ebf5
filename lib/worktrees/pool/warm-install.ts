// Gives a new worktree its dependencies: from the pool if it has them, or else by an install that the pool keeps.
import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { lockPath } from "../../clone/team.ts";
import { git } from "../../git/process.ts";
import { hasCode } from "../../messages/errors.ts";
import type { InstallStep } from "../../project/environment/install-steps.ts";
import { ifPresent, removeFolder, replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { borrowLockFiles } from "../borrow.ts";
import { type CommandFailure, failureOf, type Site } from "../commands.ts";
import { install } from "../install.ts";
import { amendNotes, readNotes } from "../notes.ts";
import { dropEntry, entryPath, poolFolder, trimPool } from "./folder.ts";
import { poolKey } from "./install-key.ts";
import { filesIn, findOriginal, keepOriginal, type Original } from "./originals.ts";
import { ownCodeIn } from "./own-code.ts";
import { breakHardLinks, type Products, watchProducts } from "./products.ts";
import { beginLoan, lend } from "./spares.ts";
import { touchedSince } from "./tools.ts";

export interface WarmInstall {
  /** Whether any command ran, and so may have left files. */
  ran: boolean;
  failure?: CommandFailure & { step: InstallStep };
}

interface Wanted {
  site: Site;
  steps: readonly InstallStep[];
  pool: string;
  key: string;
  /** The project's own install scripts. */
  scripts: string[];
}

export async function installWarm(site: Site, steps: readonly InstallStep[]): Promise<WarmInstall> {
  if (steps.length === 0) return { ran: false };
  const { commands: scripts, obstacle } = ownCodeIn(site.worktree, steps);
  const wanted = { site, steps, scripts, pool: poolFolder(site.project), key: await poolKey(site, steps) };
  if (obstacle) refuse(wanted, obstacle);
  // A command that reads its worktree's slot or task is meant for that worktree alone.
  const isPersonal = steps.some(({ command }) => /\bTEAM_(SLOT|PORT|RUN|TASK|ATTEMPT)\b/.test(command));
  const mayKeep = (): boolean => !isPersonal && !existsSync(refusalPath(wanted));
  if (!mayKeep()) return installAnew(wanted);
  return (
    (await fromPool(wanted)) ??
    (await installIfFirst(wanted)) ??
    (mayKeep() ? await fromPool(wanted) : undefined) ??
    (await installAnew(wanted))
  );
}

/** Of worktrees that start together, one installs and the others wait for it. If that fails, they all try at once. */
async function installIfFirst(wanted: Wanted): Promise<WarmInstall | undefined> {
  const lock = lockPath(wanted.site.team, `install-${wanted.key}`);
  const first = async (): Promise<WarmInstall | undefined> =>
    findOriginal(wanted.pool, wanted.key) ? undefined : installAndKeep(wanted);
  return withLock(lock, first, 0).catch((error) => {
    if (!hasCode(error, "LOCK_BUSY")) throw error;
    return withLock(lock, async () => undefined, Number.POSITIVE_INFINITY);
  });
}

function refusalPath({ pool, key }: Wanted): string {
  return entryPath(pool, "refused", key);
}

/** Notes the file because of which each worktree must install for itself. `team doctor` names it. */
function refuse(wanted: Wanted, path: string): void {
  replaceFile(refusalPath(wanted), path);
  dropEntry(entryPath(wanted.pool, "install", wanted.key));
  trimPool(wanted.site.project);
}

async function fromPool(wanted: Wanted): Promise<WarmInstall | undefined> {
  const { site, steps, pool, key, scripts } = wanted;
  const { worktree } = site;
  const original = findOriginal(pool, key);
  if (!original || (await hasTrackedFiles(site, original.roots))) return undefined;
  const loan = await lend(original, worktree.cwd, readNotes(worktree)?.holder ?? "agents");
  if (!loan) return undefined;
  amendNotes(worktree, { dependencies: { roots: original.roots, loan } });
  for (const part of steps.flatMap(({ isPlain, parts }) => (isPlain ? parts : []))) borrowLockFiles(site, part);
  if (scripts.length === 0) return { ran: false };

  let failure: CommandFailure | undefined;
  for (const script of scripts) failure ??= await failureOf(site, script);
  const rewritten = await rewrittenDependency(site, original, loan.since);
  if (!failure && !rewritten) return { ran: true };
  // The original holds what the scripts made of other sources. A failure, too, is for a real install to confirm.
  if (rewritten) refuse(wanted, rewritten);
  for (const root of original.roots) removeFolder(join(worktree.cwd, root));
  return installAnew(wanted);
}

async function hasTrackedFiles({ worktree }: Site, roots: readonly string[]): Promise<boolean> {
  const present = roots.filter((root) => existsSync(join(worktree.cwd, root)));
  return present.length > 0 && (await git(worktree, ["--literal-pathspecs", "ls-files", "--", ...present])) !== "";
}

async function rewrittenDependency({ worktree }: Site, original: Original, since: number): Promise<string | undefined> {
  const touched = await touchedSince(since, worktree.cwd, original.roots, worktree.gitDir);
  const wasFile = (path: string): boolean =>
    ifPresent(() => lstatSync(join(filesIn(original.folder), path)))?.isDirectory() === false;
  return touched ? touched.find(wasFile) : original.roots[0];
}

async function installAnew({ site, steps }: Wanted): Promise<WarmInstall & Products & { isSound: boolean }> {
  const { worktree } = site;
  const productsOfInstall = await watchProducts(
    worktree,
    steps.flatMap((step) => step.parts),
  );
  let first: WarmInstall["failure"];
  let isSound = true;
  for (const step of steps) {
    const { failure, isMakeshift } = await install(site, step);
    first ??= failure && { ...failure, step };
    isSound &&= !failure && !isMakeshift;
  }
  const products = await productsOfInstall();
  await breakHardLinks(worktree.cwd, products.roots);
  amendNotes(worktree, { dependencies: { roots: products.roots } });
  return { ran: true, failure: first, isSound, ...products };
}

async function installAndKeep(wanted: Wanted): Promise<WarmInstall> {
  const { site, pool, key, scripts } = wanted;
  const { worktree } = site;
  const { failure, isSound, roots, others } = await installAnew(wanted);
  if (!isSound) return { ran: true, failure };
  // What the project's scripts build is left out, since they run again in each worktree.
  const built = scripts.length === 0 ? others[0] : undefined;
  const { original, unmovable = built } = built ? {} : await keepOriginal(pool, key, worktree.cwd, roots);
  if (unmovable) refuse(wanted, unmovable);
  if (original) amendNotes(worktree, { dependencies: { roots, loan: await beginLoan(worktree.cwd, original) } });
  trimPool(site.project);
  return { ran: true };
}
