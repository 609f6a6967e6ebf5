import { join } from "node:path";
import type { Team } from "../clone/team.ts";
import { readCommit } from "../git/commits.ts";
import { readHead, refNames } from "../git/refs.ts";
import { hasCode, type TeamError } from "../messages/errors.ts";
import { isRunId, isTeamRef, LANDED_FOLDER, RUN_REFS, RUNS_FOLDER } from "../protocol/paths.ts";
import { trailerValues } from "../protocol/trailers.ts";
import { namesIn } from "../system/files.ts";
import { isLanded, pullRequestBranch } from "./landed.ts";
import { runsNamedBy } from "./landed-record.ts";
import type { Snapshot } from "./snapshot.ts";
import { loadRun } from "./snapshot.ts";

export async function runBranches({ repo }: Team): Promise<string[]> {
  return (await refNames(repo, RUN_REFS)).filter(isRunId);
}

/** The landed runs, and the one on whose chain HEAD may be. Listing them spares reading hundreds of old runs. */
export function runsInCheckout({ checkout }: Team): string[] {
  const folders = namesIn(join(checkout, RUNS_FOLDER)).filter(isRunId);
  return [...new Set([...runsNamedBy(namesIn(join(checkout, LANDED_FOLDER))), ...folders])];
}

/** Runs that are neither landed nor cancelled. */
export async function unlandedRuns(team: Team, branches?: string[]): Promise<Snapshot[]> {
  const { ref, commit } = await readHead(team.repo);
  const mayBeOnChain =
    !ref ||
    !commit ||
    isTeamRef(ref) ||
    trailerValues((await readCommit(team.repo.objects, commit)).message, "Team-Event").length > 0;
  const landed = new Set(mayBeOnChain ? [] : runsInCheckout(team));
  const mayBeOpen = (id: string): boolean => !landed.has(id) || ref === `refs/heads/${pullRequestBranch(team, id)}`;
  const found: Snapshot[] = [];
  for (const id of (branches ?? (await runBranches(team))).filter(mayBeOpen)) {
    const snapshot = await loadRun(team, id).catch((error) => passOver(team, error));
    if (snapshot && snapshot.state.status !== "cancelled" && !(await isLanded(team, snapshot))) found.push(snapshot);
  }
  return found;
}

/** For commands that look at many runs: one that cannot be read is reported, and stops none of the others. */
export function passOver({ warn }: Team, error: unknown): undefined {
  if (!hasCode(error, "NEWER_RULES", "NEWER_FORMAT", "RUN_UNREADABLE")) throw error;
  warn?.(error as TeamError);
}
