import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { TaskStatus } from "../../commands/show/status.ts";
import { say } from "../../messages/catalogue.ts";
import { oneLine } from "../../protocol/text.ts";
import { type Reading, type Reply, read, useSending, write } from "./api.ts";
import { Diff } from "./diff.tsx";
import { linkTo } from "./navigation.ts";
import { Badge, Issues, Loaded, Mark, Problem, shortId, Words } from "./parts.tsx";
import { TargetChoice } from "./question.tsx";

type Sheet = Reply<"gate">;

interface GateProps {
  run: string;
  task: TaskStatus;
  /** The digest that the gate asks about now, if it can be answered. */
  pins?: string;
  isFirst: boolean;
}

/**
 * A diff is never swapped under the person's eyes: when the pins change, they must ask for the new
 * one. So this stays mounted, and keeps what it showed, while the gate is withdrawn.
 */
export function Gate({ run, task, pins, isFirst }: GateProps): JSX.Element | null {
  const [shown, setShown] = useState<Reading<Sheet>>({});
  const [comment, setComment] = useState("");
  const [target, setTarget] = useState<string>();
  const [isWide, setWide] = useState(false);
  const [wasOpened, setOpened] = useState(false);
  const [answers, setAnswers] = useState(0);
  const field = useRef<HTMLTextAreaElement>(null);
  const { isBusy, failure, send } = useSending();
  const isOpen = isFirst || wasOpened || shown.value !== undefined;
  const names = { run, task: task.id };

  useEffect(() => {
    if (!pins || !isOpen) return;
    setShown(({ value }) => ({ value }));
    read("gate", names).then(
      (value) => setShown((before) => (before.value && before.value.pins !== value.pins ? before : { value })),
      (failure) => setShown((before) => (before.value ? before : { failure })),
    );
  }, [pins, task.attempt, isOpen, answers]);
  if (!pins) return null;

  const sheet = shown.value;
  const isStale = sheet !== undefined && sheet.pins !== pins;
  const to = target ?? sheet?.reworkTo ?? (sheet?.targets.length === 1 ? sheet.targets[0] : undefined);
  const answer = (verdict: "approve" | "reject"): void => {
    if (!sheet) return;
    const quote = comment.trim() || (verdict === "approve" ? say("answer.defaultWords") : "");
    if (!quote) field.current?.focus();
    send(async () => {
      if (!quote) throw { summary: say("answer.commentNeeded") };
      await write(verdict, { ...names, quote, pins: sheet.pins, to: to || undefined });
      setShown({});
      setComment("");
      setAnswers(answers + 1);
    });
  };
  const reload = (): void => send(async () => setShown({ value: await read("gate", names) }));

  return (
    <section
      class={`ask${isOpen ? " gate" : ""}${isWide ? " wide" : ""}`}
      aria-label={`${say("answer.gate")}: ${task.id}`}
    >
      <header>
        <p class="eyebrow">
          <Mark state="waiting" />
          {say("answer.gate")}
        </p>
        <h2 class="words">{oneLine(task.goal)}</h2>
        {sheet && <Verdicts run={run} reviews={sheet.reviews} />}
        {!isOpen && (
          <button type="button" onClick={() => setOpened(true)}>
            {say("diff.expand")}
          </button>
        )}
      </header>
      {isOpen && (
        <div class="evidence">
          {isStale && (
            <p class="notice is-asks" role="alert">
              <span>{say("answer.changed")}</span>
              <button type="button" onClick={reload}>
                {say("answer.reload")}
              </button>
            </p>
          )}
          <Loaded reading={shown}>
            {({ patch, since, pins, unchanged }) => (
              <Diff key={pins} patch={patch} since={since} unchanged={unchanged}>
                <code title={say("answer.covers", { pins })}>{pins.slice(0, 12)}</code>
                <button type="button" class="quiet" aria-expanded={isWide} onClick={() => setWide(!isWide)}>
                  {say(isWide ? "diff.shrink" : "diff.expand")}
                </button>
              </Diff>
            )}
          </Loaded>
        </div>
      )}
      {sheet && (
        <div class="form">
          <textarea
            ref={field}
            rows={2}
            aria-label={say("answer.comment")}
            placeholder={say("answer.commentHint")}
            value={comment}
            onInput={({ currentTarget }) => setComment(currentTarget.value)}
          />
          <TargetChoice
            label={say("answer.rejectTo")}
            tasks={sheet.targets}
            value={to}
            fallback={sheet.reworkTo}
            onChange={setTarget}
          />
          <Problem failure={isStale && failure ? { summary: failure.summary } : failure} />
          <div class="actions">
            <button type="button" class="primary" disabled={isBusy || isStale} onClick={() => answer("approve")}>
              {say("answer.approve")}
            </button>
            <button type="button" disabled={isBusy || isStale} onClick={() => answer("reject")}>
              {say("answer.reject")}
            </button>
          </div>
        </div>
      )}
    </section>
  );
}

function Verdicts({ run, reviews }: Pick<Sheet, "reviews"> & { run: string }): JSX.Element {
  if (reviews.length === 0) return <p class="meta">{say("answer.noReviews")}</p>;
  return (
    <ul class="verdicts" aria-label={say("heading.reviews")}>
      {reviews.map(({ task, outcome, summary, issues }) => (
        <li key={task}>
          <Badge state={outcome}>{say(`outcome.${outcome}`)}</Badge> <a href={linkTo(run, task)}>{shortId(task)}</a>
          <Words>{summary}</Words>
          {issues.length > 0 && <Issues issues={issues} />}
        </li>
      ))}
    </ul>
  );
}
