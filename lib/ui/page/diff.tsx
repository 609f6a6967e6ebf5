import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { say } from "../../messages/catalogue.ts";
import { oneLine } from "../../protocol/text.ts";
import { filesOfPatch, type PatchFile } from "../patch.ts";

/** Files start open until this many lines show, and a long file shows this many at a time. */
const LINES_AT_ONCE = 1500;
const FILES_OPEN = 10;

interface DiffProps {
  patch: string;
  /** The change since an approval that has lapsed. It comes first. */
  since?: string;
  /** Pinned files that the run left as they were. */
  unchanged?: string[];
  /** For its heading. */
  children?: ComponentChildren;
}

export function Diff({ patch, since = "", unchanged = [], children }: DiffProps): JSX.Element {
  const [files, list] = useMemo(() => {
    const files = filesOfPatch(patch);
    let shown = 0;
    const list = files.map((file, index) => {
      const startsOpen = shown < LINES_AT_ONCE;
      shown += file.lines.length;
      return <File key={`${index} ${file.path}`} file={file} startsOpen={startsOpen} />;
    });
    return [files, list];
  }, [patch]);
  const recent = useMemo(() => filesOfPatch(since), [since]);
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file[side], 0);
  return (
    <div class="diff">
      <div class="toolbar">
        <b>{say("diff.files", { count: files.length })}</b>
        <Counts added={total("added")} removed={total("removed")} />
        <span class="end">{children}</span>
      </div>
      <div class="files">
        {recent.length > 0 && (
          <>
            <p class="notice is-asks">{say("diff.sinceVerdict")}</p>
            {recent.map((file, index) => (
              <File key={`since ${index} ${file.path}`} file={file} startsOpen={index < FILES_OPEN} />
            ))}
            <p class="notice">{say("diff.wholeChange")}</p>
          </>
        )}
        {files.length > 0 ? list : <p class="blank">{say("ui.noChanges")}</p>}
        {unchanged.length > 0 && <p class="blank words">{oneLine(say("diff.unchanged", { paths: unchanged }))}</p>}
      </div>
    </div>
  );
}

function Counts({ added, removed }: Pick<PatchFile, "added" | "removed">): JSX.Element {
  return (
    <>
      {added > 0 && <span class="plus">+{added}</span>}
      {removed > 0 && <span class="minus">−{removed}</span>}
    </>
  );
}

function File({ file, startsOpen }: { file: PatchFile; startsOpen: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen);
  const [limit, setLimit] = useState(LINES_AT_ONCE);
  const { path, notes, lines } = file;
  return (
    <details class="file" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span class="path">{path}</span>
        {notes.map((note) => (
          <span key={note} class="tag">
            {note}
          </span>
        ))}
        <Counts {...file} />
      </summary>
      {isOpen &&
        lines.slice(0, limit).map(({ kind, text, before, after }, index) => (
          <div key={index} class={`line ${kind}`}>
            <i>{before}</i>
            <i>{after}</i>
            <code>{text}</code>
          </div>
        ))}
      {isOpen && lines.length > limit && (
        <button type="button" class="quiet" onClick={() => setLimit(limit * 2)}>
          {say("ui.showMore", { count: Math.min(limit, lines.length - limit) })}
        </button>
      )}
    </details>
  );
}
