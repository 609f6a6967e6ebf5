import type { FileHistory, StoredState, TaskRecord, Usage } from "../generated/types.ts";
import { FORMAT_VERSION } from "./paths.ts";

/** state.json, indexed. Records are never changed in place, so states share them. */
export interface RunState extends Omit<StoredState, "tasks" | "files"> {
  tasks: Map<string, TaskRecord>;
  files: Map<string, FileHistory>;
}

export function emptyState(run: string): RunState {
  return {
    format: FORMAT_VERSION,
    run,
    sequence: 0,
    status: "active",
    changedAt: 0,
    tasks: new Map(),
    files: new Map(),
  };
}

export function indexState(stored: StoredState): RunState {
  const state: RunState = { ...stored, tasks: new Map(), files: new Map() };
  stored.tasks.forEach((record) => void state.tasks.set(record.id, record));
  stored.files.forEach((history) => void state.files.set(history.path, history));
  return state;
}

/** A line for each task and file, so that `git show` on an event shows only what it changed. */
export function serializeState(state: RunState): string {
  const { format, run, sequence, status, question, changedAt, checkedAt, syncedTo, tookIn, added, told } = state;
  const head = JSON.stringify(
    { format, run, sequence, status, question, changedAt, checkedAt, syncedTo, tookIn, added, told },
    null,
    2,
  );
  return `${head.slice(0, -2)},\n  "tasks": ${rows(state.tasks)},\n  "files": ${rows(state.files)}\n}\n`;
}

const rowCache = new WeakMap<object, string>();

function rows(records: Map<string, object>): string {
  const lines: string[] = [];
  records.forEach((record) => {
    let line = rowCache.get(record);
    if (line === undefined) {
      line = JSON.stringify(record);
      rowCache.set(record, line);
    }
    lines.push(line);
  });
  return lines.length === 0 ? "[]" : `[\n    ${lines.join(",\n    ")}\n  ]`;
}

export function recordOf(state: RunState, id: string): TaskRecord {
  return state.tasks.get(id) ?? { id, attempt: 0 };
}

/** Changes a draft's record. An undefined value removes its key. */
export function updateRecord(draft: RunState, id: string, patch: Partial<TaskRecord>): void {
  const entries = Object.entries({ ...recordOf(draft, id), ...patch }).filter(([, value]) => value !== undefined);
  draft.tasks.set(id, Object.fromEntries(entries) as unknown as TaskRecord);
}

export function openRecords(state: RunState): TaskRecord[] {
  return [...state.tasks.values()].filter((record) => record.open);
}

/** Attempts that an agent holds; a gate that waits is open too, but has no token. */
export function claimedRecords(state: RunState): TaskRecord[] {
  return openRecords(state).filter((record) => record.open?.tokenHash);
}

const USAGE_KEYS = ["ms", "inputTokens", "outputTokens", "costUsd"] as const;

export function addUsage(...usages: (Usage | undefined)[]): Usage | undefined {
  const given = usages.filter((usage) => usage !== undefined);
  if (given.length === 0) return undefined;
  const total: Usage = {};
  for (const key of USAGE_KEYS) {
    if (given.some((usage) => usage[key] !== undefined))
      total[key] = given.reduce((sum, usage) => sum + (usage[key] ?? 0), 0);
  }
  return total;
}
