// The tracked files of a worktree that is done with, kept so that the next one writes only the files that differ.
import { chmodSync, existsSync, lstatSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { treeOf } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import type { Repository } from "../../git/repository.ts";
import { diffTrees } from "../../git/trees.ts";
import { copyIndex, indexOptions, type Worktree } from "../../git/worktree-index.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { sha256 } from "../../protocol/pins.ts";
import { readIfPresent, readJson, removeFolder, removeIfEmpty } from "../../system/files.ts";
import { randomHex } from "../../system/random.ts";
import { amendNotes, type CheckedOut, readNotes } from "../notes.ts";
import { beginEntry, dropEntry, entriesOf, entryPath, type Holder, moveIfPossible, takeEntry } from "./folder.ts";
import { markMoment, touchedSince } from "./tools.ts";

/** The index as it was before any command ran. */
const PRISTINE_INDEX = "team-index";
/** That of some 80 files. Fewer are checked out as fast as they are checked for changes. */
const SMALLEST_INDEX = 8 * 1024;
const CONVERSION_SETTING = /^(core\.(autocrlf|eol|symlinks|attributesfile)|filter\..*)$/;

/** Stands for all, outside the tree, that decides which files a checkout writes, and with which bytes and modes. */
export function conversionKey({ commonDir, env }: Repository, writer: ObjectWriter, isTrimmed: boolean): string {
  const settings = writer.names.filter((name) => CONVERSION_SETTING.test(name));
  const usual = join(env.XDG_CONFIG_HOME || join(env.HOME ?? "", ".config"), "git", "attributes");
  const named = writer.setting("core.attributesfile")?.replace(/^~/, env.HOME ?? "");
  const attributes = [join(commonDir, "info", "attributes"), named ?? usual].map(readIfPresent);
  return sha256(JSON.stringify([settings.map((name) => [name, writer.setting(name)]), attributes, isTrimmed]));
}

/** Notes a worktree's files as git has just written them, if there are enough to be worth keeping. */
export async function noteCheckout(
  repo: Repository,
  worktree: Worktree,
  { commit, conversions, isCold }: { commit: string; conversions: string; isCold: boolean },
): Promise<void> {
  const index = join(worktree.gitDir, "index");
  const { size, mtimeMs } = statSync(index);
  // What git-crypt has decrypted must not outlive a `git-crypt lock`.
  if (size < SMALLEST_INDEX || existsSync(join(worktree.gitDir, "git-crypt"))) return;
  copyIndex(index, join(worktree.gitDir, PRISTINE_INDEX));
  const checkedOut: CheckedOut = {
    tree: await treeOf(repo.objects, commit),
    conversions,
    coldIndex: isCold ? mtimeMs : undefined,
    since: await markMoment(worktree.cwd),
  };
  amendNotes(worktree, { checkedOut });
}

/** Moves a worktree's folder into the pool, without its untracked files. Git still lists the worktree. */
export async function keepCheckout(repo: Repository, pool: string, worktree: Worktree, holder: Holder): Promise<void> {
  const { checkedOut } = readNotes(worktree) ?? {};
  const pristine = join(worktree.gitDir, PRISTINE_INDEX);
  if (!checkedOut || !existsSync(pristine)) return;
  const entry = beginEntry(pool);
  const [files, index] = [join(entry, "files"), join(entry, "index")];
  try {
    if (!moveIfPossible(worktree.cwd, files)) return;
    rmSync(join(files, ".git"));
    copyIndex(pristine, index);
    const env = { GIT_DIR: repo.commonDir, GIT_WORK_TREE: files, GIT_INDEX_FILE: index };
    await git({ ...repo, cwd: files }, [...indexOptions(worktree), "clean", "-ffdxq"], { env });
    writeFileSync(join(entry, "about.json"), JSON.stringify(checkedOut));
    moveIfPossible(entry, entryPath(pool, `checkout-${holder}`, randomHex(4)));
  } catch {
    // Git cannot clean every folder, such as a read-only one. The next worktree is then checked out anew.
  } finally {
    dropEntry(entry);
  }
}

/**
 * Puts a kept checkout in place of a new, empty worktree, without any file that has been touched since git wrote it.
 * A forced checkout then writes what is missing or different. Returns whether there was one.
 */
export async function useKeptCheckout(
  repo: Repository,
  { pool, holder, commit, conversions }: { pool: string; holder: Holder; commit: string; conversions: string },
  worktree: Worktree,
): Promise<boolean> {
  for (const kept of entriesOf(pool, `checkout-${holder}`)) {
    const entry = takeEntry(kept);
    if (!entry) continue;
    try {
      const files = join(entry, "files");
      const about = readJson<CheckedOut>(join(entry, "about.json"));
      if (about?.conversions !== conversions) continue;
      const [touched, differences] = await Promise.all([
        touchedSince(about.since, files, ["."], entry),
        // Git may have pruned that tree.
        diffTrees(repo.objects, about.tree, await treeOf(repo.objects, commit)).catch(() => undefined),
      ]);
      // Git does not write a file again because its attributes have changed.
      if (!touched || !differences || differences.some(({ path }) => basename(path) === ".gitattributes")) continue;
      if (!removeTouched(files, touched, statSync(worktree.cwd).mode)) continue;
      copyIndex(join(entry, "index"), join(worktree.gitDir, "index"));
      const [link, keptLink] = [join(worktree.cwd, ".git"), join(files, ".git")];
      if (moveIfPossible(link, keptLink) && moveIfPossible(files, worktree.cwd)) return true;
      moveIfPossible(keptLink, link);
      rmSync(join(worktree.gitDir, "index"));
      return false;
    } finally {
      dropEntry(entry);
    }
  }
  return false;
}

/** This finds what `git clean` leaves: a repository in a tracked folder, a socket, a submodule's files, a mode. */
function removeTouched(top: string, touched: readonly string[], folderMode: number): boolean {
  try {
    for (const path of touched.toReversed()) {
      const full = join(top, path);
      if (basename(path) === ".git" || !lstatSync(full).isDirectory()) removeFolder(full);
      else {
        chmodSync(full, folderMode);
        if (path !== ".") removeIfEmpty(full);
      }
    }
    return true;
  } catch {
    return false;
  }
}
