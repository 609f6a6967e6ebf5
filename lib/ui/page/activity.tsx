// What an agent says and does, as it happens.
import type { JSX } from "preact";
import { memo } from "preact/compat";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ActivityEntry } from "../../clone/activity-feed.ts";
import type { AttemptOptions } from "../../commands/show/attempt-detail.ts";
import { usageFigures } from "../../messages/figures.ts";
import { printable } from "../../protocol/text.ts";
import { type Failure, read } from "./api.ts";
import { clockTime, Problem } from "./parts.tsx";
import { say } from "./say.ts";

const EVERY_MS = 400;
const NEAR_END_PIXELS = 24;

interface Fed {
  /** Only ever added to, so that what is drawn, and a selection in it, stays. */
  batches: ActivityEntry[][];
  isLoaded?: boolean;
  hasSkipped?: boolean;
  failure?: Failure;
}

function useActivity(names: AttemptOptions, isOpen: boolean): Fed {
  const [fed, setFed] = useState<Fed>({ batches: [] });
  const offset = useRef(0);
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    const load = async (): Promise<void> => {
      const reply = await read("activity", { ...names, offset: offset.current }).catch((failure: Failure) => ({
        failure,
      }));
      if (!isWanted) return;
      if ("failure" in reply) setFed((before) => ({ ...before, ...reply }));
      else {
        offset.current = reply.offset;
        setFed(({ batches, hasSkipped }) => ({
          batches: reply.entries.length > 0 ? [...batches, reply.entries] : batches,
          isLoaded: true,
          hasSkipped: hasSkipped || reply.skipped,
        }));
      }
      const hasMore = "more" in reply && reply.more;
      if (hasMore || isOpen) timer = window.setTimeout(load, hasMore ? 0 : EVERY_MS);
    };
    load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [isOpen]);
  return fed;
}

export function Activity({ names, isOpen }: { names: AttemptOptions; isOpen: boolean }): JSX.Element {
  const { batches, isLoaded, hasSkipped, failure } = useActivity(names, isOpen);
  const list = useRef<HTMLDivElement>(null);
  const [isAtEnd, setAtEnd] = useState(true);
  const toEnd = (): void => list.current?.scrollTo({ top: list.current.scrollHeight });
  // Measured before the new entries are drawn, since a scroll event comes a frame late.
  const wasAtEnd = isNearEnd(list.current);
  useLayoutEffect(() => {
    const selection = getSelection();
    const isSelecting = selection?.isCollapsed === false && list.current?.contains(selection.anchorNode);
    if (wasAtEnd && !isSelecting) toEnd();
    setAtEnd(isNearEnd(list.current));
  }, [batches]);
  const usage = batches.findLast((batch) => batch.some(({ usage }) => usage))?.findLast(({ usage }) => usage)?.usage;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div class="feed" role="log" tabIndex={0} ref={list} onScroll={() => setAtEnd(isNearEnd(list.current))}>
        {hasSkipped && <p class="meta">{say("feed.skipped")}</p>}
        {batches.map((entries, index) => (
          <Batch key={index} entries={entries} />
        ))}
        {isLoaded && batches.length === 0 && <p class="blank">{say(isOpen ? "feed.waiting" : "ui.noLog")}</p>}
        <Problem failure={failure} />
      </div>
      <p class="feed-foot meta">
        {usageFigures(usage).join(" · ")}
        {!isAtEnd && (
          <button type="button" class="quiet end" onClick={toEnd}>
            {say("feed.latest")}
          </button>
        )}
      </p>
    </>
  );
}

function isNearEnd(list: HTMLElement | null): boolean {
  return !list || list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PIXELS;
}

const Batch = memo(({ entries }: { entries: ActivityEntry[] }) => (
  <>
    {entries.map(
      ({ kind, text, at }, index) =>
        kind !== "usage" && (
          <div key={index} class="step" data-kind={kind} title={clockTime(at)}>
            <span class="meta">{say(`feed.${kind}`)}</span>
            <p class="words">{printable(text).trimEnd()}</p>
          </div>
        ),
    )}
  </>
));
