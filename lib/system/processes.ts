import { readFileSync, readlinkSync, statSync } from "node:fs";
import { hasCode } from "../messages/errors.ts";
import { ifPresent, namesIn } from "./files.ts";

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

/** A line for every process; undefined on a machine without `ps`. */
function ps(...args: string[]): string[] | undefined {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const options = { encoding: "utf8", env: { PATH: "/bin:/usr/bin" }, maxBuffer: Infinity } as const;
  const { stdout, status } = spawnSync("ps", ["-A", ...args], options);
  return status === 0 ? stdout.trim().split("\n") : undefined;
}

/** Every process but zombies. */
function processTable(): ProcessRow[] | undefined {
  const columns = ["pid", "ppid", "pgid", "stat", "etime"].flatMap((column) => ["-o", `${column}=`]);
  return ps(...columns)?.flatMap((line) => {
    const [pid, parent, group, stat = "", elapsed = ""] = line.trim().split(/\s+/);
    const [seconds = 0, minutes = 0, hours = 0, days = 0] = elapsed.split(/[-:]/).map(Number).reverse();
    const startedAt = Date.now() - (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
    return stat.startsWith("Z") ? [] : [{ pid: Number(pid), parent: Number(parent), group: Number(group), startedAt }];
  });
}

export function isRunning({ pid, startedAt }: ProcessId): boolean {
  if (pid === process.pid) return startedAt === thisProcess.startedAt;
  if (!sendSignal(pid, 0)) return false;
  return processTable()?.some((row) => row.pid === pid && row.startedAt < startedAt + CLOCK_SLACK_MS) ?? true;
}

/**
 * A variable with a mark, which is a number, for each program or worktree that a process comes from.
 * A daemon leaves its parent, group and session behind, but it keeps its environment.
 */
export const MARKS = "TEAM_MARKS";

/**
 * Some daemons clear or overwrite their environment, as Redis and nginx do. So on Linux the last mark is
 * also set as the limit on file locks, which is inherited, and which the kernel has long ceased to enforce.
 * bash calls that limit -x, and dash -w.
 */
export const SET_LIMIT_TO_MARK =
  process.platform === "linux"
    ? `[ -z "$${MARKS}" ] || { ulimit -S -x "\${${MARKS}##*,}" || ulimit -S -w "\${${MARKS}##*,}"; } 2>/dev/null`
    : ":";

export interface Mark {
  mark: string;
  /** No process had it before this time. */
  since?: number;
}

export function markOf({ pid, startedAt }: ProcessId): Mark {
  return { mark: `${pid}${String(startedAt).slice(-9)}`, since: startedAt };
}

/** What Linux tells of each process that we may look at. Nothing, on other systems. */
function fromProc(read: (folder: string) => string): [pid: number, text: string][] {
  return namesIn("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name): [number, string][] => {
      try {
        return [[Number(name), read(`/proc/${name}`)]];
      } catch {
        return [];
      }
    });
}

/** A process may hide its environment, and still show its limits. */
function textOf(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

function markedWith({ mark, since = 0 }: Mark): number[] {
  const pattern = new RegExp(`${MARKS}=[\\d,]*,${mark}\\b|^Max file locks +${mark} `, "m");
  // A folder of /proc gets its time when it is first looked at, so an old one belongs to a process older than the mark.
  const isOlder = (folder: string, time: number): boolean => statSync(folder).ctimeMs < time - CLOCK_SLACK_MS;
  // A sandbox that imitates Linux may not keep those times.
  const hasTimes = ifPresent(() => isOlder("/proc/self/", thisProcess.startedAt)) === false;
  const read = (folder: string): string =>
    hasTimes && isOlder(folder, since) ? "" : `${textOf(`${folder}/environ`)}\n${textOf(`${folder}/limits`)}`;
  const described =
    process.platform === "linux"
      ? fromProc(read)
      : (ps("-Eww", "-o", "pid=", "-o", "command=") ?? []).map((line) => [Number.parseInt(line, 10), line] as const);
  return described.filter(([, text]) => pattern.test(text)).map(([pid]) => pid);
}

/** Whether any process has its working directory in a folder. Only Linux tells cheaply; elsewhere it is no. */
export function isInUse(folder: string): boolean {
  return fromProc((each) => readlinkSync(`${each}/cwd`)).some(([, cwd]) => `${cwd}/`.startsWith(`${folder}/`));
}

/** Ends a program, its group, all their descendants and the daemons that they started. */
export async function stopTree(program: ProcessId): Promise<void> {
  const { pid, startedAt } = program;
  const table = processTable();
  const isAnother = table?.some((row) => row.pid === pid && row.startedAt > startedAt + CLOCK_SLACK_MS);
  const group = table?.filter((row) => row.pid === pid || row.group === pid).map((row) => row.pid) ?? [pid];
  await stopMarked(markOf(program), isAnother ? [] : [-pid, ...group]);
}

/** Ends every process with a mark, and the `others` with them: politely first, then by force. */
export async function stopMarked(mark: Mark, others: readonly number[] = []): Promise<void> {
  const members = new Set([...others, ...markedWith(mark)]);
  if (members.size === 0) return;
  const table = processTable();
  // An agent may itself have run the command that clears its worktree away.
  const ours = new Set([process.pid]);
  for (const pid of ours) for (const row of table ?? []) if (row.pid === pid) ours.add(row.parent);
  for (const pid of ours) members.delete(pid);
  for (const member of members) for (const row of table ?? []) if (row.parent === member) members.add(row.pid);
  const survives = (): boolean =>
    processTable()?.some((row) => members.has(row.pid)) ?? [...members].some((pid) => sendSignal(pid, 0));
  for (const pid of members) sendSignal(pid, "SIGTERM");
  const deadline = Date.now() + GRACE_MS;
  while (survives() && Date.now() < deadline) await sleep(25);
  // Some will have started others as they went.
  for (const pid of [...members, ...markedWith(mark)]) if (!ours.has(pid)) sendSignal(pid, "SIGKILL");
}
