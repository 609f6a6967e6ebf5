import type { ComponentChildren, JSX } from "preact";
import { memo } from "preact/compat";
import { useRef, useState } from "preact/hooks";
import { sizeInBrief } from "../../../commands/show/file-words.ts";
import type { Line } from "../../patch.ts";
import { visibleName } from "../../patch.ts";
import type { ShownFile } from "../../reads.ts";
import { useRead } from "../api.ts";
import { Loaded } from "../parts.tsx";
import { say } from "../say.ts";
import { ROW_PIXELS, useWasNear } from "./chunk.tsx";
import { type Comment, commentAt, isAtLine } from "./comments.ts";
import { FileLines, placeOf } from "./file-lines.tsx";
import { CommentNote, IssueNote, type ReviewIssue } from "./notes.tsx";
import { isImage, Preview } from "./preview.tsx";
import { markViewed, type Viewed } from "./viewed.ts";

export interface FileProps {
  file: ShownFile;
  from: string;
  to: string;
  isSplit?: boolean;
  /** With a run, the file can be commented on and marked as viewed. */
  run?: string;
  viewed?: Viewed;
  issues?: ReviewIssue[];
  comments?: Comment[];
}

export function Counts({ added, removed }: Pick<ShownFile, "added" | "removed">): JSX.Element {
  return (
    <>
      {added > 0 && <span class="plus">+{added}</span>}
      {removed > 0 && <span class="minus">−{removed}</span>}
    </>
  );
}

/** What its lines do not tell. */
function tagsOf({ status, kind, before, after }: ShownFile): string[] {
  const sizes = [before, after].flatMap((side) => (side ? sizeInBrief(side.size) : []));
  return [
    status !== "modified" && say(`stat.${status}`),
    kind !== "source" && say(`stat.${kind}`),
    (kind === "binary" || kind === "large") && sizes.join(" → "),
    after?.mode === "120000" && say("diff.link"),
    before?.mode === "120000" && after && after.mode !== "120000" && say("diff.notLink"),
    (after ?? before)?.mode === "160000" && say("diff.submodule"),
    after?.mode === "100755" && before?.mode !== "100755" && say("diff.executable"),
    before?.mode === "100755" && after?.mode === "100644" && say("diff.notExecutable"),
  ].filter((tag) => typeof tag === "string");
}

function FileOfChange({
  file,
  from,
  to,
  isSplit = false,
  run,
  viewed,
  issues = [],
  comments = [],
}: FileProps): JSX.Element {
  const { path, oldPath, patch, added, removed } = file;
  const [chosen, setChosen] = useState<{ isOpen: boolean; viewed?: Viewed }>();
  const [editing, setEditing] = useState<string>();
  const element = useRef<HTMLElement>(null);
  // Until then its patch is not even parsed, so hundreds of files open at once.
  const isDrawn = useWasNear(element) || issues.length + comments.length > 0;
  const hasLines = added + removed > 0 && file.kind !== "large";
  const isFolded = hasLines && patch === undefined && issues.length + comments.length === 0;
  const isOpen = chosen && chosen.viewed === viewed ? chosen.isOpen : viewed !== "yes" && !isFolded;
  const setOpen = (isOpen: boolean): void => setChosen({ isOpen, viewed });
  const onComment = (line?: Line): void => {
    setOpen(true);
    setEditing(commentAt(run as string, file, line));
  };

  const notes = new Map<number, ComponentChildren[]>();
  const onTop: ComponentChildren[] = [];
  const put = (place: number | undefined, note: JSX.Element): unknown =>
    place && hasLines ? notes.set(place, [...(notes.get(place) ?? []), note]) : onTop.push(note);
  for (const issue of issues) put(issue.line, <IssueNote key={`${issue.review} ${issue.id}`} issue={issue} />);
  for (const comment of comments) {
    const { id, side, line = 0, message } = comment;
    const isPlaced = isAtLine(comment, file);
    const props = { comment, setEditing, isAdrift: line > 0 && !isPlaced, isEditing: id === editing || !message };
    put(isPlaced ? placeOf(side, line) : undefined, <CommentNote key={id} run={run as string} {...props} />);
  }
  const lines = (patch: string): JSX.Element => (
    <FileLines {...{ file, from, to, patch, isSplit, notes }} onComment={run ? onComment : undefined} />
  );

  const guess = isOpen && hasLines ? (added + removed) * ROW_PIXELS : 0;

  return (
    <section class="file" ref={element} tabIndex={-1} data-path={path} style={`--guess:${guess}px`}>
      <header>
        <button type="button" class="fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <span class="path">{[oldPath ?? [], path].flat().map(visibleName).join(" → ")}</span>
          {tagsOf(file).map((tag) => (
            <span key={tag} class="tag">
              {tag}
            </span>
          ))}
          <Counts {...file} />
        </button>
        {viewed === "earlier" && <span class="tag is-asks">{say("review.changedSinceViewed")}</span>}
        {run && (
          <>
            <button type="button" class="quiet" aria-label={say("comment.onFile")} onClick={() => onComment()}>
              {say("answer.comment")}
            </button>
            <label class="meta">
              <input
                type="checkbox"
                checked={viewed === "yes"}
                onChange={({ currentTarget }) => {
                  // A long file that folds would leave the reader somewhere in the files after it.
                  const section = currentTarget.closest(".file") as Element;
                  if (
                    section.getBoundingClientRect().top <
                    (section.firstChild as Element).getBoundingClientRect().top - 2
                  )
                    section.scrollIntoView();
                  markViewed(run, file, viewed !== "yes");
                }}
              />
              {say("review.viewed")}
            </label>
          </>
        )}
      </header>
      {isOpen && onTop}
      {isOpen && !isDrawn && <div class="far">{patch}</div>}
      {isOpen && isDrawn && isImage(file) && <Preview file={file} from={from} to={to} />}
      {isOpen &&
        isDrawn &&
        hasLines &&
        (patch === undefined ? <Fetched {...{ file, from, to }}>{lines}</Fetched> : lines(patch))}
    </section>
  );
}

function Fetched({ file, from, to, children }: FileProps & { children(patch: string): JSX.Element }): JSX.Element {
  const reading = useRead("patch", { from, to, path: file.path, oldPath: file.oldPath });
  return <Loaded reading={reading}>{({ patch }) => children(patch)}</Loaded>;
}

const isSame = (one: unknown, other: unknown): boolean =>
  one === other ||
  (Array.isArray(one) &&
    Array.isArray(other) &&
    one.length === other.length &&
    one.every((each, index) => each === other[index]));

/** Among hundreds of files, a key that is typed draws only the file that it is in. */
export const File = memo(FileOfChange, (before, after) =>
  Object.entries(after).every(([key, value]) => isSame(before[key as keyof FileProps], value)),
);

/** A file starts afresh when its contents change. */
export const keyOf = ({ path, before, after }: ShownFile): string => `${path} ${before?.oid} ${after?.oid}`;
