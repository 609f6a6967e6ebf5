import type { Team } from "../../clone/team.ts";
import { mergeTrees } from "../../git/merge.ts";
import { diffTrees, type Edits, editTree, filesUnder } from "../../git/trees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { mergeOrigin, readRecords, type Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { landedRecord, serializeLanded } from "../../protocol/landed-record.ts";
import { landedPath, runFolder } from "../../protocol/paths.ts";
import { pinnedPaths } from "../../protocol/pins.ts";
import { hasRule } from "../../protocol/rules.ts";
import { requireLastStep } from "../../protocol/step-checks.ts";
import { requireProjectIn } from "../settle/merge-base.ts";

const sealedTrees = new WeakMap<Snapshot, string>();

/** The run's last files, with its one record in place of its folder. Undefined for a run that keeps its folder. */
export async function sealedTree(writer: ObjectWriter, snapshot: Snapshot): Promise<string | undefined> {
  if (!hasRule(snapshot.run.header, "landedRecord")) return undefined;
  const tree = sealedTrees.get(snapshot) ?? (await seal(writer, snapshot));
  sealedTrees.set(snapshot, tree);
  return tree;
}

async function seal(writer: ObjectWriter, snapshot: Snapshot): Promise<string> {
  const { run, state, tip, tree } = snapshot;
  const record = landedRecord(run, state, tip, await readRecords(writer.objects, snapshot));
  const folder = await filesUnder(writer.objects, tree, runFolder(state.run));
  const edits: Edits = new Map(folder.map(({ path }) => [path, undefined]));
  return editTree(writer, tree, edits.set(landedPath(state.run), await writer.file(serializeLanded(record))));
}

/** A commit for a merge or a check to look at. No ref ever holds it. */
export function scratchCommit(writer: ObjectWriter, tree: string, parent: string): Promise<string> {
  return writer.commit({ tree, parents: [parent], message: "chore(team): try a landing\n", sign: false });
}

/** The merge of a run into a commit, if that is clean and leaves every pinned file as it was pinned. */
export async function landingTree(team: Team, writer: ObjectWriter, snapshot: Snapshot, onto: string): Promise<string> {
  const { repo } = team;
  const { run, state, tip } = snapshot;
  requireLastStep(run);
  const sealed = await sealedTree(writer, snapshot);
  const theirs = sealed ? await scratchCommit(writer, sealed, tip) : tip;
  const { tree, conflicts } = await mergeTrees(repo, { ours: onto, theirs, from: mergeOrigin(snapshot) });
  if (conflicts.length > 0) throw new TeamError("LAND_CONFLICT", { run: state.run, paths: conflicts });
  await requireProjectIn(team, snapshot, tree);
  const pinned = pinnedPaths(state);
  const changed = (await diffTrees(repo.objects, snapshot.tree, tree)).map(({ path }) => path);
  const paths = changed.filter((path) => pinned.has(path));
  if (paths.length > 0) throw new TeamError("LAND_CHANGES_PINS", { run: state.run, paths });
  return tree;
}
