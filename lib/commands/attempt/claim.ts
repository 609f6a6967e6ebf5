import { join } from "node:path";
import type { BegunAttempt, ClaimingAttempt, LocalAttempt } from "../../clone/attempts.ts";
import { amendAttempt, isUnanswered, readAttempt, saveAttempt, wasCutShort } from "../../clone/attempts.ts";
import { outputPath } from "../../clone/command-output.ts";
import { localPath } from "../../clone/local.ts";
import type { RunOption, Team } from "../../clone/team.ts";
import type { ClaimEvent } from "../../generated/types.ts";
import { pinsAt } from "../../git/changes.ts";
import { textAt } from "../../git/trees.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { commitOfEvent, loadRun, type Snapshot } from "../../history/snapshot.ts";
import { openEarly, recordEvent } from "../../journal/events.ts";
import { selectRun } from "../../journal/selection.ts";
import { forTheRecord } from "../../messages/catalogue.ts";
import { hasCode } from "../../messages/errors.ts";
import { requireClaimable } from "../../protocol/attempts.ts";
import { taskOf } from "../../protocol/graph.ts";
import { resultPath, sheetPath } from "../../protocol/paths.ts";
import { sha256 } from "../../protocol/pins.ts";
import { recordOf } from "../../protocol/state.ts";
import { readIfPresent, replaceFile } from "../../system/files.ts";
import { thisProcess } from "../../system/processes.ts";
import { randomHex, randomId } from "../../system/random.ts";
import type { PrepareOptions } from "../../worktrees/prepare.ts";
import { judgesChange, renderSheet } from "../brief/sheet.ts";

export interface ClaimOptions extends RunOption {
  task: string;
  /** False leaves out the worktree, for a task that changes nothing or is handed off with `from`. */
  worktree?: boolean;
}

export interface Claim {
  run: string;
  task: string;
  attempt: number;
  handoff: string;
  /** Finishes the attempt from outside its worktree. Only its hash is committed. */
  token: string;
  /** The commit that the work starts from. */
  commit: string;
  worktree: string | null;
  /** The path of the handoff sheet. */
  sheet: string;
  /** Where to write the result. */
  result: string;
  /** A file with the output of the failure that led to this attempt. Only this machine has it. */
  output?: string;
}

/** A claim that is recorded, and whose worktree is still to be made. */
export interface RecordedClaim {
  snapshot: Snapshot;
  attempt: ClaimingAttempt & { commit: string };
  writer: ObjectWriter;
}

/** A claim whose agent can begin. */
export interface BegunClaim extends Omit<RecordedClaim, "attempt"> {
  attempt: BegunAttempt;
  claim: Claim;
}

/** Set by a dispatcher: who will do the work. */
export type Assignee = Pick<ClaimEvent, "host" | "member">;

export async function claim(team: Team, options: ClaimOptions): Promise<Claim> {
  const opening = openEarly(team);
  const run = await selectRun(team, options);
  const recorded = await recordClaim(team, run, options.task, undefined, opening).catch(async (error) => {
    if (!hasCode(error, "ALREADY_CLAIMED") || !(await releaseUnanswered(team, run, options.task))) throw error;
    return recordClaim(team, run, options.task);
  });
  const { attempt, claim } = await completeClaim(team, recorded, { ...options, unanswered: true });
  team.afterAnswer(() => amendAttempt(team.repo, attempt, { unanswered: undefined }));
  return claim;
}

/** Whether its answer got out cannot be known, so such a claim is ended, with its token, and not taken over. */
async function releaseUnanswered(team: Team, run: string, task: string): Promise<boolean> {
  const { open } = recordOf((await loadRun(team, run)).state, task);
  const attempt = open && readAttempt(team.repo, run, open.handoff);
  if (!attempt || !wasCutShort(team.repo, attempt, isUnanswered)) return false;
  const { releaseAttempt } = await import("./release.ts");
  await releaseAttempt(team, attempt, { reason: forTheRecord("recorded.cutShort") });
  return true;
}

export async function recordClaim(
  team: Team,
  run: string,
  id: string,
  assignee?: Assignee,
  opening = openEarly(team),
): Promise<RecordedClaim> {
  const { repo } = team;
  let attempt: ClaimingAttempt = {
    run,
    task: id,
    attempt: 0,
    handoff: randomId("HANDOFF"),
    token: randomHex(24),
    checkout: team.checkout,
    phase: "claiming",
    holder: thisProcess,
    dispatched: assignee && true,
  };
  const { snapshot, decision } = await recordEvent(
    team,
    run,
    async (before) => {
      const task = taskOf(before.run, id);
      const record = recordOf(before.state, id);
      const authorize = async (): Promise<string | undefined> =>
        before.run.header.authority && (await import("../authorize/enforce.ts")).grantForClaim(team, before, task);
      const abandoned = record.open && readAttempt(repo, run, record.open.handoff);
      if (abandoned?.phase === "claiming" && wasCutShort(repo, abandoned, ({ phase }) => phase === "claiming")) {
        await authorize();
        attempt = saveAttempt(repo, { ...abandoned, holder: thisProcess, dispatched: attempt.dispatched });
        return undefined;
      }
      requireClaimable(before.run, before.state, task);
      const grant = await authorize();
      // The token is on disk before its hash is committed, so a crash cannot leave a claim that nobody holds.
      attempt = saveAttempt(repo, { ...attempt, attempt: record.attempt + 1 });
      const inputs = await pinsAt(repo.objects, before.tree, task.inputs);
      return {
        event: {
          type: "claim",
          task: id,
          handoff: attempt.handoff,
          tokenHash: sha256(attempt.token),
          inputs,
          ...assignee,
          grant,
        },
        render: async (claimed) =>
          new Map([[sheetPath(before.run.header, attempt), await renderSheet(team, before, claimed, task)]]),
      };
    },
    opening,
  );
  const commit = decision
    ? snapshot.tip
    : await commitOfEvent(team, snapshot, recordOf(snapshot.state, id).open?.at ?? 0);
  return { snapshot, attempt: { ...attempt, commit }, writer: await opening };
}

export async function completeClaim(
  team: Team,
  recorded: RecordedClaim,
  options: PrepareOptions & { worktree?: boolean; unanswered?: boolean },
): Promise<BegunClaim> {
  const { snapshot } = recorded;
  const ready =
    options.worktree === false
      ? { ...recorded.attempt, worktree: undefined }
      : await makeWorktree(team, recorded, options);
  const begun: BegunAttempt = { ...ready, phase: "open", unanswered: options.unanswered, toolTimes: [[0, Date.now()]] };
  const attempt =
    begun.worktree && recordOf(snapshot.state, begun.task).carryOver
      ? {
          ...begun,
          restored: (await import("../../clone/ignored-files.ts")).restoreIgnored(team.repo, begun, begun.worktree),
        }
      : begun;
  const files = attemptFiles(team, snapshot, attempt);
  if (!attempt.worktree)
    replaceFile(
      files.sheet,
      (await textAt(team.repo.objects, snapshot.tree, sheetPath(snapshot.run.header, attempt))) ?? "",
    );
  const claimed = taskOf(snapshot.run, attempt.task);
  if (attempt.worktree && judgesChange(claimed))
    await (await import("../brief/change.ts")).writeChangeFiles(team, snapshot, claimed, attempt.worktree);
  saveAttempt(team.repo, attempt);
  const { run, task, handoff, token, commit, worktree = null } = attempt;
  const earlier = outputPath(team.repo, run, { task, attempt: attempt.attempt - 1 });
  const output = attempt.attempt > 1 && readIfPresent(earlier) ? earlier : undefined;
  const claim = { run, task, attempt: attempt.attempt, handoff, token, commit, worktree, ...files, output };
  return { ...recorded, attempt, claim };
}

/** A worktree that cannot be made ready frees the task again. */
async function makeWorktree(
  team: Team,
  { snapshot, attempt, writer }: RecordedClaim,
  options: PrepareOptions,
): Promise<BegunAttempt> {
  try {
    return await (await import("../../worktrees/prepare.ts")).prepareWorktree(team, writer, snapshot, attempt, options);
  } catch (error) {
    const { releaseAttempt } = await import("./release.ts");
    // If this fails too, the claim is taken up again by the next one; the first failure is the one to report.
    await releaseAttempt(team, attempt, { reason: forTheRecord("recorded.worktree") }).catch(() => {});
    const left = readAttempt(team.repo, attempt.run, attempt.handoff) ?? attempt;
    await (await import("./clean.ts")).cleanAttempts(team, snapshot.state.run, [left]).catch(() => {});
    throw error;
  }
}

/** Where an attempt's sheet and result are on this machine. */
export function attemptFiles(
  { repo }: Team,
  { run }: Snapshot,
  attempt: LocalAttempt,
): Pick<Claim, "sheet" | "result"> {
  const { worktree, handoff } = attempt;
  if (worktree)
    return {
      sheet: join(worktree, sheetPath(run.header, attempt)),
      result: join(worktree, resultPath(run.header, attempt)),
    };
  const base = localPath(repo, "runs", attempt.run, "sheets", handoff);
  return { sheet: `${base}.md`, result: `${base}.json` };
}
