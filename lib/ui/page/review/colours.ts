// Syntax colours and changed words. Both come as pieces of text, never as markup.
import { diffWordsWithSpace } from "diff";
import type { RootContent } from "hast";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import { common, createLowlight } from "lowlight";
import type { Line } from "../../patch.ts";

/** Past these, colours would make scrolling stutter. */
const MOST_HUNK_LENGTH = 120_000;
const MOST_LINE_LENGTH = 1000;
/** Of two lines that share less than this, marked words would only be noise. */
const LEAST_SHARED = 0.4;

const lowlight = createLowlight({ ...common, dockerfile });

export interface Piece {
  text: string;
  /** The highlighter's class. */
  syntax?: string;
  isChanged?: boolean;
}

const coloured = new WeakMap<Line, Piece[]>();

/** The highlighter knows its languages by their files' endings, and by names such as Makefile. */
export function languageOf(path: string): string | undefined {
  const ending = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  return lowlight.registered(ending) ? ending : undefined;
}

export function piecesOf(line: Line, language?: string): Piece[] {
  if (!coloured.has(line)) colour(line, language);
  return withChanges(coloured.get(line) as Piece[], changedRanges(line));
}

/** A line's whole side of its hunk at once, since comments and strings span lines. */
function colour({ hunk, kind }: Line, language?: string): void {
  const isOld = kind === "removed";
  const side = hunk.filter((line) => line.kind !== (isOld ? "added" : "removed"));
  const text = side.map((line) => (line.text.length > MOST_LINE_LENGTH ? "" : line.text)).join("\n");
  const rows: Piece[][] = [[]];
  const walk = (nodes: RootContent[], syntax?: string): void => {
    for (const node of nodes) {
      if (node.type === "element") walk(node.children, (node.properties.className as string[])[0]);
      if (node.type !== "text") continue;
      for (const [index, piece] of node.value.split("\n").entries()) {
        if (index > 0) rows.push([]);
        if (piece) rows.at(-1)?.push({ text: piece, syntax });
      }
    }
  };
  if (language && text.length <= MOST_HUNK_LENGTH) walk(lowlight.highlight(language, text).children);
  for (const [index, line] of side.entries()) {
    const pieces = rows[index] ?? [];
    // What is shown is the line itself, whatever the highlighter made of it.
    const isWhole = pieces.map((piece) => piece.text).join("") === line.text;
    if (!isOld || line.kind === "removed") coloured.set(line, isWhole ? pieces : [{ text: line.text }]);
  }
}

function changedRanges({ kind, text, twin }: Line): [from: number, to: number][] {
  const longer = Math.max(text.length, twin?.text.length ?? 0);
  if (!twin || longer > MOST_LINE_LENGTH) return [];
  const isNew = kind === "added";
  const ranges: [number, number][] = [];
  let [at, shared] = [0, 0];
  for (const { value, added, removed } of diffWordsWithSpace(isNew ? twin.text : text, isNew ? text : twin.text)) {
    if (isNew ? removed : added) continue;
    if (added || removed) ranges.push([at, at + value.length]);
    else shared += value.length;
    at += value.length;
  }
  return shared >= longer * LEAST_SHARED ? ranges : [];
}

function withChanges(pieces: Piece[], ranges: [number, number][]): Piece[] {
  const edges = ranges.flat();
  let end = 0;
  return pieces.flatMap(({ text, syntax }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...edges.filter((edge) => start < edge && edge < end), end];
    return cuts.slice(0, -1).map((cut, index) => ({
      text: text.slice(cut - start, (cuts[index + 1] as number) - start),
      syntax,
      isChanged: ranges.some(([from, to]) => from <= cut && cut < to),
    }));
  });
}
