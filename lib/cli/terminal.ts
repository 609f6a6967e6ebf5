import { fstatSync, writeSync } from "node:fs";
import type { Interface } from "node:readline";
import { styleText } from "node:util";
import { hasCode } from "../messages/errors.ts";
import { printable } from "../protocol/text.ts";

export const STDOUT = 1;
export const STDERR = 2;
type Channel = typeof STDOUT | typeof STDERR;

/** The question that is being typed, if any. */
let prompting: Interface | undefined;

const backedUp = new Set<Channel>();

/** Straight to the descriptor: setting up `process.stdout` costs a fifth of a Node start. */
export function write(channel: Channel, text: string): void {
  let rest = Buffer.from(text);
  try {
    while (rest.length > 0 && !backedUp.has(channel)) rest = rest.subarray(writeSync(channel, rest));
  } catch (error) {
    // The reader has seen enough, as `head` does, or the terminal was closed. Work must still be saved.
    if (hasCode(error, "EPIPE", "EIO", "ENXIO")) return;
    if (!hasCode(error, "EAGAIN")) throw error;
    backedUp.add(channel);
    streamOf(channel).on("error", () => {});
  }
  if (rest.length > 0) streamOf(channel).write(rest);
}

function streamOf(channel: Channel): NodeJS.WriteStream {
  return channel === STDOUT ? process.stdout : process.stderr;
}

/** Prints text that may come from an agent. */
export function print(channel: Channel, text: string, paint?: (line: string) => string): void {
  const safe = printable(text).replace(/\n$/, "");
  const hasColour = paint && isTerminal(channel) && streamOf(channel).hasColors();
  if (!text) return;
  // News from other agents goes above a question, and what has been typed stays.
  const reader = channel === STDERR && prompting?.terminal ? prompting : undefined;
  if (reader) write(channel, "\r\x1b[K");
  write(channel, `${hasColour ? safe.split("\n").map(paint).join("\n") : safe}\n`);
  reader?.prompt(true);
}

export function isTerminal(descriptor: 0 | Channel): boolean {
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
}

export function paintDiff(line: string): string {
  if (/^(diff|index|---|\+\+\+) /.test(line)) return styleText("bold", line);
  const colour = ({ "+": "green", "-": "red", "@": "cyan" } as const)[line[0] ?? ""];
  return colour ? styleText(colour, line) : line;
}

/** Asks on the terminal. Closing the input answers with nothing, and so does `signal`. */
export async function ask(question: string, signal?: AbortSignal): Promise<string> {
  const { createInterface } = await import("node:readline");
  const reader = createInterface({ input: process.stdin, output: process.stderr, signal });
  prompting = reader;
  // The reader takes Ctrl-C for itself, and the command must still be stopped by it.
  reader.once("SIGINT", () => {
    reader.close();
    process.kill(process.pid, "SIGINT");
  });
  const answer = await new Promise<string>((resolve) =>
    reader.once("close", () => resolve("")).question(`${question} `, resolve),
  );
  prompting = undefined;
  reader.close();
  return answer.trim();
}
