import type { Team } from "../../clone/team.ts";
import { git } from "../../git/process.ts";
import { landedIn } from "../../history/landed-record.ts";
import { TeamError } from "../../messages/errors.ts";
import { isRunId, LANDED_FOLDER, RUN_REFS, RUNS_FOLDER, runIdsIn } from "../../protocol/paths.ts";
import { requireVerified } from "../../verify/branch.ts";
import { runsIn } from "../../verify/origins.ts";
import { verify } from "../verify/verify.ts";

/** Verifies the runs in a push: their branches, and those that landed in commits that no remote has yet. */
export async function prePush(team: Team, input: string): Promise<void> {
  for (const line of input.trim().split("\n")) {
    // The first field is what the user typed, and may hold blanks.
    const [commit = "", ref = "", before = ""] = line.split(" ").slice(-3);
    if (/^0*$/.test(commit)) continue;
    if (ref.startsWith(RUN_REFS)) {
      const run = ref.slice(RUN_REFS.length);
      if (!isRunId(run)) throw new TeamError("NOT_A_RUN_BRANCH", { name: run });
      await requireVerified(team, run, commit, { incremental: true });
    } else if (/^refs\/heads\/(?!team\/work\/)/.test(ref)) {
      for (const run of await landedSince(team, before, commit)) await verify(team, { revision: commit, run });
    }
  }
}

async function landedSince({ repo }: Team, before: string, commit: string): Promise<string[]> {
  const log = [
    "log",
    "--first-parent",
    "--no-show-signature",
    "--no-follow",
    "--no-renames",
    "--name-only",
    "--format=",
  ];
  const range = ["--ignore-missing", commit, "--not", "--remotes", before];
  const paths = await git(repo, [...log, ...range, "--", RUNS_FOLDER, LANDED_FOLDER]);
  const touched = new Set(runIdsIn(paths));
  const held = [...((await runsIn(repo, commit))?.keys() ?? []), ...(await landedIn(repo.objects, commit)).keys()];
  return held.filter((run) => touched.has(run));
}
