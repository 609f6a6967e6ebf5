import { join } from "node:path";
import { requirePerson, type Team } from "../../clone/team.ts";
import { treeOf } from "../../git/commits.ts";
import type { ObjectReader } from "../../git/objects.ts";
import { readHead } from "../../git/refs.ts";
import { type Edits, editTree, entryAt, FILE_MODE, folderAt, nameOf, textAt } from "../../git/trees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { runsNamedBy } from "../../history/landed-record.ts";
import { TeamError } from "../../messages/errors.ts";
import {
  ARTIFACTS_FOLDER,
  INDEX_ATTRIBUTES,
  INDEX_FILE,
  type IndexedRun,
  indexRow,
  lastStepOf,
  withRows,
  withUnionMerge,
} from "../../protocol/artifact-index.ts";
import { isRunId, LANDED_FOLDER, landedPath, RUNS_FOLDER, runFilePath, runIdsIn } from "../../protocol/paths.ts";
import type { RunState } from "../../protocol/state.ts";
import { readIfPresent, replaceFile } from "../../system/files.ts";

type Reader = (path: string) => Promise<string | undefined> | string | undefined;

/** A run as a tree has it: in its record, or in its folder. */
async function indexedRun(objects: ObjectReader, tree: string, run: string): Promise<IndexedRun> {
  const read = async (path: string) => JSON.parse((await textAt(objects, tree, path)) ?? "");
  if (await entryAt(objects, tree, landedPath(run))) return { ...(await read(landedPath(run))), status: "complete" };
  const [header, plan, state] = await Promise.all(
    (["run", "plan", "state"] as const).map((file) => read(runFilePath(run, file))),
  );
  return { ...header, run, goal: plan.goal, step: lastStepOf(header, plan), status: state.status };
}

/** Rows for the runs in a tree that have documents, and that the index does not name yet. */
async function missingRows(objects: ObjectReader, tree: string, index: string): Promise<string[]> {
  const namesUnder = async (folder: string): Promise<string[]> =>
    Array.from((await folderAt(objects, tree, folder)).keys(), nameOf);
  const listed = new Set(runIdsIn(index));
  // A folder of documents ends like its run's id, so no other run's files are read.
  const endings = new Set((await namesUnder(ARTIFACTS_FOLDER)).map((name) => name.slice(-6)));
  if (endings.size === 0) return [];
  const rows: string[] = [];
  for (const id of new Set([...runsNamedBy(await namesUnder(LANDED_FOLDER)), ...(await namesUnder(RUNS_FOLDER))])) {
    if (!isRunId(id) || listed.has(id) || !endings.has(id.slice(-6))) continue;
    try {
      const run = await indexedRun(objects, tree, id);
      const documents = await namesUnder(run.artifacts);
      if (documents.length > 0) rows.push(indexRow(run, documents));
    } catch (cause) {
      throw new TeamError("RUN_UNREADABLE", { run: id, commit: "HEAD" }, { cause });
    }
  }
  return rows;
}

async function indexFiles(objects: ObjectReader, tree: string, read: Reader): Promise<Map<string, string>> {
  const [index = "", attributes = ""] = [await read(INDEX_FILE), await read(INDEX_ATTRIBUTES)];
  const rows = await missingRows(objects, tree, index);
  if (rows.length === 0) return new Map();
  const files = new Map([[INDEX_FILE, withRows(index, rows)]]);
  if (withUnionMerge(attributes) !== attributes) files.set(INDEX_ATTRIBUTES, withUnionMerge(attributes));
  return files;
}

/** A landing's tree with a row for each landed run. An index that the run has pinned is left to a later landing. */
export async function withIndex(writer: ObjectWriter, tree: string, state: RunState): Promise<string> {
  const { objects } = writer;
  const pins = [...state.tasks.values()].flatMap(({ done }) => done?.pins ?? []);
  const edits: Edits = new Map();
  for (const [path, text] of await indexFiles(objects, tree, (each) => textAt(objects, tree, each))) {
    const { mode = FILE_MODE } = (await entryAt(objects, tree, path)) ?? {};
    if (mode !== FILE_MODE || pins.some((pin) => pin.path === path)) return tree;
    edits.set(path, { mode, oid: await writer.write("blob", Buffer.from(text)) });
  }
  return edits.size > 0 ? editTree(writer, tree, edits) : tree;
}

/** Adds the rows that the checkout's index lacks, such as those of runs that a pull request merged. */
export async function updateIndex(team: Team): Promise<{ files: string[] }> {
  requirePerson(team, "index");
  const { repo, checkout } = team;
  const { commit } = await readHead(repo);
  if (!commit) throw new TeamError("NOT_INITIALISED", {});
  const tree = await treeOf(repo.objects, commit);
  const files = await indexFiles(repo.objects, tree, (path) => readIfPresent(join(checkout, path)));
  for (const [path, text] of files) replaceFile(join(checkout, path), text);
  return { files: [...files.keys()] };
}
