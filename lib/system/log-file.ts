import { appendFileSync, readFileSync, statSync } from "node:fs";
import { replaceFile } from "./files.ts";

const MEGABYTE = 1024 * 1024;
const LONGEST_LOG = 8 * MEGABYTE;
const KEPT_START = MEGABYTE;
const KEPT_END = 3 * MEGABYTE;
const GAP = Buffer.from("\n[... output left out ...]\n");

/** Adds to a log. One that grows too long keeps its start and its end, where the cause of a failure usually is. */
export function appendToLog(path: string, text: string): void {
  appendFileSync(path, text, { mode: 0o600 });
  if (statSync(path).size <= LONGEST_LOG) return;
  const whole = readFileSync(path);
  replaceFile(path, Buffer.concat([whole.subarray(0, KEPT_START), GAP, whole.subarray(-KEPT_END)]), 0o600);
}
