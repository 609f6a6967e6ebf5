// One reading of a change: its tree, its files, and what is said of it.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { folded, oneLine } from "../../../protocol/text.ts";
import type { Reply } from "../api.ts";
import { dateAndTime, Part, Words } from "../parts.tsx";
import { say } from "../say.ts";
import { useUnsent } from "../unsent.ts";
import { FollowUp, Totals, Verdict } from "./answer.tsx";
import { forget, useComments } from "./comments.ts";
import { File, keyOf } from "./file.tsx";
import { fileInView, moveInFiles, sectionOf, show } from "./keys.ts";
import { Findings, issuesOf, NoteLink, type Summary } from "./summary.tsx";
import { inTreeOrder, Tree } from "./tree.tsx";
import { useViewed } from "./viewed.ts";

/** A narrow window shows one at a time. */
const PANES = ["tree", "diff", "verdict"] as const;

const KEYS = { file: "j k", note: "n p", viewed: "v", fold: "o", comment: "c", split: "s", filter: "/", answer: "a" };

export interface Shown {
  change: Reply<"changes">;
  /** Of a gate that waits. */
  summary?: Summary;
}

interface WorkbenchProps {
  run: string;
  task?: string;
  shown: Shown;
  obstacle?: string;
  heading: ComponentChildren;
  notice: ComponentChildren;
}

function byPath<Item extends { path?: string }>(items: Item[]): Map<string | undefined, Item[]> {
  const groups = new Map<string | undefined, Item[]>();
  for (const item of items) groups.get(item.path)?.push(item) ?? groups.set(item.path, [item]);
  return groups;
}

export function Workbench({
  run,
  task,
  shown: { change, summary },
  obstacle,
  heading,
  notice,
}: WorkbenchProps): JSX.Element {
  const { since, pins, unchanged } = change;
  const screen = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const [isRecent, setRecent] = useState(Boolean(since?.files.length));
  const [isSplit, setSplit] = useUnsent("split", false);
  const [pane, setPane] = useState<(typeof PANES)[number]>("diff");
  const [query, setQuery] = useState("");
  const [hidesViewed, setHidesViewed] = useState(false);
  const [current, setCurrent] = useState<string>();
  const [goal, setGoal] = useState<{ path: string; note?: string }>();
  const viewedOf = useViewed(run);
  const comments = useComments(run);
  const written = comments.filter(({ message }) => message.trim());
  const issuesIn = useMemo(() => byPath(summary ? issuesOf(summary) : []), [summary]);
  const commentsIn = byPath(comments);
  const { from, to, files: all } = isRecent && since ? since : change;
  const ordered = useMemo(() => inTreeOrder(all), [all]);
  const viewed = all.filter((file) => viewedOf(file) === "yes").length;
  const files = useMemo(() => {
    const wanted = folded(query.trim());
    return ordered.filter(
      (file) =>
        folded(`${file.path} ${file.oldPath ?? ""}`).includes(wanted) && !(hidesViewed && viewedOf(file) === "yes"),
    );
  }, [ordered, query, hidesViewed && viewed]);

  const goTo = (path: string, note?: string): void => {
    if (!files.some((file) => file.path === path)) {
      setQuery("");
      setHidesViewed(false);
      setRecent(isRecent && all.some((file) => file.path === path));
    }
    setPane("diff");
    setGoal({ path, note });
  };
  useEffect(() => {
    const section = goal && sectionOf(list.current as HTMLElement, goal.path);
    if (!section) return;
    section.querySelector<HTMLElement>('.fold[aria-expanded="false"]')?.click();
    show(section);
    setCurrent(goal.path);
    // The file may only now be opening.
    requestAnimationFrame(() =>
      show(goal.note ? section.querySelector(`[data-note="${CSS.escape(goal.note)}"]`) : null, "center"),
    );
  }, [goal]);
  useEffect(() => list.current?.focus(), []);
  useEffect(() => {
    const focus = (selector: string, where: typeof pane): void => {
      setPane(where);
      requestAnimationFrame(() => screen.current?.querySelector<HTMLElement>(selector)?.focus());
    };
    const onKey = (event: KeyboardEvent): void => {
      const { key, target, ctrlKey, metaKey, altKey } = event;
      if (ctrlKey || metaKey || altKey || (target as Element).closest("textarea, select, dialog, [type=search]"))
        return;
      if (key === "/") focus("[type=search]", "tree");
      else if (key === "a") focus(".answer textarea", "verdict");
      else if (key === "s") setSplit(!isSplit);
      else if (!moveInFiles(list.current as HTMLElement, key)) return;
      event.preventDefault();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [isSplit]);

  const answer = { run, files: change.files, comments: written, obstacle };
  return (
    <div class={`review at-${pane}`} ref={screen}>
      <header class="toolbar">
        {heading}
        <Totals files={all} />
        <span class="meta">{say("review.progress", { viewed, total: all.length })}</span>
        <Switch
          name="layout"
          labels={[say("review.unified"), say("review.split")]}
          chosen={Number(isSplit)}
          onChoose={(index) => setSplit(index > 0)}
        />
      </header>
      <Switch
        name="panes"
        labels={PANES.map((each) =>
          say(each === "verdict" && !summary ? "review.pane.comments" : `review.pane.${each}`),
        )}
        chosen={PANES.indexOf(pane)}
        onChoose={(index) => setPane(PANES[index] ?? "diff")}
      />
      <div class="banner">{notice}</div>
      <div class="pane tree-pane">
        <input
          type="search"
          aria-label={say("review.filter")}
          placeholder={say("review.filter")}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && files[0] && goTo(files[0].path)}
        />
        <label class="meta">
          <input type="checkbox" checked={hidesViewed} onChange={() => setHidesViewed(!hidesViewed)} />
          {say("review.hideViewed")}
        </label>
        <Tree
          files={files}
          current={current ?? files[0]?.path}
          viewedOf={viewedOf}
          notesIn={(path) => (issuesIn.get(path)?.length ?? 0) + (commentsIn.get(path)?.length ?? 0)}
          onChoose={goTo}
        />
        <p class="meta keys">
          {Object.entries(KEYS).map(([name, keys]) => (
            <span key={name}>
              <kbd>{keys}</kbd> {say(`key.${name as keyof typeof KEYS}`)}
            </span>
          ))}
        </p>
      </div>
      <div class="pane diff-pane">
        {since && (
          <Since since={since}>
            <Switch
              name="span"
              labels={[
                say("lastSeen.recent", { count: since.files.length }),
                say("lastSeen.whole", { count: change.files.length }),
              ]}
              chosen={Number(!isRecent)}
              onChoose={(index) => setRecent(index === 0)}
            />
          </Since>
        )}
        <div
          key={from}
          class="files"
          ref={list}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
          tabIndex={0}
          onScroll={({ currentTarget }) => setCurrent(fileInView(currentTarget)?.dataset.path)}
        >
          {files.map((file) => (
            <File
              key={keyOf(file)}
              {...{ file, from, to, isSplit, run }}
              viewed={viewedOf(file)}
              issues={issuesIn.get(file.path)}
              comments={commentsIn.get(file.path)}
            />
          ))}
          {files.length === 0 && <p class="blank">{say(all.length > 0 ? "review.noMatch" : "ui.noChanges")}</p>}
          {unchanged.length > 0 && <p class="blank words">{oneLine(say("diff.unchanged", { paths: unchanged }))}</p>}
        </div>
      </div>
      <aside class="pane verdict-pane" aria-label={say("review.pane.verdict")}>
        <div class="findings">
          {summary && <Findings run={run} summary={summary} goTo={goTo} />}
          <Part title={say("review.pane.comments")}>
            {written.length === 0 && <p class="meta">{say("comment.none")}</p>}
            <ul class="issues is-busy">
              {written.map((comment) => (
                <li key={comment.id}>
                  <Words>{comment.message}</Words>
                  <NoteLink path={comment.path} line={comment.line} note={comment.id} goTo={goTo} />
                  <button type="button" class="quiet" onClick={() => forget(run, [comment])}>
                    {say("comment.remove")}
                  </button>
                </li>
              ))}
            </ul>
          </Part>
        </div>
        {task && pins && summary && (
          <Verdict
            {...answer}
            {...{ task, pins, summary }}
            unviewed={change.files.filter((file) => viewedOf(file) !== "yes").length}
          />
        )}
        {!task && <FollowUp {...answer} />}
      </aside>
    </div>
  );
}

function Switch(props: { name: string; labels: string[]; chosen: number; onChoose(index: number): void }): JSX.Element {
  return (
    <div class={`switch ${props.name}`}>
      {props.labels.map((label, index) => (
        <button key={index} type="button" aria-pressed={index === props.chosen} onClick={() => props.onChoose(index)}>
          {label}
        </button>
      ))}
    </div>
  );
}

/** What the person last saw or answered, and what they said. */
function Since({
  since,
  children,
}: {
  since: NonNullable<Shown["change"]["since"]>;
  children: ComponentChildren;
}): JSX.Element {
  const { outcome, words, time, files } = since;
  const last = outcome === "approved" || outcome === "rejected" ? outcome : "seen";
  return (
    <div class="since">
      <div>
        <b>{say(files.length > 0 ? `lastSeen.${last}` : `lastSeen.same.${last}`)}</b>{" "}
        <span class="meta">{dateAndTime(time)}</span>
        {words && (
          <blockquote>
            <Words>{words}</Words>
          </blockquote>
        )}
      </div>
      {files.length > 0 && children}
    </div>
  );
}
