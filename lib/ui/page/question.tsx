import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunView } from "../../commands/show/board.ts";
import { inReadersLanguage } from "../../messages/recorded.ts";
import { oneLine, printable } from "../../protocol/text.ts";
import { TaskChoice, TextBox, useSettled } from "./answering.tsx";
import { useSending, write } from "./api.ts";
import { Mark, Problem } from "./parts.tsx";
import { answerHere, pauseKey } from "./receipts.tsx";
import { say } from "./say.ts";
import { useUnsent } from "./unsent.ts";

type Asked = NonNullable<RunView["question"]>;

/** The command line words these in terms of its options. */
const REWORDED = ["blocked", "no-target", "checks-failed", "output-missing", "budget"] as const;

function wordingOf({ reason, task = "", fact = "", paths = [], byPerson }: Asked): string {
  if (byPerson) return say("ask.rejected", { task });
  const reworded = REWORDED.find((each) => each === reason);
  return say(reworded ? `ask.${reworded}` : `question.${reason}`, { task, fact, paths });
}

/** Where work goes back even if no task is chosen, the choice says so. */
function meaningOfNone({ reason, task = "" }: Asked): string {
  if (reason === "rework-limit") return say("answer.asReviewed", { task });
  return reason === "output-missing" ? task : say("answer.nobody");
}

/** Why the run is paused, and the form that resumes it. */
export function Question({ view: { run, tasks }, question }: { view: RunView; question: Asked }): JSX.Element {
  const { reason, fact = "", text, summary, values = [] } = question;
  const key = pauseKey(run, summary);
  const [draft, setDraft] = useUnsent(key, "");
  const [to, setTo] = useState("");
  const isSettled = useSettled();
  const { isBusy, failure, send } = useSending();
  const delivered = tasks.filter(({ kind, state }) => kind === "work" && state === "done").map(({ id }) => id);
  const isOurs = reason === "agent" || reason === "budget";
  const isFact = reason === "missing-fact";
  const typed = draft.trim() || undefined;
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const number = (name: string): number | undefined => Number(form.get(name)) || undefined;
    const isNumber = values.some((value) => typeof value === "number") && Number.isFinite(Number(typed));
    const value = isYesOrNo(question) ? typed === "true" : isNumber ? Number(typed) : typed;
    const given = isFact ? { facts: typed ? { [fact]: value ?? "" } : undefined } : { answer: typed };
    const limits = { rounds: number("rounds"), budget: number("budget") };
    send(() =>
      answerHere(key, () => write("resume", { run, question: summary, to: to || undefined, ...given, ...limits })),
    );
  };
  return (
    <section class="ask" aria-label={say("answer.paused")}>
      <header>
        <p class="eyebrow">
          <Mark state="paused" />
          {say("answer.paused")}
        </p>
        <h2>{oneLine(wordingOf(question))}</h2>
        {text && <blockquote class="words">{printable(isOurs ? inReadersLanguage(text) : text).trim()}</blockquote>}
      </header>
      <form class="form" onSubmit={submit}>
        {isFact ? (
          <FactField question={question} value={draft} isRequired={!to} onInput={setDraft} />
        ) : (
          <TextBox label={say("answer.text")} value={draft} onInput={setDraft} />
        )}
        <div class="actions">
          <button type="submit" class="primary" disabled={isBusy || !isSettled}>
            {say("answer.resume")}
          </button>
          {reason === "rework-limit" && (
            <label>
              {say("answer.rounds")}
              <input name="rounds" type="number" min={1} defaultValue="1" />
            </label>
          )}
          {reason === "budget" && (
            <label>
              {say("answer.budget")}
              <input name="budget" type="number" min={0.01} step="any" />
            </label>
          )}
          <TaskChoice
            label={say("answer.sendBack")}
            tasks={delivered}
            value={to}
            none={meaningOfNone(question)}
            onChange={setTo}
          />
        </div>
        <Problem failure={failure} />
      </form>
    </section>
  );
}

const isYesOrNo = ({ values = [] }: Asked): boolean =>
  values.length > 0 && values.every((value) => typeof value === "boolean");

interface FactProps {
  question: Asked;
  value: string;
  isRequired: boolean;
  onInput(value: string): void;
}

function FactField({ question, value, isRequired, onInput }: FactProps): JSX.Element {
  const label = say("answer.fact", { fact: oneLine(question.fact ?? "") });
  if (!isYesOrNo(question))
    return (
      <label>
        {label}
        <input
          list="fact-values"
          value={value}
          required={isRequired}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
        <datalist id="fact-values">
          {question.values?.map((each) => (
            <option key={String(each)} value={String(each)} />
          ))}
        </datalist>
      </label>
    );
  return (
    <fieldset class="facts" aria-label={label}>
      {(["true", "false"] as const).map((each) => (
        <label key={each}>
          <input
            type="radio"
            name="fact"
            checked={value === each}
            required={isRequired}
            onChange={() => onInput(each)}
          />
          {say(`answer.${each}`)}
        </label>
      ))}
    </fieldset>
  );
}
