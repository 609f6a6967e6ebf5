import type { JSX } from "preact";
import { memo } from "preact/compat";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { visibleName } from "../../patch.ts";
import type { ShownFile } from "../../reads.ts";
import { say } from "../say.ts";
import type { Viewed } from "./viewed.ts";

const SIGNS = { added: "A", deleted: "D", modified: "M", renamed: "R" };

interface Entry {
  key: string;
  name: string;
  depth: number;
  /** Absent for a folder. */
  file?: ShownFile;
}

/** Lock files and generated files come last, here and in the diff. */
export const isRoutine = ({ kind }: ShownFile): boolean => kind === "lock" || kind === "generated";

/** The order of the tree: in each folder its folders, then its files. */
export function inTreeOrder(files: ShownFile[]): ShownFile[] {
  const rank = (file: ShownFile): string => `${Number(isRoutine(file))}${file.path.replace(/([^/]*)\//g, "\0$1\0")}`;
  const ranked = files.map((file) => ({ file, rank: rank(file) }));
  return ranked.sort((one, other) => (one.rank < other.rank ? -1 : 1)).map(({ file }) => file);
}

/** A folder that holds only one folder shares its row. */
function entriesOf(files: ShownFile[], closed: Set<string>, base = "", depth = 0): Entry[] {
  const groups = new Map<string, ShownFile[]>();
  for (const file of files) {
    const name = /^[^/]*\/?/.exec(file.path.slice(base.length))?.[0] as string;
    groups.get(name)?.push(file) ?? groups.set(name, [file]);
  }
  return [...groups].flatMap(([name, members]): Entry[] => {
    if (!name.endsWith("/")) return [{ key: base + name, name, depth, file: members[0] }];
    let key = (members[0] as ShownFile).path.replace(/[^/]*$/, "");
    while (members.some(({ path }) => !path.startsWith(key))) key = key.replace(/[^/]*\/$/, "");
    const inside = closed.has(key) ? [] : entriesOf(members, closed, key, depth + 1);
    return [{ key, name: key.slice(base.length, -1), depth }, ...inside];
  });
}

interface TreeProps {
  files: ShownFile[];
  current?: string;
  viewedOf(file: ShownFile): Viewed;
  notesIn(path: string): number;
  onChoose(path: string): void;
}

/** One tab stop. The arrow keys move within it. */
export function Tree({ files, current, viewedOf, notesIn, onChoose }: TreeProps): JSX.Element {
  const tree = useRef<HTMLElement>(null);
  const [closed, setClosed] = useState(new Set<string>());
  const groups = useMemo(
    () => [files.filter((file) => !isRoutine(file)), files.filter(isRoutine)].map((each) => entriesOf(each, closed)),
    [files, closed],
  );
  useEffect(() => tree.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }), [current]);
  const entries = groups.flat();
  const tabStop = entries.find(({ key }) => key === current) ?? entries[0];
  const onClick = ({ target }: Event): void => {
    const key = (target as HTMLElement).closest("button")?.value;
    if (key && !key.endsWith("/")) onChoose(key);
    else if (key) setClosed(new Set(closed.has(key) ? [...closed].filter((each) => each !== key) : [...closed, key]));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...(tree.current as HTMLElement).querySelectorAll("button")];
    buttons[buttons.indexOf(event.target as HTMLButtonElement) + step]?.focus();
  };
  return (
    <nav class="tree" ref={tree} aria-label={say("heading.files")} onClick={onClick} onKeyDown={onKeyDown}>
      {groups.map((group, index) => (
        <div key={index}>
          {index > 0 && group.length > 0 && <h3 class="meta">{say("review.routine")}</h3>}
          {group.map((entry) => (
            <Row
              key={entry.key}
              entry={entry}
              isClosed={closed.has(entry.key)}
              isCurrent={entry.key === current}
              isTabStop={entry === tabStop}
              isViewed={entry.file !== undefined && viewedOf(entry.file) === "yes"}
              notes={notesIn(entry.key)}
            />
          ))}
        </div>
      ))}
    </nav>
  );
}

type RowProps = { entry: Entry; notes: number } & Record<"isClosed" | "isCurrent" | "isTabStop" | "isViewed", boolean>;

const Row = memo(({ entry: { key, name, depth, file }, notes, isClosed, isCurrent, isTabStop, isViewed }: RowProps) => (
  <button
    type="button"
    class={file ? `${file.status}${isViewed ? " viewed" : ""}` : "fold"}
    style={`--depth:${depth}`}
    value={key}
    title={visibleName(key)}
    tabIndex={isTabStop ? 0 : -1}
    aria-expanded={file ? undefined : !isClosed}
    aria-current={isCurrent ? "true" : undefined}
  >
    {file && <b>{isViewed ? "✓" : SIGNS[file.status]}</b>}
    <span class="clip">{visibleName(name)}</span>
    {notes > 0 && (
      <span class="tag is-asks end" title={say("review.notes", { count: notes })}>
        {notes}
      </span>
    )}
  </button>
));
