// What an agent did, in the same form for every host. It stays on this machine, beside the attempt's log.

import { appendFileSync, closeSync, mkdirSync, openSync, readSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Usage } from "../generated/types.ts";
import type { Repository } from "../git/repository.ts";
import type { AttemptId } from "../protocol/paths.ts";
import { ifPresent, namesIn } from "../system/files.ts";
import { logPath } from "./command-output.ts";

/** A feed is a row of numbered files of JSON lines, so that old ones can go while readers keep their place. */
const PART_BYTES = 256 * 1024;
const KEPT_PARTS = 16;
/** A part's last line goes past its size, so each part has twice that many offsets. */
const OFFSETS_PER_PART = 2 * PART_BYTES;
const LONGEST_TEXT = 4000;

/**
 * `called` is any tool that does not run a command, edit or read. `told` is what a person said to the agent,
 * `output` what a shell command that serves as an agent printed, and `notice` a word from `team` itself.
 */
export type ActivityKind =
  "said" | "ran" | "edited" | "read" | "called" | "denied" | "told" | "output" | "notice" | "usage";

export interface ActivityEntry {
  /** In milliseconds since 1970. */
  at: number;
  kind: ActivityKind;
  /** As the agent gave it, so it must be escaped before it is shown. */
  text: string;
  /** Of a `usage` entry: the attempt's totals so far. */
  usage?: Usage;
}

export interface ActivityPage {
  entries: ActivityEntry[];
  /** Where the next read goes on. */
  offset: number;
  /** Further entries are there already. */
  more: boolean;
  /** Entries before these were dropped, to keep the feed within its size. */
  skipped: boolean;
}

const folderBeside = (log: string): string => `${log}.activity`;
const partPath = (folder: string, part: number): string => join(folder, `${part}.jsonl`);

function partsIn(folder: string): number[] {
  return namesIn(folder)
    .flatMap((name) => (/^\d+\.jsonl$/.test(name) ? Number.parseInt(name, 10) : []))
    .sort((one, other) => one - other);
}

export function activityFolder(repo: Repository, run: string, id: AttemptId): string {
  return folderBeside(logPath(repo, run, id));
}

/** Returns the function that adds to the feed of the agent with this log. */
export function activityWriter(log: string): (entry: Omit<ActivityEntry, "at">) => void {
  const folder = folderBeside(log);
  // An earlier writer may have died in the middle of a line, so each one starts a part of its own.
  let part = (partsIn(folder).at(-1) ?? -1) + 1;
  let size = 0;
  return ({ text, ...entry }) => {
    const clipped = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text;
    const line = `${JSON.stringify({ at: Date.now(), ...entry, text: clipped })}\n`;
    mkdirSync(folder, { recursive: true });
    appendFileSync(partPath(folder, part), line, { mode: 0o600 });
    size += Buffer.byteLength(line);
    if (size < PART_BYTES) return;
    [part, size] = [part + 1, 0];
    rmSync(partPath(folder, part - KEPT_PARTS - 1), { force: true });
  };
}

/** Reads an attempt's feed from the start, or from the `offset` of an earlier read. It can still be growing. */
export function readActivity(repo: Repository, run: string, id: AttemptId, offset = 0): ActivityPage {
  const folder = activityFolder(repo, run, id);
  const wanted = Math.floor(offset / OFFSETS_PER_PART);
  // Listed before the read, so a part that has a successor is known to be whole.
  const [part, next] = partsIn(folder).filter((each) => each >= wanted);
  if (part === undefined) return { entries: [], offset, more: false, skipped: false };
  const start = part === wanted ? offset % OFFSETS_PER_PART : 0;
  const bytes = ifPresent(() => readFrom(partPath(folder, part), start)) ?? Buffer.alloc(0);
  const end = bytes.lastIndexOf("\n") + 1;
  const lines = bytes.toString("utf8", 0, end).split("\n").slice(0, -1);
  return {
    entries: lines.flatMap(entryOf),
    offset: next === undefined ? part * OFFSETS_PER_PART + start + end : (part + 1) * OFFSETS_PER_PART,
    more: next !== undefined,
    skipped: part > wanted,
  };
}

/** An offset that no read has returned can point into a line. */
function entryOf(line: string): ActivityEntry[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}

function readFrom(path: string, start: number): Buffer {
  const bytes = Buffer.alloc(Math.max(0, statSync(path).size - start));
  const file = openSync(path, "r");
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}
