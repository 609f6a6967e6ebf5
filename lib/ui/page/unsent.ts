// Drafts, comments and "viewed" marks. They outlast Back, a reload and a restart, and are the same in every tab.
import { useEffect, useState } from "preact/hooks";
import { read, write } from "./api.ts";

const SAVE_AFTER_MS = 250;

const values = new Map<string, unknown>();
const watchers = new Set<(key: string) => void>();
const otherTabs = new BroadcastChannel("unsent");
let unsaved: Record<string, unknown> = {};
let timer: number | undefined;

function take(key: string, value: unknown): void {
  values.set(key, value);
  for (const watcher of watchers) watcher(key);
}

function save(isLeaving = false): void {
  const batch = unsaved;
  unsaved = {};
  if (Object.keys(batch).length === 0) return;
  // What could not be saved goes with the next change. The page says by itself that its server is gone.
  write("unsent", { values: batch }, isLeaving).catch(() => {
    unsaved = { ...batch, ...unsaved };
  });
}

/** Before anything is drawn. */
export async function loadUnsent(): Promise<void> {
  otherTabs.onmessage = ({ data: [key, value] }) => take(key, value);
  addEventListener("pagehide", () => save(true));
  const stored = await read("unsent", {}).catch(() => undefined);
  for (const [key, value] of Object.entries(stored?.values ?? {})) values.set(key, value);
}

export function unsent<Value>(key: string): Value | undefined {
  return (values.get(key) ?? undefined) as Value | undefined;
}

/** Without a value, forgets the key. */
export function keepUnsent(key: string, value?: unknown): void {
  take(key, value);
  otherTabs.postMessage([key, value]);
  unsaved[key] = value ?? null;
  clearTimeout(timer);
  timer = window.setTimeout(save, SAVE_AFTER_MS);
}

export function useUnsent<Value>(key: string, initial: Value): [Value, (value?: Value) => void] {
  const [, redraw] = useState({});
  useEffect(() => {
    const watcher = (changed: string): void => (changed === key ? redraw({}) : undefined);
    watchers.add(watcher);
    // It may have changed since it was drawn.
    watcher(key);
    return () => void watchers.delete(watcher);
  }, [key]);
  return [unsent<Value>(key) ?? initial, (value) => keepUnsent(key, value)];
}
