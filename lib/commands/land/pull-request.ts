import { localPath } from "../../clone/local.ts";
import { requirePerson, type Team } from "../../clone/team.ts";
import { isAncestor } from "../../git/commits.ts";
import { mergeTrees } from "../../git/merge.ts";
import { git, runGit } from "../../git/process.ts";
import { pushRef } from "../../git/remotes.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { landingIn, pullRequestBranch, pullRequestNote } from "../../history/landed.ts";
import { baseOf, type Snapshot } from "../../history/snapshot.ts";
import { follow } from "../../journal/remote/follow.ts";
import { fetchBranch, linkTo } from "../../journal/remote/link.ts";
import { selectRun } from "../../journal/selection.ts";
import { hasCode, TeamError } from "../../messages/errors.ts";
import { branchName, runRef } from "../../protocol/paths.ts";
import { requireComplete } from "../../protocol/preconditions.ts";
import { hasRule } from "../../protocol/rules.ts";
import { oneLine } from "../../protocol/text.ts";
import { replaceFile } from "../../system/files.ts";
import { markdownReport } from "../show/report.ts";
import { holdsDroppedCommits, suggestedBranch } from "./base.ts";
import { inTurn, type LandingStyle, type LandOptions, settleVerified } from "./land.ts";
import { requireGreen } from "./landing-checks.ts";
import { landingTree } from "./landing-tree.ts";
import { branchCommit, type RemoteBranches, takeInBranch } from "./pull-request-branch.ts";

const TITLE_LENGTH = 120;
/** What git would misread, and the names that runs and attempts use or would be blocked by. */
const RESERVED_NAME = /^(-|HEAD$|refs\/|team$|team\/(run|work)(\/|$))/;

export interface PullRequestOptions extends LandOptions {
  /** Default: the remote that has the run, else origin or the only one. */
  remote?: string;
  /** An ordinary branch to push, in the project's landing style. Default: the one of last time, else the run's own. */
  branch?: string;
}

/** A pushed run, and all that opening its pull request takes. */
export interface PullRequest extends Partial<LandingStyle> {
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

/** Pushes a complete run for a pull request. The user's own branch and files stay as they are. */
export async function pushForReview(team: Team, options: PullRequestOptions = {}): Promise<PullRequest> {
  const { repo } = team;
  requirePerson(team, "land");
  const run = await selectRun(team, options);
  let snapshot = await settleVerified(team, run);
  const name = options.branch ?? pullRequestBranch(team, run);
  if (name === undefined) requireComplete(run, snapshot.state.status);
  else await requireOrdinaryName(team, snapshot, name);
  const { remote } = await linkTo(team, run, options.remote);
  const target = await fetchTarget(team, snapshot, remote);
  const branches = name === undefined ? undefined : { name, head: await fetchBranch(team, remote, name), base: target };
  if (branches?.head) {
    await takeInBranch(team, snapshot, branches);
    snapshot = await settleVerified(team, run);
    replaceFile(pullRequestNote(team, run), branches.name);
    if (snapshot.state.status !== "complete") throw new TeamError("PULL_REQUEST_WAITS", { run, branch: branches.name });
  }
  requireComplete(run, snapshot.state.status);

  const writer = await ObjectWriter.open(repo);
  await requireMergeable(team, writer, snapshot, { ...options, remote, target });
  const pushed = branches
    ? await pushOrdinary(team, writer, snapshot, branches, { ...options, remote })
    : await pushRunBranch(team, snapshot, remote);
  const description = await markdownReport(team, { run });
  const descriptionFile = localPath(repo, "runs", run, "pull-request.md");
  replaceFile(descriptionFile, description);
  return {
    run,
    remote,
    ...pushed,
    base: target && snapshot.run.header.base.branch,
    unpushed: target ? Number(await git(repo, ["rev-list", "--count", `${target}..${baseOf(snapshot)}`])) : 0,
    title: oneLine(options.message?.trim().split("\n")[0] ?? snapshot.run.plan.goal, TITLE_LENGTH),
    description,
    descriptionFile,
  };
}

type Pushed = Pick<PullRequest, "branch" | "commit" | "remoteSaid" | keyof LandingStyle>;

async function requireOrdinaryName({ repo }: Team, { run, state }: Snapshot, branch: string): Promise<void> {
  if (!hasRule(run.header, "personChanges")) throw new TeamError("RUN_TOO_OLD", { run: state.run });
  const ref = `refs/heads/${branch}`;
  const { code } = await runGit(repo, ["check-ref-format", ref], { accept: [1] });
  if (code !== 0 || branch === run.header.base.branch || RESERVED_NAME.test(branch))
    throw new TeamError("BAD_BRANCH_NAME", { run: state.run, branch, other: suggestedBranch(state.run) });
}

/** The remote's base branch, unless the run is merged there already. */
async function fetchTarget(team: Team, snapshot: Snapshot, remote: string): Promise<string | undefined> {
  const { run } = snapshot.state;
  const { branch } = snapshot.run.header.base;
  const target = branch && (await fetchBranch(team, remote, branch));
  if (!target) return undefined;
  const landing = await landingIn(team, snapshot, target);
  if (landing?.isReverted) throw new TeamError("RUN_REVERTED", { run });
  if (landing || (await isAncestor(team.repo, snapshot.tip, target)))
    throw new TeamError("MERGED_ON_REMOTE", { run, remote, branch });
  return target;
}

/** The server's merge must keep every pin and pass the checks, just as a local one must. */
async function requireMergeable(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  { remote, target, ...options }: LandOptions & { remote: string; target?: string },
): Promise<void> {
  const { repo } = team;
  const { run } = snapshot.state;
  const { branch = "" } = snapshot.run.header.base;
  const base = baseOf(snapshot);
  const moved = (detail?: string): TeamError =>
    new TeamError("REMOTE_BASE_MOVED", { run, remote, branch, commit: target ?? "" }, { detail });
  const onto = await serverSide(team, writer, base, target);
  if (!onto) throw moved();
  const tree = await landingTree(team, writer, snapshot, onto).catch((error: TeamError) => {
    throw hasCode(error, "LAND_CONFLICT", "LAND_CHANGES_PINS") ? moved(error.message) : error;
  });
  const sync = target && !(await isAncestor(repo, target, base)) ? target : base;
  await inTurn(team, () => requireGreen(team, writer, snapshot, { ...options, onto, tree, sync }));
}

/** What the remote's base will hold beside the run's own work: its commits, and those that the run builds on. */
async function serverSide(
  { repo }: Team,
  writer: ObjectWriter,
  base: string,
  target = base,
): Promise<string | undefined> {
  if (await isAncestor(repo, base, target)) return target;
  if (await isAncestor(repo, target, base)) return base;
  const { tree, conflicts } = await mergeTrees(repo, { ours: target, theirs: base });
  const message = "chore(team): try a landing\n";
  return conflicts.length > 0 ? undefined : writer.commit({ tree, parents: [target, base], message, sign: false });
}

async function pushOrdinary(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  branches: RemoteBranches,
  options: LandOptions & { remote: string },
): Promise<Pushed> {
  const { run } = snapshot.state;
  const made = await branchCommit(team, writer, snapshot, branches, options);
  const remoteSaid = await push(team, run, options.remote, `refs/heads/${branches.name}`, made.commit);
  replaceFile(pullRequestNote(team, run), branches.name);
  return { ...made, branch: branches.name, remoteSaid };
}

async function pushRunBranch(team: Team, snapshot: Snapshot, remote: string): Promise<Pushed> {
  const { run } = snapshot.state;
  if (await holdsDroppedCommits(team, snapshot, baseOf(snapshot)))
    throw new TeamError("HOLDS_DROPPED_COMMITS", { run, branch: suggestedBranch(run) });
  const pushed = { branch: branchName(runRef(run)), commit: snapshot.tip, remoteSaid: "" };
  if (!snapshot.run.header.published)
    return { ...pushed, remoteSaid: await push(team, run, remote, runRef(run), snapshot.tip) };
  // A shared run's branch is there already; pushing it again could only revive or overrule it.
  await follow(team, await linkTo(team, run));
  return pushed;
}

async function push({ repo }: Team, run: string, remote: string, ref: string, commit: string): Promise<string> {
  const { outcome, detail } = await pushRef(repo, remote, ref, commit);
  if (outcome !== "accepted") throw new TeamError("PUSH_REFUSED", { run, remote }, { detail });
  return detail
    .split("\n")
    .flatMap((line) => /^remote: +(\S.*)/.exec(line)?.[1] ?? [])
    .join("\n");
}
