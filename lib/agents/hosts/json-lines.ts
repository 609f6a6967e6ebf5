import { readIfPresent } from "../../system/files.ts";
import { type ProgramExit, runProgram } from "../../system/program.ts";
import type { Job } from "./host.ts";

/** Undefined for text that is not JSON: hosts mix in warnings, and agents answer in prose. */
export function parseJson<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The records of a transcript that have this key. */
export function recordsWith<Value>(key: string, path: string | undefined): Value[] {
  const lines = (path && readIfPresent(path))?.split("\n") ?? [];
  return lines.flatMap((line) => (line.includes(`"${key}":`) && parseJson<Value>(line)) || []);
}

/**
 * Runs a host that prints one JSON event a line. `onEvent` may return what the agent is doing, for a person to see.
 * The exit's `tail` has only what the host printed beside its events.
 */
export async function runEvents<Event>(
  file: string,
  args: string[],
  { prompt, program }: Pick<Job, "prompt" | "program">,
  onEvent: (event: Event) => string | undefined,
): Promise<ProgramExit> {
  let partial = "";
  let other = "";
  const noteOther = (text: string): void => {
    other = (other + text).slice(-2000);
  };
  const take = (line: string): void => {
    const event = parseJson<Event>(line);
    if (!event && line) noteOther(`${line}\n`);
    const doing = event && onEvent(event);
    if (doing) program.onOutput?.(doing, "stdout");
  };
  const takeLines = (text: string): void => {
    const lines = text.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines) take(line);
  };
  const exit = await runProgram(file, args, {
    ...program,
    input: prompt,
    onOutput(text, stream) {
      (stream === "stdout" ? takeLines : noteOther)(text);
    },
  });
  take(partial);
  return { ...exit, tail: other.trim() };
}
