import type { Team } from "../clone/team.ts";
import { readCommit } from "../git/commits.ts";
import { conflictMessages } from "../git/merge.ts";
import { commitOfEvent, mergeOrigin, readSnapshot, type Snapshot } from "./snapshot.ts";

/** The two sides of the conflicts that an event recorded, and what git said of them. */
export async function conflictsAt(
  team: Team,
  snapshot: Snapshot,
  sequence: number,
): Promise<{ ours: string; theirs: string; messages: string[] }> {
  const { repo } = team;
  const { run } = snapshot.state;
  const commit = await commitOfEvent(team, snapshot, sequence);
  const [ours = "", theirs] = (await readCommit(repo.objects, commit)).parents;
  // A person's change has one parent, and names their commit.
  if (!theirs)
    return { ours, theirs: (await readSnapshot(repo.objects, run, commit)).state.tookIn ?? "", messages: [] };
  const from = mergeOrigin(await readSnapshot(repo.objects, run, ours));
  return { ours, theirs, messages: await conflictMessages(repo, { ours, theirs, from }) };
}
