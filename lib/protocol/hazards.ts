// The changes that no scope permits. The caller reads the folders and links that these rules ask about.

import { posix } from "node:path";
import type { Change } from "../generated/types.ts";
import { leavesProject } from "./globs.ts";
import { STATE_FOLDER } from "./paths.ts";
import { folded } from "./text.ts";

const MOST_LINK_HOPS = 32;

export type Hazard = Pick<Change, "barred" | "leadsTo">;

/** The names in one folder of the tree that a change leads to. */
export interface Folder {
  has(name: string): boolean;
  names(): string[];
}

export interface ChangedPlace {
  path: string;
  isNew: boolean;
  /** Before or after the change. */
  isSubmodule: boolean;
  /** The folder that holds each segment of the path, the project's root first. */
  folders: Folder[];
}

/** What bars a change because of where it lies. */
export function placeHazard({ path, isNew, isSubmodule, folders }: ChangedPlace): Hazard | undefined {
  if (isSubmodule) return { barred: "submodule" };
  for (const [depth, name] of path.split("/").entries()) {
    const folder = folders[depth] as Folder;
    if (depth > 0 && folder.has(STATE_FOLDER)) return { barred: "nested-project" };
    if (isNew && folder.has(name) && twinsIn(folder).has(folded(name))) return { barred: "case-twin" };
  }
  return undefined;
}

const twinCache = new WeakMap<Folder, Set<string>>();

/** The names that a case-insensitive file system could not keep apart. */
function twinsIn(folder: Folder): Set<string> {
  let twins = twinCache.get(folder);
  if (!twins) {
    // Of two twins, at least one has a capital or a letter beyond ASCII. Most names have neither.
    const unfolded = folder.names().filter((name) => /[^ -@[-~]/.test(name));
    const names = unfolded.map(folded).sort();
    const isTwin = (name: string): boolean => folded(name) !== name && folder.has(folded(name));
    twins = new Set([
      ...names.filter((name, index) => name === names[index + 1]),
      ...unfolded.filter(isTwin).map(folded),
    ]);
    twinCache.set(folder, twins);
  }
  return twins;
}

/**
 * Follows a link to its end. It yields each path on the way, and the caller answers with the target of the
 * link at that path, or with undefined if there is none.
 */
export function* linkHazard(path: string, hops = 0): Generator<string, Hazard, string | undefined> {
  const segments = path.split("/");
  for (let depth = 1; depth <= segments.length; depth++) {
    const link = segments.slice(0, depth).join("/");
    const target = (yield link)?.replaceAll("\\", "/");
    if (target === undefined) continue;
    // After a name, `..` depends on what that name is, and a later change could make it a link.
    const isUnsafe = hops === MOST_LINK_HOPS || leavesProject(target.replace(/^(\.\.?(\/|$))+/, ""));
    const next = posix.join(posix.dirname(link), target, ...segments.slice(depth)).replace(/\/$/, "");
    if (isUnsafe || leavesProject(next)) return { barred: "outside-link" };
    return yield* linkHazard(next === "." ? "" : next, hops + 1);
  }
  return { leadsTo: path };
}
