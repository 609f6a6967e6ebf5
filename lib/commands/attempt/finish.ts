import { rmSync } from "node:fs";
import type { BegunAttempt } from "../../clone/attempts.ts";
import { amendAttempt, currentAttempt, hasBegun, isOpen, localAttempts, readAttempt } from "../../clone/attempts.ts";
import { outputPath } from "../../clone/command-output.ts";
import type { KeptFiles } from "../../clone/ignored-files.ts";
import { dropKept, keptIgnored } from "../../clone/ignored-files.ts";
import { requireFollowed } from "../../clone/moved.ts";
import { lockPath, type RunOption, type Team } from "../../clone/team.ts";
import type { AttemptRecord, Result } from "../../generated/types.ts";
import type { ObjectWriter } from "../../git/writer.ts";
import { commitOfEvent, loadRun, readRecord, type Snapshot } from "../../history/snapshot.ts";
import { openEarly } from "../../journal/events.ts";
import { selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { changedNothing, requireAttempt } from "../../protocol/attempts.ts";
import { taskOf } from "../../protocol/graph.ts";
import { storedJson } from "../../protocol/paths.ts";
import { sha256 } from "../../protocol/pins.ts";
import { phaseOf, type RunPhase } from "../../protocol/readiness.ts";
import { recordOf } from "../../protocol/state.ts";
import { replaceFile } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { isRunning, thisProcess } from "../../system/processes.ts";
import { giveUpDependencies } from "../../worktrees/reclaim.ts";
import { saveWork } from "../../worktrees/work.ts";
import { settle } from "../settle/settle.ts";
import { attemptFiles } from "./claim.ts";
import { type HandedOff, type HandOffOptions, handOff } from "./hand-off.ts";
import { litterInScope } from "./litter.ts";
import { readSubmission } from "./submission.ts";

export interface FinishOptions extends RunOption {
  /** With its token. Neither is needed in the attempt's worktree. */
  task?: string;
  token?: string;
  /** Laid over the result file. */
  result?: Partial<Result>;
  /** A commit that holds the work of an attempt without a worktree. */
  from?: string;
}

export interface Finished {
  run: string;
  task: string;
  attempt: number;
  handoff: string;
  /** `submitted`: a dispatcher owns the attempt, and will finish it when the agent exits. */
  outcome: AttemptRecord["outcome"] | "submitted";
  files: string[];
  /** The tasks that this handoff sent back. */
  reworked: string[];
  state: RunPhase;
  /** The agent's reason, if its task is there to change files and it changed none. */
  unchanged?: string;
  /** What the agent wrote and git ignores, and where the copies are. */
  ignored?: KeptFiles;
  /** New files in scope that only a check wrote. */
  leftByChecks?: string[];
}

/** Hands off an attempt. If that is refused, the error has all the reasons, and the agent can mend them and try again. */
export async function finish(team: Team, options: FinishOptions = {}): Promise<Finished> {
  const opening = openEarly(team);
  const snapshot = await loadRun(team, await selectRun(team, options));
  const attempt = await findAttempt(team, snapshot, options);
  if (!attempt.dispatched || !isRunning(attempt.holder)) return finishAttempt(team, attempt, options, opening);
  const { run, task, handoff } = attempt;
  requireAttempt(snapshot.state, task, sha256(attempt.token));
  const path = attemptFiles(team, snapshot, attempt).result;
  const { result, problems } = await readSubmission(path, taskOf(snapshot.run, task), options.result);
  if (problems.length > 0) throw new TeamError("HANDOFF_REFUSED", { task, run }, { problems });
  replaceFile(path, storedJson(result));
  return {
    run,
    task,
    attempt: attempt.attempt,
    handoff,
    outcome: "submitted",
    files: [],
    reworked: [],
    state: phaseOf(snapshot.run, snapshot.state),
  };
}

async function findAttempt(team: Team, snapshot: Snapshot, { task, token }: FinishOptions): Promise<BegunAttempt> {
  const { attempt: own, repo } = team;
  const { run } = snapshot.state;
  if (own && own.run === run && (task ?? own.task) === own.task && (token ?? own.token) === own.token) return own;
  if (!task || !token) throw new TeamError("TOKEN_NEEDED", { run });
  const { id, attempt, open } = recordOf(snapshot.state, taskOf(snapshot.run, task).id);
  const ended =
    open?.tokenHash !== sha256(token) &&
    localAttempts(repo, run)
      .filter(hasBegun)
      .find((each) => each.task === id && each.token === token);
  if (ended) return ended;
  const { handoff, at } = requireAttempt(snapshot.state, id, sha256(token));
  // A token is enough, also in a clone that did not make the claim.
  const local = readAttempt(repo, run, handoff);
  return hasBegun(local)
    ? local
    : {
        ...{ run, task: id, attempt, handoff, token, checkout: team.checkout, phase: "open", holder: thisProcess },
        commit: await commitOfEvent(team, snapshot, at),
      };
}

export function finishAttempt(
  team: Team,
  given: BegunAttempt,
  options: HandOffOptions,
  opening = openEarly(team),
): Promise<Finished> {
  const { run, task, handoff } = given;
  return withLock(lockPath(team, handoff), async () => {
    const [writer, before] = await Promise.all([opening, loadRun(team, run)]);
    const attempt = await requireFollowed(team, currentAttempt(team.repo, given));
    const wasOpen = isOpen(before, attempt);
    const { record, reworked } = wasOpen
      ? await handOff({ team, writer, snapshot: before, task: taskOf(before.run, task), attempt }, options)
      : await recoverHandoff(team, writer, before, attempt);
    // Whatever failed in this attempt has been mended, and is of no use to the next.
    if (wasOpen) rmSync(outputPath(team.repo, run, attempt), { force: true });
    if (record.outcome === "blocked") await giveUpDependencies(team, attempt);
    const { run: compiled, state } = await settle(team, run);
    team.afterAnswer(() => amendAttempt(team.repo, attempt, { phase: "handed-off" }));
    const files = (record.files ?? []).map(({ path }) => path);
    dropKept(team.repo, attempt, files);
    const leftByChecks = litterInScope({ team, attempt }).filter((path) => !files.includes(path));
    return {
      run,
      task,
      attempt: attempt.attempt,
      handoff,
      outcome: record.outcome,
      files,
      reworked,
      state: phaseOf(compiled, state),
      unchanged: changedNothing(before.run, record) ? record.summary : undefined,
      ignored: keptIgnored(team.repo, run, attempt),
      leftByChecks: leftByChecks.length > 0 ? leftByChecks : undefined,
    };
  });
}

/** An attempt that has ended: by a finish that was cut short, which now succeeds, or by anything else. */
async function recoverHandoff(
  team: Team,
  writer: ObjectWriter,
  snapshot: Snapshot,
  attempt: BegunAttempt,
): Promise<HandedOff> {
  const record = await readRecord(team.repo.objects, snapshot, attempt);
  const wasAccepted = record?.handoff === attempt.handoff && record.outcome !== "released";
  if (wasAccepted && attempt.phase !== "handed-off") return { record, reworked: [] };
  const names = { task: attempt.task, attempt: attempt.attempt, run: attempt.run };
  if (wasAccepted) throw new TeamError("ALREADY_FINISHED", names);
  throw new TeamError("ATTEMPT_ENDED", names, { detail: await saveWork(team, writer, attempt) });
}
