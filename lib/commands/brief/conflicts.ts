import type { Team } from "../../clone/team.ts";
import { conflictMessages, readCommit } from "../../git/commits.ts";
import { commitOfEvent, type Snapshot } from "../../history/snapshot.ts";
import { RESOLVER_PREFIX } from "../../protocol/pins.ts";
import { code, list, type Part, section } from "./markdown.ts";

/** Many conflicts leave no marker, so a resolver is told the kind of each and where both sides are. */
export async function conflictsSection(team: Team, snapshot: Snapshot, resolver: string): Promise<Part> {
  const merge = await commitOfEvent(team, snapshot, Number(resolver.slice(RESOLVER_PREFIX.length)));
  const [ours = "", theirs = ""] = (await readCommit(team.repo.objects, merge)).parents;
  return section(
    "Conflicts",
    list(await conflictMessages(team.repo, ours, theirs)),
    `See the run's side of a file with ${code(`git show ${ours}:FILE`)}, and the base's with ${code(`git show ${theirs}:FILE`)}.`,
    "Where a file is binary, moved or deleted on one side, it has no markers and git has merely left one version in place. Decide each of those too, and say in your summary what you chose.",
  );
}
