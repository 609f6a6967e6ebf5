import { forkOf, isAncestor } from "../git/commits.ts";
import { type Merged, type MergeRequest, mergeTrees } from "../git/merge.ts";
import type { ObjectReader } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import { entryAt, fileAt } from "../git/trees.ts";
import { problem } from "../messages/errors.ts";
import { isRecord, type Schema, schemaProblems } from "../project/validation.ts";
import { requireKnownFormat, runFolder } from "../protocol/paths.ts";
import { requireKnownRules } from "../protocol/rules.ts";
import { refuse, type Site, violation } from "./violation.ts";

/** What verification needs of a repository, or of an evidence file. */
export interface History {
  objects: ObjectReader;
  isAncestor(ancestor: string, commit: string): Promise<boolean>;
  /** Git's own merge of two commits, and where they forked. An evidence file has no git to ask. */
  merge?(request: MergeRequest): Promise<Merged & { fork: string }>;
}

export function historyOf(repo: Repository): History {
  return {
    objects: repo.objects,
    isAncestor: (ancestor, commit) => isAncestor(repo, ancestor, commit),
    async merge(request) {
      const { ours, theirs, from } = request;
      const [merged, fork] = await Promise.all([mergeTrees(repo, request), from ?? forkOf(repo, ours, theirs)]);
      return { ...merged, fork };
    },
  };
}

/** The id of a run's folder in a tree, which names all its records at once. */
export async function recordsIn(objects: ObjectReader, tree: string, run: string): Promise<string | undefined> {
  return (await entryAt(objects, tree, runFolder(run)))?.oid;
}

/** Undefined for a file that is missing or is not JSON. */
export async function jsonAt(objects: ObjectReader, tree: string, path: string): Promise<unknown> {
  const entry = await fileAt(objects, tree, path);
  return entry && jsonIn(objects, entry.oid);
}

export async function jsonIn(objects: ObjectReader, oid: string): Promise<unknown> {
  const content = await objects.read(oid);
  try {
    return JSON.parse(content.toString());
  } catch {
    return undefined;
  }
}

/** A record exactly as its schema has it. Unlike a file that a person writes, it is not tidied first. */
export async function storedAt<Value>(
  objects: ObjectReader,
  site: Site & { tree: string },
  path: string,
  schema: Schema<Value>,
): Promise<Value> {
  return requireStored(site, path, await jsonAt(objects, site.tree, path), schema);
}

export function requireStored<Value>(site: Site, path: string, value: unknown, schema: Schema<Value>): Value {
  if (!isRecord(value)) throw violation(site, problem("RECORD_MALFORMED", { path }));
  if (typeof value.format === "number") requireKnownFormat(value.format);
  if (typeof value.rules === "number") requireKnownRules(site.run, value.rules);
  if (!schema.validate(value)) {
    const reasons = schemaProblems(schema, value).map((each) => ({ ...each, file: path }));
    refuse(site, [problem("RECORD_MALFORMED", { path }), ...reasons]);
  }
  return value as Value;
}
