import { localPath } from "../../clone/local.ts";
import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { isAncestor } from "../../git/commits.ts";
import { git } from "../../git/process.ts";
import { pushRef } from "../../git/remotes.ts";
import { baseOf, type Snapshot } from "../../history/snapshot.ts";
import { follow } from "../../journal/remote/follow.ts";
import { fetchBranch, linkTo } from "../../journal/remote/link.ts";
import { selectRun } from "../../journal/selection.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { branchName, runRef } from "../../protocol/paths.ts";
import { requireComplete } from "../../protocol/preconditions.ts";
import { oneLine } from "../../protocol/text.ts";
import { replaceFile } from "../../system/files.ts";
import { markdownReport } from "../show/report.ts";
import { landingTree, settleVerified } from "./land.ts";

const TITLE_LENGTH = 120;

export interface PullRequestOptions extends RunOption {
  /** Default: the remote that has the run, else origin or the only one. */
  remote?: string;
}

/** A pushed run, and all that opening its pull request takes. */
export interface PullRequest {
  run: string;
  remote: string;
  branch: string;
  commit: string;
  /** The branch to merge into. Absent if the run started from a detached HEAD, or the remote lacks the branch. */
  base?: string;
  /** Commits that the run builds on and the remote's base lacks. The pull request will hold them too. */
  unpushed: number;
  title: string;
  description: string;
  descriptionFile: string;
  /** What the server said, which is often a link. */
  remoteSaid: string;
}

/** Pushes a complete run's branch for a pull request. The user's own branch and files stay as they are. */
export async function pushForReview(team: Team, options: PullRequestOptions = {}): Promise<PullRequest> {
  const { repo } = team;
  requirePerson(team, "land");
  const run = await selectRun(team, options);
  const snapshot = await settleVerified(team, run);
  const { state, tip } = snapshot;
  requireComplete(state.run, state.status);
  const description = await markdownReport(team, { run });
  const { remote } = await linkTo(team, run, options.remote);
  const target = await requireMergeable(team, snapshot, remote);
  // A shared run's branch is there already; pushing it again could only revive or overrule it.
  const remoteSaid = snapshot.run.header.published
    ? await confirmPublished(team, snapshot)
    : await push(team, snapshot, remote);
  const descriptionFile = localPath(repo, "runs", run, "pull-request.md");
  replaceFile(descriptionFile, description);
  const title = oneLine(snapshot.run.plan.goal, TITLE_LENGTH);
  return {
    run,
    remote,
    branch: branchName(runRef(run)),
    commit: tip,
    ...target,
    title,
    description,
    descriptionFile,
    remoteSaid,
  };
}

/** The server's merge must leave every pinned file as it was pinned, just as a local one must. */
async function requireMergeable(
  team: Team,
  snapshot: Snapshot,
  remote: string,
): Promise<Pick<PullRequest, "base" | "unpushed">> {
  const { repo } = team;
  const { run } = snapshot.state;
  const { branch } = snapshot.run.header.base;
  const head = branch && (await fetchBranch(team, remote, branch));
  if (!branch || !head) return { unpushed: 0 };
  if (await isAncestor(repo, snapshot.tip, head)) throw new TeamError("MERGED_ON_REMOTE", { run, remote, branch });
  await landingTree(team, snapshot, head).catch((error: TeamError) => {
    if (!hasCode(error, "LAND_CONFLICT", "LAND_CHANGES_PINS")) throw error;
    throw new TeamError("REMOTE_BASE_MOVED", { run, remote, branch, commit: head }, { detail: error.message });
  });
  return { base: branch, unpushed: Number(await git(repo, ["rev-list", "--count", `${head}..${baseOf(snapshot)}`])) };
}

async function push({ repo }: Team, { state: { run }, tip }: Snapshot, remote: string): Promise<string> {
  const { outcome, detail } = await pushRef(repo, remote, runRef(run), tip);
  if (outcome !== "accepted") throw new TeamError("PUSH_REFUSED", { run, remote }, { detail });
  return detail
    .split("\n")
    .flatMap((line) => /^remote: +(\S.*)/.exec(line)?.[1] ?? [])
    .join("\n");
}

async function confirmPublished(team: Team, { state: { run } }: Snapshot): Promise<string> {
  await follow(team, await linkTo(team, run));
  return "";
}
