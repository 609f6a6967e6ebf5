import type { LandedRecord } from "../generated/types.ts";
import { treeOf } from "../git/commits.ts";
import type { ObjectReader } from "../git/objects.ts";
import { folderAt, textAt } from "../git/trees.ts";
import { TeamError } from "../messages/errors.ts";
import { isRunId, LANDED_FOLDER, landedPath, requireKnownFormat } from "../protocol/paths.ts";
import { requireKnownRules } from "../protocol/rules.ts";

/** The runs that some file names in the folder of records stand for. */
export function runsNamedBy(names: Iterable<string>): string[] {
  return [...names].flatMap((name) => (name.endsWith(".json") && isRunId(name.slice(0, -5)) ? name.slice(0, -5) : []));
}

/** The object id of each record that a commit holds, by run. */
export async function landedIn(objects: ObjectReader, commit: string | undefined): Promise<Map<string, string>> {
  return commit ? landedInTree(objects, await treeOf(objects, commit)) : new Map();
}

export async function landedInTree(objects: ObjectReader, tree: string): Promise<Map<string, string>> {
  const folder = await folderAt(objects, tree, LANDED_FOLDER);
  return new Map(runsNamedBy(folder.keys()).map((run) => [run, folder.get(`${run}.json`)?.oid as string]));
}

/** A run's record as a commit holds it. It fits its schema, and is not verified. */
export async function readLanded(
  objects: ObjectReader,
  run: string,
  commit: string,
): Promise<LandedRecord | undefined> {
  const text = await textAt(objects, await treeOf(objects, commit), landedPath(run));
  if (text === undefined) return undefined;
  const { schema } = await import("../generated/landed.js");
  try {
    const record: LandedRecord = JSON.parse(text);
    requireKnownRules(run, record.rules);
    requireKnownFormat(record.format);
    if (schema.validate(record) && record.run === run) return record;
  } catch (cause) {
    if (cause instanceof TeamError) throw cause;
  }
  throw new TeamError("RUN_UNREADABLE", { run, commit });
}
