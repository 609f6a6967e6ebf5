// An ordinary branch for a pull request. What people commit to it comes back into the run.

import type { Team } from "../../clone/team.ts";
import { forkOf, isAncestor, treeOf } from "../../git/commits.ts";
import { mergeTrees } from "../../git/merge.ts";
import { git } from "../../git/process.ts";
import { diffTrees, editTree } from "../../git/trees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { readLanded } from "../../history/landed-record.ts";
import { baseOf, readSnapshot, type Snapshot } from "../../history/snapshot.ts";
import { TeamError } from "../../messages/errors.ts";
import { isWithin } from "../../protocol/globs.ts";
import { landedPath, runFolder } from "../../protocol/paths.ts";
import { mergeBase } from "../settle/merge-base.ts";
import { habitsOf, type LandingStyle, type LandOptions } from "./land.ts";
import { mergeMessage, recordMessage, squashMessage, throughHooks } from "./landing-message.ts";
import { scratchCommit, sealedTree } from "./landing-tree.ts";
import { type PersonChange, recordPersonChange } from "./person-change.ts";

/** Where the remote's two branches are. */
export interface RemoteBranches {
  name: string;
  /** Absent before the first push. */
  head?: string;
  base?: string;
}

const taken = ({ state: { run } }: Snapshot, { name }: RemoteBranches): TeamError =>
  new TeamError("BRANCH_TAKEN", { run, branch: name, other: `${name}-${Date.now().toString(36)}` });

/** The run as it was when the branch was last pushed. Undefined if the branch holds nothing of its own yet. */
async function lastPushed({ repo }: Team, snapshot: Snapshot, remote: RemoteBranches): Promise<Snapshot | undefined> {
  const { head, base = baseOf(snapshot) } = remote;
  if (!head || (await isAncestor(repo, head, base))) return undefined;
  const { run } = snapshot.state;
  const record = await readLanded(repo.objects, run, head);
  if (!record || !(await isAncestor(repo, record.tip, snapshot.tip))) throw taken(snapshot, remote);
  return readSnapshot(repo.objects, run, record.tip);
}

/** Records what the branch has gained since it was pushed: a newer base as a sync, the rest as a person's change. */
export async function takeInBranch(team: Team, snapshot: Snapshot, remote: RemoteBranches): Promise<void> {
  const { repo } = team;
  const { run, tookIn } = snapshot.state;
  const pushed = await lastPushed(team, snapshot, remote);
  const { head, base } = remote;
  if (!pushed || !head || head === tookIn) return;
  /** The latest commit of the base that a commit of the branch holds. */
  const baseIn = async (commit: string): Promise<string> => {
    const fork = base && (await forkOf(repo, commit, base));
    return fork && (await isAncestor(repo, baseOf(pushed), fork)) ? fork : baseOf(pushed);
  };
  const updated = await baseIn(head);
  await mergeBase(team, run, async (now) => ((await isAncestor(repo, baseOf(now), updated)) ? updated : undefined));
  // Part of it may have been taken in already, and reworked since.
  const isPartlyIn = tookIn && tookIn !== pushed.state.tookIn && (await isAncestor(repo, tookIn, head));
  const seen = isPartlyIn ? tookIn : pushed.tip;
  const from = isPartlyIn ? await baseIn(seen) : baseOf(pushed);
  const { tree: expected } = await mergeTrees(repo, { ours: seen, theirs: updated, from });
  const account = await accountOf(team, run, [head, "--not", seen, updated]);
  await recordPersonChange(team, run, async (now, writer) => ({
    ...account,
    ref: head,
    ...(await editsSince(team, writer, now, expected, head)),
  }));
}

/** Applies to the run's last files whatever makes a commit differ from an `expected` tree, records aside. */
async function editsSince(
  { repo }: Team,
  writer: ObjectWriter,
  now: Snapshot,
  expected: string,
  commit: string,
): Promise<Pick<PersonChange, "edits" | "conflicts">> {
  const { run } = now.state;
  const editsBetween = async (from: string, to: string) =>
    new Map(
      (await diffTrees(repo.objects, from, to))
        .filter(({ path }) => path !== landedPath(run) && !isWithin(path, runFolder(run)))
        .map(({ path, after }) => [path, after]),
    );
  const edited = await editTree(writer, expected, await editsBetween(expected, await treeOf(repo.objects, commit)));
  const from = await scratchCommit(writer, expected, now.tip);
  const [ours, theirs] = [await scratchCommit(writer, now.tree, from), await scratchCommit(writer, edited, from)];
  const { tree, conflicts } = await mergeTrees(repo, { ours, theirs });
  return { edits: await editsBetween(now.tree, tree), conflicts: conflicts.length > 0 ? conflicts : undefined };
}

/** The subjects and authors of the commits in a range that are not ours. */
async function accountOf(
  { repo }: Team,
  run: string,
  range: string[],
): Promise<Pick<PersonChange, "quote" | "authors">> {
  const format = ["--reverse", "--no-commit-header", "--encoding=UTF-8", "--format=%an <%ae>%x00%s"];
  const listing = await git(repo, ["rev-list", ...format, "--invert-grep", `--grep=^Team-Run: ${run}`, ...range, "--"]);
  const commits = listing
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split("\0"));
  return {
    quote:
      commits
        .map(([, subject]) => subject)
        .join("\n")
        .trim() || (range[0] as string),
    authors: [...new Set(commits.map(([author = ""]) => author))],
  };
}

/** The commit to push. It goes on from the remote's, so that no one's commit is lost and no push is forced. */
export async function branchCommit(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  remote: RemoteBranches,
  options: LandOptions,
): Promise<LandingStyle & { commit: string }> {
  const { repo } = team;
  const base = baseOf(snapshot);
  const { signing, isChosen: _, ...wanted } = await habitsOf(team, writer, snapshot, options, base);
  const tree = (await sealedTree(writer, snapshot)) as string;
  const pushed = await lastPushed(team, snapshot, remote);
  const commitOf = async (parents: string[], text: string): Promise<string> =>
    writer.commit({ tree, parents, message: await throughHooks(team, snapshot, signing, options.message ?? text) });
  const { head } = remote;
  if (!pushed || !head) {
    if (head && !(await isAncestor(repo, head, base))) throw taken(snapshot, remote);
    const commit =
      wanted.style === "squash"
        ? await commitOf([base], await squashMessage(team, snapshot, signing))
        : await commitOf([snapshot.tip], mergeMessage(snapshot, signing));
    return { ...wanted, commit };
  }

  // Going on from a branch that holds a dropped base would bring that back.
  if (!(await isAncestor(repo, baseOf(pushed), base))) throw taken(snapshot, remote);
  const style = (await isAncestor(repo, pushed.tip, head)) ? "merge" : "squash";
  if (tree === (await treeOf(repo.objects, head))) return { style, commit: head };
  const more =
    style === "merge"
      ? [await writer.commit({ tree, parents: [snapshot.tip], message: recordMessage(snapshot, signing) })]
      : (await isAncestor(repo, base, head))
        ? []
        : [base];
  return { style, commit: await commitOf([head, ...more], mergeMessage(snapshot, signing, "update")) };
}
