import { requirePerson, type Team } from "../../clone/team.ts";
import type { ChangeEvent } from "../../generated/types.ts";
import { describeChanges } from "../../git/changes.ts";
import { diffTrees, type Edits, editTree } from "../../git/trees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { requireUnlanded } from "../../history/landed.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import type { Recorded } from "../../journal/prepared.ts";

/** What a person changed, as edits to the run's last files. */
export interface PersonChange extends Pick<ChangeEvent, "quote" | "ref" | "authors" | "conflicts" | "handoff"> {
  edits: Edits;
}

/** Lets a person's own edits join a run. `propose` is called again if another writer comes first. */
export function recordPersonChange(
  team: Team,
  run: string,
  propose: (snapshot: Snapshot, writer: ObjectWriter) => Promise<PersonChange>,
): Promise<Recorded> {
  requirePerson(team, "land");
  const { objects } = team.repo;
  return recordEvent(team, run, async (now, writer) => {
    await requireUnlanded(team, now);
    const { edits, ...account } = await propose(now, writer);
    const tree = await editTree(writer, now.tree, edits);
    const changes = await describeChanges(objects, tree, await diffTrees(objects, now.tree, tree));
    return changes.length > 0 ? { event: { type: "change", ...account, changes }, edits } : undefined;
  });
}
