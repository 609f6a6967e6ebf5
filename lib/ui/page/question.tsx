import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunView } from "../../commands/show/board.ts";
import { say } from "../../messages/catalogue.ts";
import { oneLine, printable } from "../../protocol/text.ts";
import { useSending, write } from "./api.ts";
import { Mark, Problem } from "./parts.tsx";

type Asked = NonNullable<RunView["question"]>;

/** The command line words these in terms of its options. */
const REWORDED = ["blocked", "no-target", "checks-failed", "output-missing"] as const;

function wordingOf({ reason, task = "", fact = "", paths = [] }: Asked): string {
  const reworded = REWORDED.find((each) => each === reason);
  return say(reworded ? `ask.${reworded}` : `question.${reason}`, { task, fact, paths });
}

export function Question({ view: { run, tasks }, question }: { view: RunView; question: Asked }): JSX.Element {
  const { reason, fact = "", text, summary } = question;
  const [to, setTo] = useState("");
  const { isBusy, failure, send } = useSending();
  const delivered = tasks.filter(({ kind, state }) => kind === "work" && state === "done").map(({ id }) => id);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const field = (name: string): string | undefined => form.get(name)?.toString().trim() || undefined;
    send(() =>
      write("resume", {
        run,
        question: summary,
        answer: field("answer"),
        to: to || undefined,
        fact: field("fact") && `${fact}=${field("fact")}`,
        rounds: Number(field("rounds")) || undefined,
      }),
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
        {text && <blockquote class="words">{printable(text).trim()}</blockquote>}
      </header>
      <form class="form" onSubmit={submit}>
        {reason === "missing-fact" ? (
          <label>
            {say("answer.fact", { fact: oneLine(fact) })}
            <input name="fact" placeholder="true" required={!to} />
          </label>
        ) : (
          <textarea name="answer" rows={2} aria-label={say("answer.text")} placeholder={say("answer.text")} />
        )}
        <div class="actions">
          <button type="submit" class="primary" disabled={isBusy}>
            {say("answer.resume")}
          </button>
          {reason === "rework-limit" && (
            <label>
              {say("answer.rounds")}
              <input name="rounds" type="number" min={1} defaultValue="1" />
            </label>
          )}
          <TargetChoice label={say("answer.sendBack")} tasks={delivered} value={to} onChange={setTo} />
        </div>
        <Problem failure={failure} />
      </form>
    </section>
  );
}

interface TargetProps {
  label: string;
  tasks: string[];
  value?: string;
  /** No choice would mean this task anyway. */
  fallback?: string;
  onChange(task: string): void;
}

export function TargetChoice({ label, tasks, value = "", fallback, onChange }: TargetProps): JSX.Element | null {
  if (tasks.length === 0) return null;
  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {!fallback && <option value="">{say("answer.nobody")}</option>}
        {tasks.map((id) => (
          <option key={id}>{id}</option>
        ))}
      </select>
    </label>
  );
}
