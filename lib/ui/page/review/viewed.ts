import type { ShownFile } from "../../reads.ts";
import { keepUnsent, unsent, useUnsent } from "../unsent.ts";

/** A mark is for one version of a file. With `earlier`, the file has changed since. */
export type Viewed = "yes" | "earlier" | "no";

type Marks = [path: string, version: string][];

const keyOf = (run: string): string => `${run} viewed`;
const versionOf = ({ after }: ShownFile): string => `${after?.mode} ${after?.oid}`;

export function useViewed(run: string): (file: ShownFile) => Viewed {
  const marks = new Map(useUnsent<Marks>(keyOf(run), [])[0]);
  return (file) => (!marks.has(file.path) ? "no" : marks.get(file.path) === versionOf(file) ? "yes" : "earlier");
}

export function markViewed(run: string, file: ShownFile, isViewed: boolean): void {
  const others = (unsent<Marks>(keyOf(run)) ?? []).filter(([path]) => path !== file.path);
  keepUnsent(keyOf(run), isViewed ? [...others, [file.path, versionOf(file)]] : others);
}
