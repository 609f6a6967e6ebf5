// The worktree in which a person tries a run. What is known of it is kept in its own git directory.

import { join } from "node:path";
import { readJson, replaceFile } from "../system/files.ts";
import type { BegunAttempt, Furnishing } from "./attempts.ts";

export interface Tryout extends Furnishing, Pick<BegunAttempt, "toolTimes"> {
  run: string;
  /** The user's checkout. */
  checkout: string;
  /** The commit that edits are measured against. */
  commit: string;
}

const pathIn = (gitDir: string): string => join(gitDir, "team-try");

/** Undefined for any other worktree, and for one that a crash left half made. */
export function tryoutIn({ gitDir }: { gitDir: string }): Tryout | undefined {
  return readJson(pathIn(gitDir));
}

export function saveTryout({ gitDir }: { gitDir: string }, tryout: Tryout): Tryout {
  replaceFile(pathIn(gitDir), JSON.stringify(tryout), 0o600);
  return tryout;
}
