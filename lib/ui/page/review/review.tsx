// The review screen, of what a gate pins or of a run's whole change.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RunView } from "../../../commands/show/board.ts";
import type { TaskStatus } from "../../../commands/show/status.ts";
import { oneLine } from "../../../protocol/text.ts";
import { type Failure, type Reading, type Reply, read } from "../api.ts";
import { linkTo } from "../navigation.ts";
import { isOver, Loaded, Problem } from "../parts.tsx";
import { fateOfGate } from "../receipts.tsx";
import { say } from "../say.ts";
import { keepUnsent, unsent } from "../unsent.ts";
import { type Shown, Workbench } from "./workbench.tsx";

/** The digests of a gate that this person was shown last, the latest first. */
const seenKey = (run: string, task: string): string => `${run} seen ${task}`;

async function load(run: string, gate?: TaskStatus): Promise<Shown> {
  if (!gate) return { change: await read("changes", { run }) };
  const names = { run, task: gate.id };
  const seen = unsent<string[]>(seenKey(run, gate.id))?.find((digest) => digest !== gate.pins);
  const [change, summary] = await Promise.all([
    read("changes", { ...names, seen }),
    gate.pins ? read("summary", names) : undefined,
  ]);
  return { change, summary };
}

const contentsOf = ({ pins, files }: Reply<"changes">): string =>
  pins ?? JSON.stringify(files.map(({ path, before, after }) => [path, before, after]));

/** A diff is never swapped under the person's eyes: when the files change, they must ask for the new one. */
export function Review({ view, gate }: { view: RunView; gate?: TaskStatus }): JSX.Element {
  const { run, tip, question } = view;
  const [{ value: shown, failure }, setReading] = useState<Reading<Shown>>({});
  const [latest, setLatest] = useState<Shown>();
  const [retries, setRetries] = useState(0);
  useEffect(() => {
    let isWanted = true;
    // While its work is redone, a gate has nothing new to show.
    if (shown && gate && !gate.pins) return;
    load(run, gate).then(
      (value) => {
        if (!isWanted) return;
        setLatest(value);
        setReading(({ value: before = value }) => ({
          value: contentsOf(before.change) === contentsOf(value.change) ? { ...value, change: before.change } : before,
        }));
      },
      (failure: Failure) => isWanted && setReading(({ value }) => ({ value, failure })),
    );
    return () => {
      isWanted = false;
    };
  }, [gate ? `${gate.pins} ${gate.attempt}` : tip, retries]);
  const pins = shown?.change.pins;
  useEffect(() => {
    if (!pins || !gate || !shown?.summary) return;
    const key = seenKey(run, gate.id);
    keepUnsent(key, [...new Set([pins, ...(unsent<string[]>(key) ?? [])])].slice(0, 2));
  }, [pins]);

  const hasNewer = shown && latest && contentsOf(latest.change) !== contentsOf(shown.change);
  const obstacle = ((): string | undefined => {
    if (!gate) return isOver(view) ? say("review.ended") : hasNewer ? say("answer.changed") : undefined;
    if (!gate.pins) return fateOfGate(view, gate.id);
    if (hasNewer || (shown && pins !== gate.pins)) return say("answer.changed");
    return question && say("review.paused");
  })();
  const heading = (
    <>
      <a class="button quiet" href={linkTo(run)}>
        {say("review.back")}
      </a>
      <h1 class="clip" title={oneLine(gate?.goal ?? view.goal)}>
        {oneLine(gate?.goal ?? view.goal)}
      </h1>
    </>
  );
  const notice = (
    <>
      {obstacle && (
        <p class="notice is-asks" role="alert">
          <span>{obstacle}</span>
          {hasNewer && (!gate || gate.pins) && (
            <button type="button" onClick={() => setReading({ value: latest })}>
              {say("answer.reload")}
            </button>
          )}
        </p>
      )}
      <Problem failure={failure} />
      {failure && (
        <button type="button" onClick={() => setRetries(retries + 1)}>
          {say("review.retry")}
        </button>
      )}
    </>
  );
  if (shown)
    return <Workbench key={contentsOf(shown.change)} task={gate?.id} {...{ run, shown, obstacle, heading, notice }} />;
  return (
    <div class="review waiting">
      <header class="toolbar">{heading}</header>
      {failure ? notice : <Loaded reading={{}}>{() => null}</Loaded>}
    </div>
  );
}
