import { spawnGit } from "../git/process.ts";
import type { Repository } from "../git/repository.ts";

const EVENTS_BETWEEN_GC = 500;

/** Plumbing never starts git's housekeeping, and a long run writes many loose objects. Takes two event numbers. */
export function collectGarbage(repo: Repository, from: number, to: number): void {
  if (Math.floor(from / EVENTS_BETWEEN_GC) === Math.floor(to / EVENTS_BETWEEN_GC)) return;
  const gc = spawnGit(repo, ["-c", "gc.worktreePruneExpire=never", "gc", "--auto", "--quiet"]).on("error", () => {});
  for (const stream of [gc.stdin, gc.stdout, gc.stderr]) stream.destroy();
  gc.unref();
}
