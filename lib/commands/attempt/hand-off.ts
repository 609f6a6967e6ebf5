// The steps of a handoff, from reading the result to recording the event.

import { amendAttempt } from "../../clone/attempts.ts";
import { secretProblems } from "../../clone/secrets.ts";
import type { AttemptRecord, Result } from "../../generated/types.ts";
import { readHead } from "../../git/refs.ts";
import { findWorktree } from "../../git/worktrees.ts";
import { observe } from "../../history/judge-handoff.ts";
import { type Proposal, recordEvent } from "../../journal/events.ts";
import type { Recorded } from "../../journal/prepared.ts";
import { TeamError } from "../../messages/errors.ts";
import { requireAttempt } from "../../protocol/attempts.ts";
import { taskOf } from "../../protocol/graph.ts";
import { sha256 } from "../../protocol/pins.ts";
import { requireActive } from "../../protocol/preconditions.ts";
import { editsFrom, saveWork, type Work } from "../../worktrees/work.ts";
import { requireHeard } from "../decide/unheard.ts";
import { attemptFiles } from "./claim.ts";
import type { HandoffContext } from "./context.ts";
import { type Inspected, type InspectOptions, inspect, layOnTip } from "./inspection.ts";
import { readSubmission } from "./submission.ts";

export interface HandOffOptions extends InspectOptions {
  /** Laid over the result file. */
  result?: Partial<Result>;
  /** What the commit-msg hook has accepted already. */
  inspected?: Inspected;
}

export interface HandedOff {
  record: AttemptRecord;
  reworked: string[];
}

/** The caller holds the attempt's lock. */
export async function handOff(first: HandoffContext, options: HandOffOptions): Promise<HandedOff> {
  const { team, attempt } = first;
  let context = first;
  let accepted = options.inspected;
  for (;;) {
    const { snapshot, task } = context;
    requireActive(snapshot.run, snapshot.state);
    requireHeard(team, snapshot, attempt);
    const submission = await readSubmission(attemptFiles(team, snapshot, attempt).result, task, options.result);

    const isBlocked = submission.result.verdict === "blocked";
    if (isBlocked) await setAside(context, submission.result);
    const inspected = isBlocked ? undefined : (accepted ?? (await inspect(context, submission, options)));
    if (inspected && !options.from) await noteDelivered(context, inspected.own);

    const { snapshot: now, decision } = await record(context, submission.result, inspected);
    if (decision) return { record: decision.record as AttemptRecord, reworked: decision.reworked };

    // Another handoff changed one of these files during the checks, so they are merged, or refused, afresh.
    context = { ...context, snapshot: now, task: taskOf(now.run, task.id) };
    accepted = undefined;
  }
}

/** A blocked attempt delivers nothing but its questions. Its work is saved for the next one. */
async function setAside({ team, writer, attempt }: HandoffContext, result: Result): Promise<void> {
  const problems = await secretProblems(team.repo, writer, attempt, [], result);
  if (problems.length > 0) throw new TeamError("HANDOFF_REFUSED", attempt, { problems });
  await saveWork(team, writer, attempt);
}

/** By this, `clean` can tell later whether the worktree holds anything more. */
async function noteDelivered({ team: { repo }, attempt }: HandoffContext, { tree }: Work): Promise<void> {
  const worktree = attempt.worktree && findWorktree(repo, attempt.worktree);
  if (worktree)
    amendAttempt(repo, attempt, { delivered: { tree, head: (await readHead(repo, worktree.gitDir)).commit } });
}

/** Records nothing if the tip has changed one of the files since they were inspected. */
function record(
  { team, writer, task, attempt }: HandoffContext,
  result: Result,
  inspected?: Inspected,
): Promise<Recorded> {
  const tokenHash = sha256(attempt.token);
  const { differences = [], checks = [] } = inspected ?? {};
  return recordEvent(
    team,
    attempt.run,
    async (now): Promise<Proposal | undefined> => {
      requireAttempt(now.state, task.id, tokenHash);
      requireHeard(team, now, attempt);
      const delivery = await layOnTip(writer, now.tree, differences);
      if (delivery.overtaken.length > 0) return undefined;
      const observed = await observe(writer.objects, task, delivery);
      return {
        event: { type: "handoff", task: task.id, tokenHash, result, ...observed, checks, usage: attempt.usage },
        edits: editsFrom(delivery.differences),
      };
    },
    writer,
  );
}
