// One file's patch as lines, for the page and the report.
import { printable } from "../protocol/text.ts";

/** How far a replaced line is looked for among those that replace it. */
const MOST_SKIPPED = 10;
const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/s;

export interface Line {
  kind: "added" | "removed" | "kept";
  text: string;
  before?: number;
  after?: number;
  /** Its number in the new file, or that of the next line there. */
  at: number;
  /** The unbroken run of lines that it is in. */
  hunk: Line[];
  /** The line that it replaces, or that replaces it. */
  twin?: Line;
  /** In the split view it stands in the row of its twin, whose side has more lines. */
  followsTwin?: boolean;
  /** On a hunk's first line: the function that git finds it in. */
  heading?: string;
  lacksNewline?: boolean;
}

export const SIGNS = { added: "+", removed: "-", kept: " " };

/** Nothing that a person approves may be invisible, so carriage returns and zero-width marks get a sign. */
function visible(line: string): string {
  return printable(line.replace(/\r$/, "␍")).replace(/[\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu, "\ufffd");
}

/** A file's name may also hold line breaks and tabs. */
export function visibleName(path: string): string {
  return visible(path).replace(/[\n\t]/g, "\ufffd");
}

export function linesOf(patch: string): Line[] {
  const lines: Line[] = [];
  let hunk: Line[] | undefined;
  let [before, after, heading] = [0, 0, ""];
  for (const row of patch.split("\n")) {
    const sign = row[0];
    const start = sign === "@" && HUNK.exec(row);
    if (start) {
      // An empty side is numbered by the line before it.
      before = Number(start[1]) + (start[2] === "0" ? 1 : 0);
      after = Number(start[3]) + (start[4] === "0" ? 1 : 0);
      heading = visible(start[5] ?? "");
      hunk = [];
    } else if (hunk && sign === "\\") (hunk.at(-1) as Line).lacksNewline = true;
    else if (hunk && (sign === " " || sign === "+" || sign === "-")) {
      const line: Line = {
        kind: sign === "+" ? "added" : sign === "-" ? "removed" : "kept",
        text: visible(row.slice(1)),
        at: after,
        before: sign === "+" ? undefined : before++,
        after: sign === "-" ? undefined : after++,
        hunk,
        heading: hunk.length === 0 ? heading : undefined,
      };
      hunk.push(line);
      lines.push(line);
    }
    // A file that became a link has two patches, and the second one's header is no part of a hunk.
    else hunk = undefined;
  }
  pairTwins(lines);
  return lines;
}

/** Pairs the lines of each stretch that was replaced. */
function pairTwins(lines: Line[]): void {
  let [removed, added]: [Line[], Line[]] = [[], []];
  for (const [index, line] of lines.entries()) {
    if (line.kind !== "kept") (line.kind === "added" ? added : removed).push(line);
    const next = lines[index + 1];
    if (line.kind === "kept" || (next?.hunk === line.hunk && next.kind !== "kept")) continue;
    if (removed.length > added.length) pairInOrder(added, removed);
    else pairInOrder(removed, added);
    [removed, added] = [[], []];
  }
}

/** Gives each of the few lines the one most like it among the many, and leaves enough for those after it. */
function pairInOrder(few: Line[], many: Line[]): void {
  let next = 0;
  for (const [index, line] of few.entries()) {
    const last = Math.min(next + MOST_SKIPPED, many.length - few.length + index);
    let best = next;
    for (let at = next + 1; at <= last; at++)
      if (likeness(line, many[at] as Line) > likeness(line, many[best] as Line)) best = at;
    line.twin = many[best] as Line;
    line.twin.twin = line;
    line.followsTwin = true;
    next = best + 1;
  }
}

/** How many characters two lines share at their start and end. */
function likeness({ text: one }: Line, { text: other }: Line): number {
  const most = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && one[start] === other[start]) start++;
  while (start + end < most && one.at(-1 - end) === other.at(-1 - end)) end++;
  return start + end;
}
