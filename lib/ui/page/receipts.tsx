// When something stops asking, a line takes its place and says why.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RunView } from "../../commands/show/board.ts";
import { nameOf, Words } from "./parts.tsx";
import { say } from "./say.ts";
import { keepUnsent, unsent } from "./unsent.ts";

const MOST_RECEIPTS = 3;

/** Each names one thing that asks, and is the key of the draft of its answer. */
export const gateKey = (run: string, task: string): string => `${run} gate ${task}`;
export const pauseKey = (run: string, summary: string): string => `${run} pause ${summary}`;
export const liveKey = (run: string, id: number): string => `${run} live ${id}`;

const answeredHere = new Set<string>();

/** Sends an answer, and then forgets its draft. */
export async function answerHere(key: string, send: () => Promise<unknown>): Promise<void> {
  answeredHere.add(key);
  try {
    await send();
  } catch (failure) {
    answeredHere.delete(key);
    throw failure;
  }
  keepUnsent(key);
}

/** What became of a gate that no longer waits. */
export function fateOfGate({ attempts }: RunView, task: string): string {
  const { outcome, by = "" } = attempts.findLast((span) => span.task === task) ?? {};
  const isAnswered = outcome === "approved" || outcome === "rejected";
  return isAnswered ? say(`receipt.${outcome}`, { task, by: nameOf(by) }) : say("receipt.withdrawn", { task });
}

type Fate = (view: RunView, isOwn: boolean) => string;

function asksOf({ run, tasks, question, asking }: RunView): Map<string, Fate> {
  const asks = new Map<string, Fate>();
  for (const { id, pins } of tasks) if (pins) asks.set(gateKey(run, id), (view) => fateOfGate(view, id));
  if (question)
    asks.set(pauseKey(run, question.summary), (_, isOwn) => say(isOwn ? "receipt.resumed" : "receipt.unpaused"));
  for (const { id, task } of asking)
    asks.set(liveKey(run, id), (_, isOwn) => say(isOwn ? "receipt.answered" : "receipt.closed", { task }));
  return asks;
}

export interface Receipt {
  key: string;
  text: string;
  isOwn: boolean;
}

export function useReceipts(view: RunView): { receipts: Receipt[]; dismiss(key: string): void } {
  const [receipts, setReceipts] = useState<Receipt[]>([]);
  const before = useRef(new Map<string, Fate>());
  useLayoutEffect(() => {
    const now = asksOf(view);
    const closed = [...before.current].flatMap(([key, fate]) => {
      if (now.has(key)) return [];
      const isOwn = answeredHere.delete(key);
      return { key, text: fate(view, isOwn), isOwn };
    });
    before.current = now;
    setReceipts((earlier) => [...earlier.filter(({ key }) => !now.has(key)), ...closed].slice(-MOST_RECEIPTS));
  }, [view]);
  return { receipts, dismiss: (key) => setReceipts(receipts.filter((each) => each.key !== key)) };
}

export function Receipts({ receipts, dismiss }: ReturnType<typeof useReceipts>): JSX.Element[] {
  return receipts.map(({ key, text, isOwn }) => {
    const draft = isOwn ? undefined : unsent<string>(key);
    return (
      <div key={key} class={`notice receipt ${isOwn ? "is-good" : "is-asks"}`} role="status">
        <Words>{[text, draft && say("receipt.unsent", { draft })].filter(Boolean).join("\n")}</Words>
        <button type="button" class="quiet" onClick={() => dismiss(key)}>
          {say("ui.close")}
        </button>
      </div>
    );
  });
}
