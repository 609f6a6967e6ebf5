// A file's lines as rows to draw.
import type { Line } from "../../patch.ts";

/** The lines that git puts around a change. With fewer after the last, the file ends there. */
const CONTEXT = 3;
const ROWS_IN_CHUNK = 25;

/** Numbers in the new file, both included. */
export type Range = [from: number, to: number];

/** In the split view, the old line and the new one. Otherwise one line. */
export type Row = (Line | undefined)[];
export type Part = { key: string; rows: Row[] } | { key: string; gap: Range; heading?: string };

export function rangesOf(lines: Line[]): Range[] {
  return [...new Set(lines.map(({ hunk }) => hunk))].map((hunk) => [
    (hunk[0] as Line).at,
    hunk.findLast(({ after }) => after)?.after ?? 0,
  ]);
}

export const isIn = (ranges: Range[], number: number): boolean =>
  ranges.some(([from, to]) => from <= number && number <= to);

/** The last line of the new file, or Infinity if a patch does not tell. */
export function endOf(lines: Line[]): number {
  const tail = lines.length - 1 - lines.findLastIndex(({ kind }) => kind !== "kept");
  return tail === CONTEXT ? Number.POSITIVE_INFINITY : (lines.findLast(({ after }) => after)?.after ?? 0);
}

/** Chunks of rows, small enough to draw within a frame, with a gap wherever lines are left out. */
export function partsOf(lines: Line[], end: number, isSplit: boolean): Part[] {
  const parts: Part[] = [];
  let rows: Row[] | undefined;
  let next = 1;
  for (const line of lines) {
    if (line.at > next) {
      parts.push({ key: `gap ${next}`, gap: [next, line.at - 1], heading: line.heading });
      rows = undefined;
    }
    next = line.after ? line.after + 1 : line.at;
    if (isSplit && line.followsTwin) continue;
    if (!rows || rows.length === ROWS_IN_CHUNK) {
      rows = [];
      parts.push({ key: `${line.before} ${line.after}`, rows });
    }
    if (!isSplit) rows.push([line]);
    else if (line.kind === "removed") rows.push([line, line.twin]);
    else rows.push([line.kind === "kept" ? line : line.twin, line]);
  }
  if (next <= end) parts.push({ key: `gap ${next}`, gap: [next, end] });
  return parts;
}
