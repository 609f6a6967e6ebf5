// What a person has typed or ticked on the page and not yet sent. A browser would lose it with each new port.
import { localPath } from "../clone/local.ts";
import type { Team } from "../clone/team.ts";
import { readJson, replaceFile } from "../system/files.ts";

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

type Entries = Record<string, { value: unknown; savedAt: number }>;

const fileOf = ({ repo }: Team): string => localPath(repo, "dashboard.json");

function freshEntries(team: Team): [string, Entries[string]][] {
  return Object.entries(readJson<Entries>(fileOf(team)) ?? {}).filter(
    ([, { savedAt }]) => Date.now() - savedAt < KEPT_MS,
  );
}

export function readUnsent(team: Team): Record<string, unknown> {
  return Object.fromEntries(freshEntries(team).map(([key, { value }]) => [key, value]));
}

/** `null` forgets a key. */
export function saveUnsent(team: Team, values: Record<string, unknown>): void {
  const entries = new Map(freshEntries(team));
  for (const [key, value] of Object.entries(values)) {
    if (value === null) entries.delete(key);
    else entries.set(key, { value, savedAt: Date.now() });
  }
  replaceFile(fileOf(team), JSON.stringify(Object.fromEntries(entries)), 0o600);
}
