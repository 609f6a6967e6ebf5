import { lockPath, type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { git } from "../../git/process.ts";
import { readHead, readRef } from "../../git/refs.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { landingOf } from "../../history/landed.ts";
import { projectOfRun } from "../../history/project-of-run.ts";
import { loadRun, type Snapshot } from "../../history/snapshot.ts";
import { selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { affectsInstall } from "../../project/dependency-files.ts";
import { branchName, runRef } from "../../protocol/paths.ts";
import { resolversOf } from "../../protocol/pins.ts";
import { requireComplete } from "../../protocol/preconditions.ts";
import { hasRule } from "../../protocol/rules.ts";
import { withLock } from "../../system/lock.ts";
import { requireVerified } from "../../verify/branch.ts";
import { type Cleaned, clean } from "../attempt/clean.ts";
import { CHECKS_PATIENCE_MS, settle } from "../settle/settle.ts";
import { withIndex } from "./artifact-index.ts";
import { holdsDroppedCommits, requireOnBase } from "./base.ts";
import { mendCheckout, moveCheckout } from "./checkout.ts";
import { type CheckOptions, type LandingChecks, requireGreen } from "./landing-checks.ts";
import { mergeMessage, recordMessage, type Signing, squashMessage, throughHooks } from "./landing-message.ts";
import { landingTree, sealedTree } from "./landing-tree.ts";

export interface LandOptions extends RunOption, CheckOptions {
  /** True for one commit with one parent, false for a merge. Default: the project's `landing.style`. */
  squash?: boolean;
  /** The message of the landing commit. */
  message?: string;
}

export interface LandingStyle {
  style: "merge" | "squash";
  /** Why it is a squash, though a merge was the habit. */
  squashedFor?: "dropped-commits" | "pull-rebase";
}

export interface Landed extends Partial<LandingStyle> {
  run: string;
  branch?: string;
  /** Absent if the run had landed before. */
  commit?: string;
  checks?: LandingChecks;
  /** The branch has an upstream, and `git pull --rebase` would meet the conflicts that the run resolved. */
  rebaseWouldConflict?: boolean;
  /** The manifests and lock files that the run changed. Nothing is installed in the checkout. */
  dependencyFiles?: string[];
  /** Worktrees and branches that were left, because they hold undelivered work. */
  kept: Cleaned["kept"];
}

type Made = Omit<Landed, "run" | "branch" | "kept">;

/** Merges a complete run into the user's branch. Their uncommitted changes to other files stay as they are. */
export async function land(team: Team, options: LandOptions = {}): Promise<Landed> {
  requirePerson(team, "land");
  const run = await selectRun(team, options);
  const made = await inTurn(team, async (): Promise<Made> => {
    await mendCheckout(team);
    const snapshot = await settleVerified(team, run);
    if (await hasLandedHere(team, snapshot)) return {};
    requireComplete(run, snapshot.state.status);
    const hasUpstream = await warnIfUpstreamAhead(team);
    const changed = [...snapshot.state.files.keys()].filter(affectsInstall);
    for (;;) {
      // The branch may move while the checks run.
      const landed = await landOnHead(team, snapshot, options, hasUpstream);
      if (landed) return { ...landed, dependencyFiles: changed.length > 0 ? changed : undefined };
    }
  });
  const { ref } = await readHead(team.repo);
  const { kept } = await clean(team, { run, keepRuns: true });
  return { run, branch: ref && branchName(ref), ...made, kept };
}

/** One landing at a time, since each must be checked on top of the one before. */
export function inTurn<Value>(team: Team, work: () => Promise<Value>): Promise<Value> {
  return withLock(lockPath(team, "land"), work, CHECKS_PATIENCE_MS);
}

/** The run is verified before anything is added to it, or any of its commands is run. */
export async function settleVerified(team: Team, run: string): Promise<Snapshot> {
  const found = await readRef(team.repo, runRef(run));
  if (found) await requireVerified(team, run, found);
  const snapshot = await settle(team, run);
  if (found && snapshot.tip !== found) await requireVerified(team, run, snapshot.tip);
  return snapshot;
}

async function hasLandedHere(team: Team, snapshot: Snapshot): Promise<boolean> {
  const landing = await landingOf(team, snapshot);
  const { run } = snapshot.state;
  const { branch = "" } = snapshot.run.header.base;
  if (landing?.isReverted) throw new TeamError("RUN_REVERTED", { run });
  if (landing?.remote) throw new TeamError("MERGED_ON_REMOTE", { run, remote: landing.remote, branch });
  return landing !== undefined;
}

/** Goes by the last fetch. False if the branch has no upstream. */
async function warnIfUpstreamAhead({ repo, warn }: Team): Promise<boolean> {
  const count = await git(repo, ["rev-list", "--count", "HEAD..@{upstream}", "--"], { accept: [128] });
  if (Number(count) > 0) warn?.(new TeamError("UPSTREAM_AHEAD", { count }));
  return count !== "";
}

/** The style that was asked for, unless a merge would do harm. `kept` are commits that the branch has or will have. */
export async function habitsOf(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  { squash }: LandOptions,
  ...kept: string[]
): Promise<LandingStyle & { signing: Signing; isChosen: boolean }> {
  const { style, signOff } = (await projectOfRun(team, snapshot.state.run)).config.landing ?? {};
  const habits = { signing: { author: writer.author, signOff }, isChosen: (squash ?? style) !== undefined };
  if (squash ?? style === "squash") return { ...habits, style: "squash" };
  if (await holdsDroppedCommits(team, snapshot, ...kept))
    return { ...habits, style: "squash", squashedFor: "dropped-commits" };
  return { ...habits, style: "merge" };
}

/** Undefined if HEAD moved meanwhile. */
async function landOnHead(
  team: Team,
  snapshot: Snapshot,
  options: LandOptions,
  hasUpstream: boolean,
): Promise<Made | undefined> {
  const { run, state, tip } = snapshot;
  const onto = await requireOnBase(team, snapshot);
  const { ref = "" } = await readHead(team.repo);
  const writer = await ObjectWriter.open(team.repo);
  const tree = await withIndex(writer, await landingTree(team, writer, snapshot, onto), state);
  const { signing, isChosen, ...wanted } = await habitsOf(team, writer, snapshot, options, onto);
  // A rebase replays each handoff, and meets again every conflict that a merge resolved.
  const isRebaseHard = hasUpstream && wanted.style === "merge" && resolversOf(run).length > 0;
  const pulls = writer.setting(`branch.${branchName(ref)}.rebase`) ?? writer.setting("pull.rebase") ?? "";
  const avoidsRebase =
    isRebaseHard && !isChosen && hasRule(run.header, "landedRecord") && /^(true|yes|on|1)$/i.test(pulls);
  const chosen: LandingStyle = avoidsRebase ? { style: "squash", squashedFor: "pull-rebase" } : wanted;
  const isSquash = chosen.style === "squash";

  const text =
    options.message ?? (isSquash ? await squashMessage(team, snapshot, signing) : mergeMessage(snapshot, signing));
  const message = await throughHooks(team, snapshot, signing, text);
  const checks = await requireGreen(team, writer, snapshot, { ...options, onto, tree });
  const now = await loadRun(team, state.run);
  if (now.tip !== tip) throw new TeamError("RUN_MOVED_ON", { run: state.run });

  // The record has a commit of its own, because a rebase drops whatever only a merge holds.
  const sealed = !isSquash && (await sealedTree(writer, snapshot));
  const last = sealed
    ? await writer.commit({ tree: sealed, parents: [tip], message: recordMessage(snapshot, signing) })
    : tip;
  const commit = await writer.commit({ tree, parents: isSquash ? [onto] : [onto, last], message });
  if (!(await moveCheckout(team, snapshot, onto, commit))) return undefined;
  return { commit, ...chosen, checks, ...(isRebaseHard && !isSquash && { rebaseWouldConflict: true }) };
}
