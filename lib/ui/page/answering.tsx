// The parts through which a person answers. None of them takes a click that was meant for what stood there before.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSending } from "./api.ts";
import { Problem } from "./parts.tsx";
import { say } from "./say.ts";

/** Longer than the slowest double click. */
const SETTLE_MS = 700;

/** False for a moment after the component appears, and after `subject` changes. */
export function useSettled(subject: unknown = ""): boolean {
  const [settled, setSettled] = useState<{ subject: unknown }>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ subject }), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [subject]);
  return settled !== undefined && settled.subject === subject;
}

interface ConfirmProps {
  title: string;
  /** The label of the button that does it. */
  action: string;
  /** Why it cannot be done any more. */
  obstacle?: string;
  children?: ComponentChildren;
  act(): Promise<unknown>;
  onClose(): void;
}

/** The focus starts on the way out, so a key that is held down confirms nothing. */
export function Confirm({ title, action, obstacle, children, act, onClose }: ConfirmProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const isSettled = useSettled();
  const { isBusy, failure, send } = useSending();
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(".actions button")?.focus();
  }, []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose} onCancel={(event) => isBusy && event.preventDefault()}>
      <h2 class="words">{title}</h2>
      {children}
      <Problem failure={failure ?? (obstacle && !isBusy ? { summary: obstacle } : undefined)} />
      <div class="actions">
        <button type="button" class="end" disabled={isBusy} onClick={({ detail }) => detail < 2 && close()}>
          {say("confirm.back")}
        </button>
        <button
          type="button"
          class="primary"
          disabled={!isSettled || isBusy || obstacle !== undefined}
          onClick={() => send(() => act().then(close))}
        >
          {isBusy ? say("confirm.sending") : action}
        </button>
      </div>
    </dialog>
  );
}

interface TextBoxProps {
  label: string;
  hint?: string;
  value: string;
  rows?: number;
  onInput(text: string): void;
  /** On Ctrl+Enter. */
  onSubmit?(): void;
}

export function TextBox({ label, hint = label, value, rows = 2, onInput, onSubmit }: TextBoxProps): JSX.Element {
  return (
    <textarea
      rows={rows}
      aria-label={label}
      placeholder={hint}
      value={value}
      onInput={({ currentTarget }) => onInput(currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
        event.preventDefault();
        onSubmit?.();
      }}
    />
  );
}

interface TaskChoiceProps {
  label: string;
  tasks: string[];
  value: string;
  /** What it means to choose none. Without it, one must be chosen. */
  none?: string;
  onChange(task: string): void;
}

export function TaskChoice({ label, tasks, value, none, onChange }: TaskChoiceProps): JSX.Element | null {
  if (tasks.length === 0) return null;
  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {none && <option value="">{none}</option>}
        {tasks.map((id) => (
          <option key={id}>{id}</option>
        ))}
      </select>
    </label>
  );
}
