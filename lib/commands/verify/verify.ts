import type { RunOption, Team } from "../../clone/team.ts";
import { resolveCommit } from "../../git/commits.ts";
import { readHead } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { landedIn } from "../../history/landed-record.ts";
import { passOver } from "../../history/run-list.ts";
import { chooseRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { isRunId } from "../../protocol/paths.ts";
import { verifyProposal } from "../../verify/incoming.ts";
import { changedRuns, originsOf, runsIn } from "../../verify/origins.ts";
import { recordOriginsOf } from "../../verify/record-origins.ts";
import type { Verified, VerifiedRun } from "../../verify/report.ts";
import { type RunBranch, runBranchesOf, Verifier } from "../../verify/verifier.ts";

export { type RefUpdate, verifyPush } from "../../verify/incoming.ts";
export type { Verified, VerifiedRun } from "../../verify/report.ts";
export { Violation } from "../../verify/violation.ts";

export interface VerifyOptions extends RunOption {
  /** A commit whose runs are checked, or a run's id. Default: HEAD, and every run branch too. */
  revision?: string;
  /** Checks what merging `revision` would bring into this commit, as for a pull request. */
  base?: string;
}

/** Checks the promises from history. Throws a Violation, which names the first bad commit and its rule. */
export async function verify(team: Team, options: VerifyOptions = {}): Promise<Verified> {
  const { repo } = team;
  const namesRun = isRunId(options.revision ?? "");
  const revision = namesRun ? undefined : options.revision;
  const given = namesRun ? options.revision : (options.run ?? (revision ? undefined : team.attempt?.run));
  const only = given && (await chooseRun(team, { run: given }));
  const all = await runBranchesOf(repo);
  const verifier = new Verifier(repo, all);
  const wanted = all.filter(({ run }) => !only || run === only);
  if (options.base) {
    const head = revision ?? (only ? wanted[0]?.tip : undefined) ?? "HEAD";
    return verifyProposal(repo, verifier, await requireCommit(repo, options.base), await requireCommit(repo, head));
  }

  // In an attempt's worktree, HEAD is scratch.
  const head = team.attempt ? undefined : (await readHead(repo)).commit;
  const commit = revision ? await requireCommit(repo, revision) : head;
  const branches = revision ? wanted.filter(({ tip }) => tip === commit) : preferLocal(wanted);
  const reports = new Map<string, VerifiedRun>();
  const note = ({ report }: { report: VerifiedRun }): unknown => reports.set(`${report.run} ${report.commit}`, report);
  for (const { run, tip } of branches) {
    // A later version's branch is only reported. Once such a run is part of the commit, nothing can vouch for that.
    await verifier
      .branch(run, tip)
      .then(note, (error) => (only || revision ? Promise.reject(error) : passOver(team, error)));
  }
  const held = changedRuns(undefined, await runsIn(repo, commit)).filter(
    (run) => (!only || run === only) && !branches.some((branch) => branch.run === run && branch.tip === commit),
  );
  for (const origin of commit ? await originsOf(repo, commit, held) : []) note(await verifier.landed(origin));
  const recorded = [...(await landedIn(repo.objects, commit)).keys()].filter((run) => !only || run === only);
  for (const origin of commit ? await recordOriginsOf(repo, commit, recorded) : [])
    note(await verifier.recorded(origin));
  if (only && reports.size === 0) throw new TeamError("UNKNOWN_RUN", { run: only });
  return { runs: [...reports.values()] };
}

function preferLocal(branches: RunBranch[]): RunBranch[] {
  const local = new Set(branches.filter(({ isRemote }) => !isRemote).map(({ run }) => run));
  return branches.filter(({ run, isRemote }) => !isRemote || !local.has(run));
}

async function requireCommit(repo: Repository, revision: string): Promise<string> {
  const commit = await resolveCommit(repo, revision);
  if (!commit) throw new TeamError("NOTHING_TO_VERIFY", { revision });
  return commit;
}
