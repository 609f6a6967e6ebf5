import { say } from "./catalogue.ts";

/** The first items as `show` lays them out, then a line that counts the rest. */
export function firstRows<Item>(items: readonly Item[], most: number, show: (first: Item[]) => string): string {
  const shown = show(items.slice(0, most));
  return items.length > most ? `${shown}\n${say("report.more", { count: items.length - most })}` : shown;
}

/** For a list inside a sentence. */
export function firstNames(names: readonly string[], most: number): string[] {
  return names.length > most ? [...names.slice(0, most), "…"] : [...names];
}
