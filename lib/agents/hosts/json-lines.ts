import { PassThrough } from "node:stream";
import { readIfPresent } from "../../system/files.ts";
import { type ProgramExit, type ProgramOptions, runProgram } from "../../system/program.ts";

const ASKING_SECONDS = 30;

/** Undefined for text that is not JSON: hosts mix in warnings, and agents answer in prose. */
export function parseJson<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The standard input of a host that reads one JSON message a line. */
export class Messages extends PassThrough {
  /** False once the input has been ended. */
  send(message: object): boolean {
    if (!this.writableEnded) this.write(`${JSON.stringify(message)}\n`);
    return !this.writableEnded;
  }
}

/** The records of a transcript that have this key. */
export function recordsWith<Value>(key: string, path: string | undefined): Value[] {
  const lines = (path && readIfPresent(path))?.split("\n") ?? [];
  return lines.flatMap((line) => (line.includes(`"${key}":`) && parseJson<Value>(line)) || []);
}

/**
 * Runs a host that prints one JSON event a line.
 * The exit's `tail` has only what the host printed beside its events.
 */
export async function runEvents<Event>(
  file: string,
  args: string[],
  program: ProgramOptions,
  onEvent: (event: Event) => void,
  onOtherLine?: (line: string) => void,
): Promise<ProgramExit> {
  const partial = { stdout: "", stderr: "" };
  let other = "";
  const take = (line: string, stream: keyof typeof partial): void => {
    const event = stream === "stdout" ? parseJson<Event>(line) : undefined;
    if (!event && line) {
      other = `${other}${line}\n`.slice(-2000);
      onOtherLine?.(line);
    }
    if (event) onEvent(event);
  };
  const exit = await runProgram(file, args, {
    ...program,
    onOutput(text, stream) {
      const lines = text.split("\n");
      lines[0] = partial[stream] + lines[0];
      partial[stream] = lines.pop() ?? "";
      for (const line of lines) take(line, stream);
    },
  });
  take(partial.stdout, "stdout");
  take(partial.stderr, "stderr");
  return { ...exit, tail: other.trim() };
}

/** Runs a program that prints one JSON value. Its output goes into no log, since it may hold secrets. */
export async function askProgram<Value>(
  file: string,
  args: string[],
  options: ProgramOptions,
): Promise<{ value?: Value; exit: ProgramExit }> {
  let printed = "";
  let complaint = "";
  const exit = await runProgram(file, args, {
    timeoutSeconds: ASKING_SECONDS,
    ...options,
    log: undefined,
    onOutput(text, stream) {
      if (stream === "stdout") printed += text;
      else complaint += text;
    },
  });
  return { value: parseJson(printed), exit: { ...exit, tail: complaint.trim() } };
}
