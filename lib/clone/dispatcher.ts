import { holdersOf } from "../system/lock.ts";
import { isRunning, sendSignal } from "../system/processes.ts";
import { dispatchLock, lockPath, type Team } from "./team.ts";

const TRUSTED_MS = 5000;

let confirmed = { holder: "", at: 0 };

/** Whether a process of this clone is running a run's agents now. */
export function hasDispatcher(team: Team, run: string): boolean {
  return holdersOf(lockPath(team, dispatchLock(run))).some((holder) => {
    // The close look lists every process, which is too much for a page that asks each second.
    if (confirmed.holder === holder.name && Date.now() - confirmed.at < TRUSTED_MS) return sendSignal(holder.pid, 0);
    if (!isRunning(holder)) return false;
    confirmed = { holder: holder.name, at: Date.now() };
    return true;
  });
}
