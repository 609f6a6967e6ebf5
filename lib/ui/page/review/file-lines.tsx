import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Line, linesOf } from "../../patch.ts";
import type { ShownFile } from "../../reads.ts";
import { read, useSending } from "../api.ts";
import { Problem } from "../parts.tsx";
import { say } from "../say.ts";
import { Chunk } from "./chunk.tsx";
import { languageOf } from "./colours.ts";
import { endOf, isIn, partsOf, type Range, rangesOf } from "./rows.ts";

const STEP = 20;
const WHOLE_FILE = 10_000_000;

interface FileLinesProps {
  file: ShownFile;
  from: string;
  to: string;
  patch: string;
  isSplit: boolean;
  /** The notes, by `placeOf`. Their lines are shown even if they are far from any change. */
  notes: Map<number, ComponentChildren[]>;
  onComment?(line: Line): void;
}

/** A line's number in the new file, or minus its number in the old one. */
export const placeOf = (side: "old" | "new", line: number): number => (side === "old" ? -line : line);

export function FileLines({ file, from, to, patch, isSplit, notes, onComment }: FileLinesProps): JSX.Element {
  const changed = useMemo(() => linesOf(patch), [patch]);
  const [whole, setWhole] = useState<Line[]>();
  const [opened, setOpened] = useState<Range[]>([]);
  const { failure, send } = useSending();
  const hunks = useMemo(() => rangesOf(changed), [changed]);
  const distant = [...notes.keys()].filter((place) => place > 0 && !isIn(hunks, place));
  const needsWhole = opened.length > 0 || distant.length > 0;
  useEffect(() => {
    const names = { from, to, path: file.path, oldPath: file.oldPath, context: WHOLE_FILE };
    if (needsWhole && !whole) send(async () => setWhole(linesOf((await read("patch", names)).patch)));
  }, [needsWhole, opened]);
  // One side of a new or deleted file would be empty.
  const hasSides = isSplit && file.before !== undefined && file.after !== undefined;
  const end = whole ? (whole.findLast(({ after }) => after)?.after ?? 0) : endOf(changed);
  const parts = useMemo(() => {
    const shown = [...hunks, ...opened, ...distant.map((place): Range => [place - 2, place + 2])];
    return partsOf(whole?.filter(({ kind, at }) => kind !== "kept" || isIn(shown, at)) ?? changed, end, hasSides);
  }, [changed, whole, opened, hasSides, distant.join()]);
  const language = languageOf(file.path);
  const notesAt = ({ after, before = 0 }: Line): ComponentChildren => notes.get(after ?? placeOf("old", before));
  return (
    <>
      <Problem failure={failure} />
      {/* An issue may name a line that the file does not have. */}
      {distant.map((place) => (place > end || failure) && notes.get(place))}
      {parts.map((part) =>
        "rows" in part ? (
          <Chunk key={part.key} rows={part.rows} language={language} notesAt={notesAt} onComment={onComment} />
        ) : (
          <Gap
            key={part.key}
            gap={part.gap}
            heading={part.heading}
            end={end}
            open={(range) => setOpened([...opened, range])}
          />
        ),
      )}
    </>
  );
}

function Gap(props: { gap: Range; heading?: string; end: number; open(range: Range): void }): JSX.Element {
  const [from, to] = props.gap;
  const count = to - from + 1;
  const button = (label: string, range: Range): JSX.Element => (
    <button type="button" class="quiet" onClick={() => props.open(range)}>
      {label}
    </button>
  );
  return (
    <div class="gap">
      {count > STEP && from > 1 && button(say("diff.below", { count: STEP }), [from, from + STEP - 1])}
      {count > STEP && to < props.end && button(say("diff.above", { count: STEP }), [to - STEP + 1, to])}
      {button(Number.isFinite(count) ? say("diff.between", { count }) : say("diff.rest"), [from, to])}
      <code class="clip">{props.heading}</code>
    </div>
  );
}
