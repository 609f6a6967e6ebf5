import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Readable, Writable } from "node:stream";
import { appendToLog } from "./log-file.ts";
import { MARKS, markOf, type ProcessId, SET_LIMIT_TO_MARK, sendSignal, stopMarked, stopTree } from "./processes.ts";
import { stopwatch } from "./stopwatch.ts";

const TAIL_LENGTH = 4000;
/** A process that left the group can hold the pipes open for ever. */
const DRAIN_MS = 500;

/** The program waits to be told its marks. By then its id is noted, so a crash cannot leave it running unseen. */
const START_WHEN_TOLD = `read -r ${MARKS} <&3 || exit; export ${MARKS}; ${SET_LIMIT_TO_MARK}; exec "$@" 3<&-`;

export type Environment = Record<string, string | undefined>;

export interface ProgramOptions {
  cwd: string;
  env: Environment;
  /** A stream keeps its standard input open until that ends. */
  input?: string | Readable;
  timeoutSeconds?: number;
  /** While this holds, the time does not count towards the time-out. */
  isPaused?: () => boolean;
  /** With a signal, the program gets its own process group and is stopped only through it. */
  signal?: AbortSignal;
  /** A file to which all output is added. */
  log?: string;
  /** Leaves alone what it started in another process group, such as a database server. */
  keepsDaemons?: boolean;
  onStart?: (started: ProcessId) => void;
  onOutput?: (text: string, stream: "stdout" | "stderr") => void;
}

export interface ProgramExit {
  /** 128 and more for a program that a signal ended. */
  code: number;
  stopped?: "timeout" | "abort";
  /** The end of its output. */
  tail: string;
  ms: number;
}

export function runShell(command: string, options: ProgramOptions): Promise<ProgramExit> {
  return runProgram("/bin/sh", ["-c", command], options);
}

/** Runs a program to its end. Nothing that it started outlives it. */
export async function runProgram(file: string, args: readonly string[], options: ProgramOptions): Promise<ProgramExit> {
  const { cwd, env, input, timeoutSeconds, signal, log, onStart, onOutput } = options;
  const { spawn } = process.getBuiltinModule("node:child_process");
  if (log) mkdirSync(dirname(log), { recursive: true });
  const startedAt = Date.now();
  const child = spawn("/bin/sh", ["-c", START_WHEN_TOLD, "team", file, ...args], {
    cwd,
    env,
    detached: signal !== undefined,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const closed = new Promise((resolve) => child.once("close", resolve));
  const exited = new Promise<number>((resolve, reject) => {
    child.once("error", reject);
    child.once("exit", (code, name) =>
      resolve(code ?? 128 + process.getBuiltinModule("node:os").constants.signals[name ?? "SIGKILL"]),
    );
  });
  if (child.pid === undefined) await exited;
  const started = { pid: child.pid as number, startedAt };

  let tail = "";
  let logFailure: unknown;
  let stopped: ProgramExit["stopped"];
  let stopping: Promise<void> | undefined;
  const stop = (reason: ProgramExit["stopped"]): void => {
    stopped ??= reason;
    stopping ??= stopTree(started);
  };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      tail = (tail + text).slice(-TAIL_LENGTH);
      try {
        if (log) appendToLog(log, text);
        onOutput?.(text, stream);
      } catch (error) {
        logFailure ??= error;
        stop("abort");
      }
    });
  }
  const onAbort = (): void => stop("abort");
  const watch = stopwatch((elapsed) => {
    const isRunning = child.exitCode === null && child.signalCode === null;
    if (isRunning && timeoutSeconds && elapsed >= timeoutSeconds * 1000) stop("timeout");
  }, options.isPaused);
  signal?.addEventListener("abort", onAbort);
  if (signal?.aborted) onAbort();
  const go = (child.stdio[3] as Writable).on("error", () => {});
  try {
    onStart?.(started);
    go.write(`${env[MARKS] ?? ""}${options.keepsDaemons ? "" : `,${markOf(started).mark}`}\n`);
  } finally {
    go.end();
  }
  // A program may exit without reading its input.
  child.stdin.on("error", () => {});
  if (typeof input === "object") input.pipe(child.stdin);
  else child.stdin.end(input);

  const code = await exited;
  const ms = watch.elapsed();
  watch.stop();
  signal?.removeEventListener("abort", onAbort);
  await stopping;
  if (signal) sendSignal(-started.pid, "SIGKILL");
  if (!options.keepsDaemons) await stopMarked(markOf(started));
  const drain = setTimeout(() => [child.stdout, child.stderr].map((stream) => stream.destroy()), DRAIN_MS);
  await closed;
  clearTimeout(drain);
  if (logFailure) throw logFailure;
  return { code: stopped && code === 0 ? 143 : code, stopped, tail: tail.trim(), ms };
}
