import { mkdirSync, renameSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileFailure, hasCode, TeamError } from "../messages/errors.ts";
import { ifPresent, namesIn, removeIfEmpty } from "./files.ts";
import { isRunning, type ProcessId, sendSignal, sleep, thisProcess } from "./processes.ts";

const DEFAULT_PATIENCE_MS = 120_000;
const CLOSE_LOOK_MS = 1000;

let serial = 0;

export function holdersOf(lock: string): (ProcessId & { name: string })[] {
  return namesIn(lock).map((name) => {
    const [pid = 0, startedAt = 0] = name.split("-").map(Number);
    return { name, pid, startedAt };
  });
}

/**
 * A lock is a folder with one file, named after its holder. It is taken by a rename, which succeeds only
 * over an empty folder. A dead holder's file is removed by name, so a live holder never loses the lock.
 */
export async function withLock<Value>(
  lock: string,
  work: () => Promise<Value>,
  patience = DEFAULT_PATIENCE_MS,
): Promise<Value> {
  const name = `${thisProcess.pid}-${thisProcess.startedAt}-${serial++}`;
  const offer = `${lock}.${name}`;
  try {
    mkdirSync(offer, { recursive: true });
    writeFileSync(join(offer, name), "");
    await take(offer, lock, patience);
  } catch (error) {
    rmSync(offer, { recursive: true, force: true });
    throw fileFailure(error);
  }
  try {
    return await work();
  } finally {
    ifPresent(() => unlinkSync(join(lock, name)));
    removeIfEmpty(lock);
  }
}

async function take(offer: string, lock: string, patience: number): Promise<void> {
  const deadline = Date.now() + patience;
  let nextCloseLook = Math.min(Date.now() + CLOSE_LOOK_MS, deadline);
  for (let round = 1; ; round++) {
    try {
      renameSync(offer, lock);
      return;
    } catch (error) {
      if (!hasCode(error, "ENOTEMPTY", "EEXIST")) throw error;
    }
    const [holder] = holdersOf(lock);
    if (!holder) continue;
    const looksClosely = Date.now() >= nextCloseLook;
    if (looksClosely) nextCloseLook = Math.min(Date.now() + CLOSE_LOOK_MS * 5, deadline);
    if (!(looksClosely ? isRunning(holder) : sendSignal(holder.pid, 0)))
      ifPresent(() => unlinkSync(join(lock, holder.name)));
    else if (looksClosely && Date.now() >= deadline) throw new TeamError("LOCK_BUSY", { lock, pid: holder.pid });
    else await sleep(Math.min(round, 30) * (0.5 + Math.random()));
  }
}
