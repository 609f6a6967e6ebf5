import { copyFileSync, existsSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "./process.ts";

export const SPARSE_PATTERNS = join("info", "sparse-checkout");
/** In a worktree's git directory: the user's own ignore rules, and what the project's tools write. */
export const IGNORE_FILE = "team-ignore";

/** With these, an index is one file that can be copied, and git looks at every file for changes. */
const PLAIN_INDEX = [
  "core.sparseCheckoutCone=false",
  "core.splitIndex=false",
  "core.ignoreStat=false",
  "core.checkStat=default",
  "core.trustctime=true",
  "core.fsmonitor=false",
];

/** The second is for hooks that are named in git's settings. */
export const NO_HOOKS = ["-c", "core.hooksPath=/dev/null", "-c", "hook.post-checkout.enabled=false"];

export interface Worktree extends Place {
  gitDir: string;
}

export function isSparse({ gitDir }: Worktree): boolean {
  return existsSync(join(gitDir, SPARSE_PATTERNS));
}

/** Given on each command, because storing them would change the repository's own configuration. */
export function indexOptions(worktree: Worktree): string[] {
  const ignoreFile = join(worktree.gitDir, IGNORE_FILE);
  const ignoring = existsSync(ignoreFile) ? [`core.excludesFile=${ignoreFile}`] : [];
  return [`core.sparseCheckout=${isSparse(worktree)}`, ...ignoring, ...PLAIN_INDEX].flatMap((setting) => [
    "-c",
    setting,
  ]);
}

/** Git rereads any file that is not older than the index, so the copy must not look newer. */
export function copyIndex(from: string, to: string): void {
  const { atime, mtimeMs } = statSync(from);
  copyFileSync(from, to);
  utimesSync(to, atime, new Date(Math.floor(mtimeMs)));
}
