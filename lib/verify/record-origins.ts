import { isDeepStrictEqual } from "node:util";
import { readCommit } from "../git/commits.ts";
import type { ObjectReader } from "../git/objects.ts";
import { git } from "../git/process.ts";
import type { Repository } from "../git/repository.ts";
import { landedIn } from "../history/landed-record.ts";
import { hasCode } from "../messages/errors.ts";
import { LANDED_FOLDER } from "../protocol/paths.ts";
import { jsonIn } from "./history.ts";

/** How the record of a landed run came into a commit's history. */
export interface RecordOrigin {
  run: string;
  /** The first commit that holds the record. */
  writer: string;
  /** `writer` is where a shallow clone's history ends, so the record may be much older. */
  isCut: boolean;
  /** The merges that brought it in through a parent other than their first, the earliest first. */
  merges: { commit: string; parent: string }[];
  /** The commits that put it in place of another record of the same run, each with a commit that holds that one. */
  replacements: { commit: string; earlier: string }[];
}

/** Records are compared by value, so a formatter may rewrite them. */
export async function isSameRecord(objects: ObjectReader, one?: string, other?: string): Promise<boolean> {
  if (one === other || !one || !other) return one === other;
  const value = await jsonIn(objects, one);
  return value !== undefined && isDeepStrictEqual(value, await jsonIn(objects, other));
}

/** The runs whose record is new or different in `after`. Both map runs to object ids. */
export async function changedRecords(
  objects: ObjectReader,
  before: Map<string, string>,
  after: Map<string, string>,
): Promise<string[]> {
  const changed: string[] = [];
  for (const [run, oid] of after) if (!(await isSameRecord(objects, before.get(run), oid))) changed.push(run);
  return changed;
}

/** Undefined for a commit beyond the end of a shallow clone. */
function recordsOf(objects: ObjectReader, commit: string | undefined): Promise<Map<string, string> | undefined> {
  return landedIn(objects, commit).catch((error) =>
    hasCode(error, "OBJECT_MISSING") ? undefined : Promise.reject(error),
  );
}

/**
 * Follows each run's record back from a commit, through merges, to where it first appeared. A record that was
 * reformatted, or removed and brought back, is therefore still the one that landed.
 */
export async function recordOriginsOf(
  repo: Repository,
  from: string,
  runs: readonly string[],
): Promise<RecordOrigin[]> {
  if (runs.length === 0) return [];
  const { objects } = repo;
  const wanted = await landedIn(objects, from);
  const pending = new Set(runs);
  const others = new Map<string, string>();
  const origins: RecordOrigin[] = [];
  const listing = await git(repo, ["rev-list", "--first-parent", "--reverse", from, "--", `:(top)${LANDED_FOLDER}`]);
  for (const commit of listing.split("\n").filter(Boolean)) {
    const { parents } = await readCommit(objects, commit);
    const [own, first] = await Promise.all([landedIn(objects, commit), recordsOf(objects, parents[0])]);
    const due = new Set<string>();
    for (const run of [...pending].filter((each) => own.has(each) && own.get(each) !== first?.get(each))) {
      if (await isSameRecord(objects, own.get(run), wanted.get(run))) due.add(run);
      else others.set(run, commit);
    }
    const note = (origin: RecordOrigin): void => {
      const earlier = others.get(origin.run);
      if (earlier) origin.replacements.push({ commit, earlier });
      for (const set of [pending, due]) set.delete(origin.run);
      origins.push(origin);
    };
    for (const parent of due.size > 0 ? parents.slice(1) : []) {
      const held = await recordsOf(objects, parent);
      const brought: string[] = [];
      for (const run of due) if (await isSameRecord(objects, held?.get(run), own.get(run))) brought.push(run);
      for (const origin of await recordOriginsOf(repo, parent, brought))
        note({ ...origin, merges: [...origin.merges, { commit, parent }] });
    }
    for (const run of due) note({ run, writer: commit, isCut: !first, merges: [], replacements: [] });
    if (pending.size === 0) break;
  }
  return origins;
}
