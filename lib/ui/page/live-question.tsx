import type { JSX } from "preact";
import type { RunView } from "../../commands/show/board.ts";
import { printable } from "../../protocol/text.ts";
import { TextBox, useSettled } from "./answering.tsx";
import { useSending, write } from "./api.ts";
import { clockTime, Literal, Mark, Problem } from "./parts.tsx";
import { answerHere, liveKey } from "./receipts.tsx";
import { say } from "./say.ts";
import { useUnsent } from "./unsent.ts";

/** The questions of agents that are at work and wait for the answer, of one task or of all. */
export function LiveQuestions({ view: { run, asking }, task }: { view: RunView; task?: string }): JSX.Element[] {
  // When one goes, the next moves under the pointer, so all of them wait.
  const isSettled = useSettled(asking.map(({ id }) => id).join());
  return asking
    .filter((question) => question.task === (task ?? question.task))
    .map((question) => <LiveQuestion key={question.id} run={run} question={question} isSettled={isSettled} />);
}

interface LiveProps {
  run: string;
  question: RunView["asking"][number];
  isSettled: boolean;
}

function LiveQuestion({
  run,
  question: { id, task, kind, text, paths = [], until },
  isSettled,
}: LiveProps): JSX.Element {
  const key = liveKey(run, id);
  const [draft, setDraft] = useUnsent(key, "");
  const { isBusy, failure, send } = useSending();
  const words = draft.trim() || undefined;
  const isDisabled = isBusy || !isSettled || (kind === "fact" && !words);
  const answer = (grant?: boolean): void =>
    isDisabled ? undefined : send(() => answerHere(key, () => write("answer", { run, id, words, grant })));
  const title = say(`live.${kind}`, { task });
  return (
    <section class="ask" aria-label={title}>
      <header>
        <p class="eyebrow">
          <Mark state="waiting" />
          {title}
        </p>
        {kind === "permission" ? (
          <Literal text={text} />
        ) : (
          <blockquote class="words">{printable(text).trim()}</blockquote>
        )}
        {paths.map((path) => (
          <Literal key={path} text={path} />
        ))}
      </header>
      <div class="form">
        <TextBox
          label={say("answer.text")}
          value={draft}
          onInput={setDraft}
          onSubmit={kind === "fact" ? answer : undefined}
        />
        <div class="actions">
          <button
            type="button"
            class="primary"
            disabled={isDisabled}
            onClick={() => answer(kind !== "fact" || undefined)}
          >
            {say(kind === "fact" ? "live.answer" : "live.allow")}
          </button>
          {kind !== "fact" && (
            <button type="button" disabled={isDisabled} onClick={() => answer(false)}>
              {say("live.refuse")}
            </button>
          )}
          <span class="meta">{say("live.until", { time: clockTime(until) })}</span>
        </div>
        <Problem failure={failure} />
      </div>
    </section>
  );
}
