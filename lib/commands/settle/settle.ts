import { keepOutput, sourceOf } from "../../clone/command-output.ts";
import { serves } from "../../clone/serving.ts";
import { lockPath, type Team } from "../../clone/team.ts";
import type { CheckOutcome, Question } from "../../generated/types.ts";
import { pinsAt } from "../../git/changes.ts";
import { loadRun, type Snapshot } from "../../history/snapshot.ts";
import { type Proposal, recordEvent } from "../../journal/events.ts";
import { taskOf } from "../../protocol/graph.ts";
import { automaticStep, readinessIn, type Step } from "../../protocol/readiness.ts";
import { withLock } from "../../system/lock.ts";
import { randomId } from "../../system/random.ts";
import type { CheckRun } from "../../worktrees/checks.ts";

/** Checks can run for as long as their time-outs allow. */
export const CHECKS_PATIENCE_MS = 24 * 3600 * 1000;

/**
 * Records what follows by itself: a pause, the opening of a gate, completion. Every command that
 * writes ends here, so a step that a crash left out is taken by the next one.
 */
export async function settle(team: Team, id: string): Promise<Snapshot> {
  for (;;) {
    const snapshot = await loadRun(team, id);
    const step = automaticStep(snapshot.run, snapshot.state);
    if (
      team.followsBase &&
      isAtFinalGate(snapshot) &&
      (await (await import("./merge-base.ts")).syncIfMoved(team, snapshot))
    )
      continue;
    // A clone that only reads a shared run, or answers it, leaves the plan's commands to its workers.
    if (!step || (checksOf(step).length > 0 && !serves(team, snapshot))) return snapshot;
    if (checksOf(step).length === 0) await takeStep(team, id);
    else await withLock(lockPath(team, `${id}-checks`), () => checkAndStep(team, id), CHECKS_PATIENCE_MS);
  }
}

function isAtFinalGate({ run, state }: Snapshot): boolean {
  const final = taskOf(run, run.final);
  return final.kind === "gate" && ["ready", "waiting"].includes(readinessIn(run, state)(final).state);
}

function checksOf(step: Step | undefined): string[] {
  return step && step.type !== "pause" ? step.checks : [];
}

async function checkAndStep(team: Team, id: string): Promise<void> {
  const snapshot = await loadRun(team, id);
  const commands = checksOf(automaticStep(snapshot.run, snapshot.state));
  if (commands.length === 0) return;
  const { checkCommit } = await import("../../worktrees/checks.ts");
  await takeStep(team, id, {
    tip: snapshot.tip,
    ...(await checkCommit(team, id, snapshot.tip, commands, { task: "checks", attempt: snapshot.state.sequence })),
  });
}

export function failedChecksQuestion(failed: readonly CheckOutcome[]): Question {
  return {
    reason: "checks-failed",
    text: failed.map(({ command, exit }) => `${headingOf(command)}[exit ${exit}]`).join("\n"),
  };
}

const headingOf = (command: string): string => `$ ${command}\n`;

/** Whether a question that `failedChecksQuestion` made lists this check. */
export function listsCheck(question: Question | undefined, command: string): boolean {
  return question?.text?.includes(headingOf(command)) ?? false;
}

async function takeStep(team: Team, id: string, checked?: CheckRun & { tip: string }): Promise<void> {
  const { snapshot, decision } = await recordEvent(team, id, async (now): Promise<Proposal | undefined> => {
    const step = automaticStep(now.run, now.state);
    if (!step) return undefined;
    if (step.type === "pause") return { event: step };
    if (step.checks.length > 0 && checked?.tip !== now.tip) return undefined;
    const checks: CheckOutcome[] = step.checks.length > 0 ? (checked?.outcomes ?? []) : [];
    if (checked && checks.some(({ exit }) => exit !== 0)) {
      const question = failedChecksQuestion(checks.filter(({ exit }) => exit !== 0));
      keepOutput(team.repo, id, sourceOf(now.state, question), checked.failures);
      return { event: { type: "pause", question } };
    }
    if (step.type === "complete") return { event: { type: "complete", checks } };
    const inputs = await pinsAt(team.repo.objects, now.tree, step.task.inputs);
    return { event: { type: "gate", task: step.task.id, handoff: randomId("HANDOFF"), inputs, checks } };
  });
  if (decision) await (await import("./notify.ts")).notify(team, snapshot);
}
