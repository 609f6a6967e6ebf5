import { hasCode } from "../messages/errors.ts";

const GRACE_MS = 3000;
/** `ps` rounds down to seconds, and a process is noted a moment after it starts. */
const CLOCK_SLACK_MS = 5000;

/** The start time tells a process from a later one that was given its id. */
export interface ProcessId {
  pid: number;
  startedAt: number;
}

interface ProcessRow extends ProcessId {
  parent: number;
  group: number;
}

export const thisProcess: ProcessId = { pid: process.pid, startedAt: Math.round(Date.now() - process.uptime() * 1000) };

/** Ends early, and without an error, when the signal is given. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return process
    .getBuiltinModule("node:timers/promises")
    .setTimeout(ms, undefined, { signal })
    .catch(() => {});
}

/** Whether the signal found a process. A negative id names a process group. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/** Every process but zombies; undefined on a machine without `ps`. */
function processTable(): ProcessRow[] | undefined {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const columns = ["pid", "ppid", "pgid", "stat", "etime"].flatMap((column) => ["-o", `${column}=`]);
  const { stdout, status } = spawnSync("ps", ["-A", ...columns], { encoding: "utf8", env: { PATH: "/bin:/usr/bin" } });
  if (status !== 0) return undefined;
  return stdout
    .trim()
    .split("\n")
    .flatMap((line) => {
      const [pid, parent, group, stat = "", elapsed = ""] = line.trim().split(/\s+/);
      const [seconds = 0, minutes = 0, hours = 0, days = 0] = elapsed.split(/[-:]/).map(Number).reverse();
      const startedAt = Date.now() - (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
      return stat.startsWith("Z")
        ? []
        : [{ pid: Number(pid), parent: Number(parent), group: Number(group), startedAt }];
    });
}

export function isRunning({ pid, startedAt }: ProcessId): boolean {
  if (pid === process.pid) return startedAt === thisProcess.startedAt;
  if (!sendSignal(pid, 0)) return false;
  return processTable()?.some((row) => row.pid === pid && row.startedAt < startedAt + CLOCK_SLACK_MS) ?? true;
}

/** Ends a process, its group and all their descendants: politely first, then by force. */
export async function stopTree({ pid, startedAt }: ProcessId): Promise<void> {
  const table = processTable();
  if (table?.some((row) => row.pid === pid && row.startedAt > startedAt + CLOCK_SLACK_MS)) return;
  const members = new Set(
    table ? table.filter((row) => row.pid === pid || row.group === pid).map((row) => row.pid) : [pid],
  );
  for (const member of members) for (const row of table ?? []) if (row.parent === member) members.add(row.pid);
  const signalAll = (signal: NodeJS.Signals): void => {
    for (const target of [-pid, ...members]) sendSignal(target, signal);
  };
  const survives = (): boolean => processTable()?.some((row) => members.has(row.pid)) ?? sendSignal(pid, 0);
  signalAll("SIGTERM");
  const deadline = Date.now() + GRACE_MS;
  while (survives() && Date.now() < deadline) await sleep(25);
  signalAll("SIGKILL");
}
