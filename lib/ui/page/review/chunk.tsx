import { type ComponentChildren, Fragment, type JSX, type RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Line, SIGNS } from "../../patch.ts";
import { say } from "../say.ts";
import { piecesOf } from "./colours.ts";
import type { Row } from "./rows.ts";

export const ROW_PIXELS = 20;
const AHEAD = "600px 0px";

const observers = new WeakMap<Element, IntersectionObserver>();
const watchers = new WeakMap<Element, (entry: IntersectionObserverEntry) => void>();

/** Tells when an element comes near the view of its list of files, and when it leaves. */
function watchNearness(element: Element, watcher: (entry: IntersectionObserverEntry) => void): () => void {
  const root = element.closest(".files") as Element;
  const observer =
    observers.get(root) ??
    new IntersectionObserver(
      (entries) => {
        for (const entry of entries) watchers.get(entry.target)?.(entry);
      },
      { root, rootMargin: AHEAD },
    );
  observers.set(root, observer);
  watchers.set(element, watcher);
  observer.observe(element);
  return () => observer.unobserve(element);
}

/** True from when the element first comes near the view. */
export function useWasNear(element: RefObject<Element | null>): boolean {
  const [wasNear, setNear] = useState(false);
  useLayoutEffect(() => {
    if (!wasNear) return watchNearness(element.current as Element, ({ isIntersecting }) => setNear(isIntersecting));
  }, [wasNear]);
  return wasNear;
}

interface ChunkProps {
  rows: Row[];
  language?: string;
  /** What stands under a line. */
  notesAt(line: Line): ComponentChildren;
  onComment?(line: Line): void;
}

/**
 * Only rows near the view are drawn in full, and those with notes. The others are plain text of the same height,
 * which costs little and lets the browser's own search find every line.
 */
export function Chunk({ rows, language, notesAt, onComment }: ChunkProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const height = useRef(rows.length * ROW_PIXELS);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(
    () =>
      watchNearness(element.current as Element, ({ isIntersecting, boundingClientRect }) => {
        height.current = boundingClientRect.height || height.current;
        setNear(isIntersecting);
      }),
    [],
  );
  const text = useMemo(
    () =>
      rows
        .map((row) =>
          linesIn(row)
            .map((line) => line.text)
            .join("  "),
        )
        .join("\n"),
    [rows],
  );
  const isDrawn = isNear || rows.some((row) => row.some((line) => line && notesAt(line)));
  return (
    <div ref={element} class={isDrawn ? "chunk" : "chunk far"} style={isDrawn ? "" : `height:${height.current}px`}>
      {isDrawn
        ? rows.map((row, index) => (
            <Fragment key={index}>
              <div class={row.length > 1 ? "pair" : undefined}>
                {row.map((line, side) => (
                  <Code key={side} line={line} side={row.length > 1 ? side : undefined} {...{ language, onComment }} />
                ))}
              </div>
              {linesIn(row).map(notesAt)}
            </Fragment>
          ))
        : text}
    </div>
  );
}

const linesIn = (row: Row): Line[] =>
  row.filter((line, index): line is Line => line !== undefined && line !== row[index - 1]);

type CodeProps = Pick<ChunkProps, "language" | "onComment"> & { line?: Line; side?: number };

function Code({ line, side, language, onComment }: CodeProps): JSX.Element {
  const pieces = useMemo(
    () =>
      line &&
      piecesOf(line, language).map(({ text, syntax, isChanged }, index) => {
        const Tag = isChanged ? "mark" : "span";
        return syntax || isChanged ? (
          <Tag key={index} class={syntax}>
            {text}
          </Tag>
        ) : (
          text
        );
      }),
    [line],
  );
  if (!line) return <div class="line absent" />;
  const { kind, before, after, lacksNewline } = line;
  return (
    <div class={`line ${kind}`}>
      {side !== 1 && <i>{before}</i>}
      {side !== 0 && <i>{after}</i>}
      {onComment && (
        <button
          type="button"
          tabIndex={-1}
          aria-label={after ? say("comment.onLine", { line: after }) : say("comment.onRemoved", { line: before ?? 0 })}
          onClick={() => onComment(line)}
        />
      )}
      <code>
        <b>{SIGNS[kind]}</b>
        {pieces}
        {lacksNewline && <small>{say("diff.noNewline")}</small>}
      </code>
    </div>
  );
}
