import type { Repository } from "../git/repository.ts";
import { watchRuns } from "./ref-watcher.ts";

export interface Observer {
  refresh(): void;
  stop(): Promise<void>;
}

/** Calls `look` after every event. Events that come while it is busy share one more call. It must not reject. */
export async function observeRuns(repo: Repository, look: () => Promise<void>): Promise<Observer> {
  let last = Promise.resolve();
  let isQueued = false;
  const refresh = (): void => {
    if (isQueued) return;
    isQueued = true;
    last = last.then(() => {
      isQueued = false;
      return look();
    });
  };
  const unwatch = await watchRuns(repo, refresh);
  return { refresh, stop: () => unwatch().then(() => last) };
}
