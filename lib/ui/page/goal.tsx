// A new goal: its form, what the planner asks, and the plan before it runs.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FailingBase } from "../../agents/drafting/base-trial.ts";
import { shellWord } from "../../messages/catalogue.ts";
import { oneLine, printable } from "../../protocol/text.ts";
import type { Drafting } from "../goal-dialogue.ts";
import { TextBox, useSettled } from "./answering.tsx";
import { useRead, useSending, write } from "./api.ts";
import { linkTo } from "./navigation.ts";
import { Literal, Mark, Problem, Words } from "./parts.tsx";
import { Picker } from "./picker.tsx";
import { DraftedPlan } from "./plan.tsx";
import { say } from "./say.ts";
import { keepUnsent, useUnsent } from "./unsent.ts";

const FORM = "goal";

export const isUnderWay = (drafting?: Drafting): boolean => drafting !== undefined && !drafting.run && !drafting.error;

export function NewGoal({ project, drafting }: { project: string; drafting?: Drafting }): JSX.Element {
  /** A goal that became a run before this screen was opened is no news. */
  const past = useRef(drafting?.run && drafting.id);
  const run = drafting?.id === past.current ? undefined : drafting?.run;
  useLayoutEffect(() => {
    if (!run) return;
    keepUnsent(FORM);
    location.assign(linkTo(run));
  }, [run]);
  if (drafting && (run || isUnderWay(drafting))) return <Dialogue drafting={drafting} />;
  return (
    <>
      <Problem failure={drafting?.error} />
      <GoalForm project={project} />
    </>
  );
}

function GoalForm({ project }: { project: string }): JSX.Element | null {
  const [form, setForm] = useUnsent(FORM, { text: "", quick: false, budget: "", check: "" });
  const roles = useRead("roles", {});
  const { isBusy, failure, send } = useSending();
  const budgetField = useRef<HTMLInputElement>(null);
  // A repository that is no project yet has no roles. Its first goal sets it up.
  if (!roles.value && !roles.failure) return null;
  const { text, quick, budget, check } = form;
  const submit = (): void => {
    if (budgetField.current?.reportValidity())
      send(() =>
        write("draft", {
          goal: text.trim(),
          quick,
          budget: Number(budget) || undefined,
          checks: check.trim() ? [check.trim()] : undefined,
        }),
      );
  };
  const options = (
    <>
      <div class="facts options">
        <label>
          <input type="checkbox" checked={quick} onChange={() => setForm({ ...form, quick: !quick })} />
          {say("goal.quick")}
        </label>
        <label>
          {say("goal.budget")}
          <input
            ref={budgetField}
            type="number"
            min={0.01}
            step="any"
            value={budget}
            onInput={({ currentTarget }) => setForm({ ...form, budget: currentTarget.value })}
          />
        </label>
        <label>
          {say("goal.check")}
          <input
            placeholder="npm run lint"
            value={check}
            onInput={({ currentTarget }) => setForm({ ...form, check: currentTarget.value })}
          />
        </label>
      </div>
      <Problem failure={failure} />
    </>
  );
  return (
    <Picker
      project={project}
      roles={roles.value ?? []}
      goal={{ text, isBusy, options, submit, onInput: (text) => setForm({ ...form, text }) }}
    />
  );
}

function Dialogue({ drafting: { goal, notices, output, prompt } }: { drafting: Drafting }): JSX.Element {
  const { isBusy, failure, send } = useSending();
  return (
    <div class="picker">
      <header class="heading">
        <h1 title={oneLine(goal)}>{oneLine(goal, 200)}</h1>
        <div class="actions controls">
          <button type="button" disabled={isBusy} onClick={() => send(() => write("discard", {}))}>
            {say("goal.discard")}
          </button>
        </div>
        <div class="meta facts">
          <Words>{notices.join("\n")}</Words>
        </div>
      </header>
      <Problem failure={failure} />
      {prompt ? (
        <Asked key={prompt.id} prompt={prompt} />
      ) : (
        <div class="panel planning" role="status">
          <p class="eyebrow is-busy">
            <Mark state="claimed" />
            {say("goal.working")}
          </p>
          {output.length > 0 && <pre class="words meta">{printable(output.join("\n"))}</pre>}
        </div>
      )}
    </div>
  );
}

/** The answers that each kind of prompt offers, the usual one first. */
const CHOICES = { question: ["answer"], checks: ["no", "yes"], base: ["fix", "skip"], plan: ["run"] } as const;

function Asked({ prompt }: { prompt: NonNullable<Drafting["prompt"]> }): JSX.Element {
  const { id, kind } = prompt;
  const [draft, setDraft] = useUnsent(`${FORM} ${id}`, "");
  const isSettled = useSettled();
  const { isBusy, failure, send } = useSending();
  const isDisabled = isBusy || !isSettled || (kind === "question" && !draft.trim());
  const reply = (choice: string): void => {
    const answer = kind === "question" ? draft.trim() : choice;
    if (!isDisabled) send(() => write("reply", { prompt: id, answer }).then(() => setDraft()));
  };
  return (
    <section class="ask" aria-label={say(`goal.ask.${kind}`)}>
      <header>
        <p class="eyebrow">
          <Mark state="waiting" />
          {say(`goal.ask.${kind}`)}
        </p>
        {kind === "question" && <h2 class="words">{printable(prompt.text)}</h2>}
        {kind === "checks" && <p>{say("goal.checksHelp")}</p>}
        {kind === "checks" && prompt.commands.map((command) => <Literal key={command} text={command} />)}
        {kind === "base" && <BaseFailure base={prompt.base} />}
        {kind === "plan" && <DraftedPlan plan={prompt.plan} usage={prompt.usage} />}
      </header>
      <div class="form">
        {kind === "question" && (
          <TextBox label={say("answer.text")} value={draft} onInput={setDraft} onSubmit={() => reply("answer")} />
        )}
        <div class="actions">
          {CHOICES[kind].map((choice, index) => (
            <button
              key={choice}
              type="button"
              class={index ? "" : "primary"}
              disabled={isDisabled}
              onClick={() => reply(choice)}
            >
              {say(`goal.choice.${choice}`)}
            </button>
          ))}
        </div>
        <Problem failure={failure} />
      </div>
    </section>
  );
}

function BaseFailure({ base: { step, output, log, uncopied } }: { base: FailingBase }): JSX.Element {
  return (
    <>
      <p>{say(`base.${step}Failed`)}</p>
      <pre class="words">{printable(output).trimEnd()}</pre>
      <p class="words meta">{say("base.log", { log: shellWord(log) })}</p>
      {uncopied.length > 0 && <p>{say("base.uncopied")}</p>}
      {uncopied.length > 0 && <pre class="words">{uncopied.map((path) => oneLine(`/${path}`)).join("\n")}</pre>}
      <p>{say("goal.baseHelp")}</p>
    </>
  );
}
