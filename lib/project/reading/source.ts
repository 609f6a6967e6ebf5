import { readFileSync, statSync } from "node:fs";
import { type Problem, problem, TeamError } from "../../messages/errors.ts";

const MEBIBYTE = 1024 * 1024;
export const SIZE_LIMITS = { plan: 16 * MEBIBYTE, other: MEBIBYTE };
export const MOST_NESTING = 64;

/** A file that a person or an agent wrote. */
export interface Source {
  /** As it is named in messages. */
  file: string;
  text: string;
}

export function invalidFile(file: string, problems: Problem[]): TeamError {
  return new TeamError("INVALID_FILE", { file }, { problems: problems.map((each) => ({ file, ...each })) });
}

/** What was taken from a pipe only to see what it is. */
const unread = new Map<string, string>();

/** A pipe can be read only once. After this, the next `readSource` of it gets the same text. */
export function putBack(path: string, { text }: Source): void {
  unread.set(path, text);
}

export function readSource(path: string, file = path, limit = SIZE_LIMITS.other): Source {
  const text = unread.get(path);
  if (text !== undefined && unread.delete(path)) return { file, text };
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found || found.isDirectory()) throw new TeamError("FILE_MISSING", { file });
  requireWithin(file, found.size, limit);
  return decodeSource(file, readFileSync(path), limit);
}

function requireWithin(file: string, size: number, limit: number): void {
  if (size > limit) throw invalidFile(file, [problem("TOO_LARGE", { limit: limit / MEBIBYTE })]);
}

export function decodeSource(file: string, bytes: Uint8Array, limit = SIZE_LIMITS.other): Source {
  requireWithin(file, bytes.length, limit);
  try {
    return { file, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw invalidFile(file, [problem("NOT_UTF8")]);
  }
}
