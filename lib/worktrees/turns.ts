// Checks run side by side, also across processes. One that fails in company gets a turn alone.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { localPath } from "../clone/local.ts";
import { lockPath, type Team } from "../clone/team.ts";
import { TeamError } from "../messages/errors.ts";
import { readIfPresent, replaceFile } from "../system/files.ts";
import { holdersOf, withLock } from "../system/lock.ts";
import { isRunning, sleep, thisProcess } from "../system/processes.ts";

const POLL_MS = 250;
const ALONE = "-alone";

let serial = 0;

/** Runs a check. If it fails, and another ran at any time meanwhile, they may have shared a port or a database. */
export async function withSecondTryAlone<Exit extends { code: number }>(
  team: Team,
  check: () => Promise<Exit>,
): Promise<Exit> {
  const { exit, hadCompany } = await inTurn(team, false, check);
  return exit.code !== 0 && hadCompany ? (await inTurn(team, true, check)).exit : exit;
}

/** Each running check has a file, named after its process. A newcomer notes in all of them that they have company. */
async function inTurn<Exit>(
  team: Team,
  isAlone: boolean,
  check: () => Promise<Exit>,
): Promise<{ exit: Exit; hadCompany: boolean }> {
  const folder = localPath(team.repo, "checking");
  const own = `${thisProcess.pid}-${thisProcess.startedAt}-${serial++}${isAlone ? ALONE : ""}`;
  const locked = <Value>(work: () => Value): Promise<Value> => withLock(lockPath(team, "checking"), async () => work());
  const others = (): string[] =>
    holdersOf(folder).flatMap((holder) => {
      if (holder.name === own) return [];
      if (holder.pid > 0 && isRunning(holder)) return holder.name;
      rmSync(join(folder, holder.name), { force: true });
      return [];
    });
  const enter = (): boolean => {
    const running = others();
    if (running.some((name) => name.endsWith(ALONE))) return false;
    for (const name of [own, ...(isAlone ? [] : running)])
      replaceFile(join(folder, name), running.length > 0 ? "company" : "");
    return true;
  };
  const waitUntil = async (condition: () => boolean): Promise<void> => {
    while (!(await locked(condition))) {
      await sleep(POLL_MS, team.signal);
      if (team.signal?.aborted) throw new TeamError("INTERRUPTED", {});
    }
  };
  try {
    await waitUntil(enter);
    if (isAlone) await waitUntil(() => others().length === 0);
    return { exit: await check(), hadCompany: Boolean(readIfPresent(join(folder, own))) };
  } finally {
    await locked(() => rmSync(join(folder, own), { force: true }));
  }
}
