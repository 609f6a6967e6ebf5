import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { localPath } from "../../clone/local.ts";
import type { Team } from "../../clone/team.ts";
import { TeamError } from "../../messages/errors.ts";
import { ifPresent, namesIn } from "../../system/files.ts";
import { holdersOf } from "../../system/lock.ts";
import { isRunning } from "../../system/processes.ts";
import type { Finding } from "./finding.ts";

/** Git holds a ref's lock for an instant. Breaking a live one corrupts the outcome, so the margin is wide. */
const DEAD_LOCK_AGE_MS = 60_000;

export async function gitLocks({ repo }: Team): Promise<Finding[]> {
  const refs = join(repo.commonDir, "refs");
  const ours = (ifPresent(() => readdirSync(refs, { recursive: true, encoding: "utf8" })) ?? [])
    .filter((name) => /(^|\/)team\/.*\.lock$/.test(name))
    .map((name) => join(refs, name));
  // The user's own commands hold these, for as long as an editor stays open.
  const theirs = [
    join(repo.gitDir, "index.lock"),
    ...["packed-refs.lock", "reftable/tables.list.lock"].map((name) => join(repo.commonDir, name)),
  ];
  return [...ours, ...theirs].flatMap((lock): Finding[] => {
    const isOld = (): boolean =>
      Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > DEAD_LOCK_AGE_MS;
    if (!statSync(lock, { throwIfNoEntry: false })) return [];
    if (!isOld()) return [{ error: new TeamError("YOUNG_LOCK", { lock }), advisory: true }];
    if (theirs.includes(lock)) return [{ error: new TeamError("USERS_LOCK", { lock }) }];
    return [{ error: new TeamError("DEAD_LOCK", { lock }), repair: () => isOld() && rmSync(lock) }];
  });
}

export async function ownLocks({ repo }: Team): Promise<Finding[]> {
  const folder = localPath(repo, "locks");
  return namesIn(folder).flatMap((name) =>
    holdersOf(join(folder, name))
      .filter((holder) => !isRunning(holder))
      .map((holder) => ({
        error: new TeamError("DEAD_LOCK", { lock: join(folder, name) }),
        // The next command that needs it takes it over anyway.
        advisory: true,
        repair: () => rmSync(join(folder, name, holder.name), { force: true }),
      })),
  );
}
