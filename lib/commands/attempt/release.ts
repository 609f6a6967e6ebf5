import type { LocalAttempt } from "../../clone/attempts.ts";
import { hasBegun, isOpen, isUnanswered, readAttempt } from "../../clone/attempts.ts";
import type { RunOption, Team } from "../../clone/team.ts";
import type { ReleaseEvent } from "../../generated/types.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { recordEvent } from "../../journal/events.ts";
import { openRun } from "../../journal/selection.ts";
import { taskOf } from "../../protocol/graph.ts";
import { recordOf } from "../../protocol/state.ts";
import { saveWork } from "../../worktrees/work.ts";
import { settle } from "../settle/settle.ts";

export interface ReleaseOptions extends RunOption {
  /** Default: the worktree's task. */
  task?: string;
  reason?: string;
}

export interface Released {
  run: string;
  task: string;
  /** False if nobody held the task. */
  released: boolean;
  /** The branch that holds the attempt's work, if it had any on this machine. */
  saved?: string;
}

/** Needs no token: it saves the work, ends the attempt and frees the task. */
export async function release(team: Team, options: ReleaseOptions = {}): Promise<Released> {
  const { run, state } = await openRun(team, options);
  const { id } = taskOf(run, options.task ?? team.attempt?.task ?? "");
  const { open } = recordOf(state, id);
  // From a worktree, with no task named, it ends that attempt and never a later one.
  const handoff = options.task ? open?.tokenHash && open.handoff : team.attempt?.handoff;
  const outcome = handoff
    ? await releaseAttempt(
        team,
        { run: state.run, task: id, handoff },
        { reason: options.reason?.trim() || "Released by hand." },
      )
    : { released: false };
  await settle(team, state.run);
  return { run: state.run, task: id, ...outcome };
}

/** Saves an attempt's work, and records its release unless it has ended already. */
export async function releaseAttempt(
  team: Team,
  { run, task, handoff }: Pick<LocalAttempt, "run" | "task" | "handoff">,
  why: Pick<ReleaseEvent, "reason" | "carryOver" | "lapsed">,
): Promise<Pick<Released, "released" | "saved">> {
  const writer = await ObjectWriter.open(team.repo);
  const local = readAttempt(team.repo, run, handoff);
  const saved = local && (await saveWork(team, writer, local));
  const { decision } = await recordEvent(
    team,
    run,
    (now) => {
      if (!isOpen(now, { task, handoff })) return undefined;
      // An attempt that never began leaves its successor the start that it would have had itself.
      const { carryOver } = local && (!hasBegun(local) || isUnanswered(local)) ? recordOf(now.state, task) : why;
      return {
        event: { type: "release", task, handoff, ...why, carryOver, usage: hasBegun(local) ? local.usage : undefined },
      };
    },
    writer,
  );
  return { released: decision !== undefined, saved };
}
