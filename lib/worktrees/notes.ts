// What team notes about a worktree, in that worktree's git directory, so that the notes go when it does.
import { join } from "node:path";
import type { Repository } from "../git/repository.ts";
import type { Worktree } from "../git/worktree-index.ts";
import { withWorktreeList } from "../git/worktrees.ts";
import { namesIn, readJson, replaceFile } from "../system/files.ts";
import type { Mark } from "../system/processes.ts";
import type { Holder } from "./pool/folder.ts";

const NOTES_FILE = "team-worktree.json";

/** Its mark is on every process that is started for it. */
export interface WorktreeNotes extends Mark {
  /** From 1, the lowest number that no other worktree of the clone has. */
  slot: number;
  run?: string;
  /** What was last installed there. */
  installed?: InstallKey;
  /** The folder of its own Python environment. */
  virtualEnv?: string;
  /** Its commands have begun to run, so there may be something to tear down. */
  isFurnished?: boolean;
  /** Whose entries of the pool it is filled from. */
  holder?: Holder;
  checkedOut?: CheckedOut;
  /** The folder of its Rust project, the key of that one's compiled dependencies, and the copy that it was lent. */
  cargo?: { folder: string; key: string; lent?: { roots: string[]; loan: Loan } };
  /** What its install made, or the pool lent it in place of that. */
  dependencies?: { roots: string[]; loan?: Loan };
}

/** The files that git wrote in a worktree. */
export interface CheckedOut {
  tree: string;
  conversions: string;
  /** The time of the index, if git wrote all the files just before it. */
  coldIndex?: number;
  /** Any file that has changed after this moment is not git's. */
  since: number;
}

/** A copy of an install that the pool keeps. */
export interface Loan {
  /** That install's id. */
  original: string;
  /** Of each root, which shows whether another folder has taken its place. */
  inodes: number[];
  /** Any file that has changed after this moment is not the install's. */
  since: number;
}

/** Hashes of all that an install depends on. Where two worktrees have the same, one's dependencies fit the other. */
export interface InstallKey {
  manifests: string;
  /** The lock files, the commands and the tools. */
  rest: string;
}

export function readNotes({ gitDir }: Pick<Worktree, "gitDir">): WorktreeNotes | undefined {
  return readJson(join(gitDir, NOTES_FILE));
}

export function amendNotes(worktree: Worktree, change: Partial<WorktreeNotes>): void {
  replaceFile(join(worktree.gitDir, NOTES_FILE), JSON.stringify({ ...readNotes(worktree), ...change }));
}

/** A worktree's notes. One that has none yet is given a slot. */
export async function notesOf(repo: Repository, worktree: Worktree, run?: string): Promise<WorktreeNotes> {
  return (
    readNotes(worktree) ??
    withWorktreeList(repo, async () => {
      const all = join(repo.commonDir, "worktrees");
      const taken = new Set(namesIn(all).map((name) => readNotes({ gitDir: join(all, name) })?.slot));
      let slot = 1;
      while (taken.has(slot)) slot++;
      const mark = String(Math.floor((1 + Math.random()) * 1e15));
      const notes = readNotes(worktree) ?? { slot, mark, since: Date.now(), run };
      amendNotes(worktree, notes);
      return notes;
    })
  );
}
