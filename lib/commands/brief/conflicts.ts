import { conflictsAt } from "../../history/conflicts.ts";
import { RESOLVER_PREFIX } from "../../protocol/pins.ts";
import { code, list, type Part, section } from "./markdown.ts";
import type { Subject } from "./subject.ts";

/** Many conflicts leave no marker, so a resolver is told the kind of each and where both sides are. */
export async function conflictsSection({ team, snapshot, task, words }: Subject): Promise<Part> {
  const { ours, theirs, messages } = await conflictsAt(team, snapshot, Number(task.id.slice(RESOLVER_PREFIX.length)));
  return section(
    words("conflicts.title"),
    list(messages),
    words("conflicts.sides", { ours: code(`git show ${ours}:FILE`), theirs: code(`git show ${theirs}:FILE`) }),
    words("conflicts.unmarked"),
  );
}
