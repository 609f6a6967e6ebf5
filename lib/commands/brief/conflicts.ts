import { conflictMessages, readCommit } from "../../git/commits.ts";
import { commitOfEvent } from "../../history/snapshot.ts";
import { RESOLVER_PREFIX } from "../../protocol/pins.ts";
import { code, list, type Part, section } from "./markdown.ts";
import type { Subject } from "./subject.ts";

/** Many conflicts leave no marker, so a resolver is told the kind of each and where both sides are. */
export async function conflictsSection({ team, snapshot, task, words }: Subject): Promise<Part> {
  const merge = await commitOfEvent(team, snapshot, Number(task.id.slice(RESOLVER_PREFIX.length)));
  const [ours = "", theirs = ""] = (await readCommit(team.repo.objects, merge)).parents;
  return section(
    words("conflicts.title"),
    list(await conflictMessages(team.repo, ours, theirs)),
    words("conflicts.sides", { ours: code(`git show ${ours}:FILE`), theirs: code(`git show ${theirs}:FILE`) }),
    words("conflicts.unmarked"),
  );
}
