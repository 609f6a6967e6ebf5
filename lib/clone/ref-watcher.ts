import { join, relative } from "node:path";
import type { Repository } from "../git/repository.ts";
import { RUN_REFS } from "../protocol/paths.ts";

/** Catches what file events miss: other ref formats, and network file systems. */
const POLL_MS = 1000;

/** Calls back when a run's branch may have moved, until the returned function is called. */
export async function watchRuns({ commonDir }: Repository, onChange: () => void): Promise<() => Promise<void>> {
  const { watch } = await import("chokidar");
  // From above, because the runs' folder is missing before the first run, and git removes it when it packs refs.
  const isOnTheWay = (path: string): boolean => RUN_REFS.startsWith(`${relative(commonDir, path)}/`);
  const watcher = watch(join(commonDir, "refs", "heads"), {
    ignoreInitial: true,
    ignored: (path) => !isOnTheWay(path),
  });
  // Raw events are not throttled, so the last of two quick events is not lost. Polling covers a watcher that fails.
  watcher
    .on("raw", onChange)
    .on("all", onChange)
    .on("error", () => {});
  const poll = setInterval(onChange, POLL_MS);
  return () => {
    clearInterval(poll);
    return watcher.close();
  };
}
