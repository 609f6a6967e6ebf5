import type { Team } from "../../clone/team.ts";
import { readCommit } from "../../git/commits.ts";
import { TeamError } from "../../messages/errors.ts";
import { isWithin } from "../../protocol/globs.ts";
import { LANDED_FOLDER, RUN_REFS, RUNS_FOLDER } from "../../protocol/paths.ts";
import { handEdits, type Staged, stagedFileProblems } from "./staged.ts";
import { draftTrailers, trailersRefused } from "./trailers.ts";

/** Judges a commit outside every attempt's worktree. */
export async function judgeOrdinaryCommit(team: Team, staged: Staged): Promise<void> {
  if (staged.ref?.startsWith(RUN_REFS))
    throw new TeamError("COMMIT_ON_RUN", { run: staged.ref.slice(RUN_REFS.length) });
  const [edits, faults] = await Promise.all([handEdits(team, staged), stagedFileProblems(team, staged)]);
  if (edits.length > 0) throw new TeamError("STATE_COMMIT_REFUSED", {}, { problems: [...edits, ...faults] });
  if (faults.length > 0) throw new TeamError("COMMIT_REFUSED", {}, { problems: faults });
}

/** Only team writes events. A commit that brings a run's records along, or amends one that did, may quote them. */
export async function judgeOrdinaryMessage(team: Team, { head, differences }: Staged, message: string): Promise<void> {
  if (differences.some(({ path }) => isWithin(path, RUNS_FOLDER) || isWithin(path, LANDED_FOLDER))) return;
  const eventsIn = async (text: string): Promise<string[]> =>
    (await draftTrailers(team, text)).filter((line) => /^team-event:/i.test(line));
  const earlier = head ? await eventsIn((await readCommit(team.repo.objects, head)).message) : [];
  const forged = (await eventsIn(message)).filter((line) => !earlier.includes(line));
  if (forged.length > 0) throw trailersRefused(forged);
}
