import { existsSync } from "node:fs";
import type { LocalAttempt } from "../../clone/attempts.ts";
import { hasBegun, isOpen, isUnanswered, readAttempt } from "../../clone/attempts.ts";
import type { KeptFiles } from "../../clone/ignored-files.ts";
import { keptIgnored } from "../../clone/ignored-files.ts";
import { requireFollowed } from "../../clone/moved.ts";
import { secretsOf, withoutSecrets } from "../../clone/secrets.ts";
import { isPerson, type RunOption, type Team } from "../../clone/team.ts";
import type { ReleaseEvent } from "../../generated/types.ts";
import { findWorktree } from "../../git/worktrees.ts";
import { ObjectWriter } from "../../git/writer.ts";
import { recordEvent } from "../../journal/events.ts";
import { withoutCheckoutsSecrets } from "../../journal/secret-words.ts";
import { openRun } from "../../journal/selection.ts";
import { briefText } from "../../messages/brevity.ts";
import { forTheRecord } from "../../messages/catalogue.ts";
import { taskOf } from "../../protocol/graph.ts";
import { recordOf } from "../../protocol/state.ts";
import { giveUpDependencies } from "../../worktrees/reclaim.ts";
import { saveWork } from "../../worktrees/work.ts";
import { settle } from "../settle/settle.ts";

export interface ReleaseOptions extends RunOption {
  /** Default: the worktree's task. */
  task?: string;
  reason?: string;
  /** The reason is the person's own words, for every later sheet of the task. From an agent, it never is. */
  byPerson?: boolean;
}

export interface Released {
  run: string;
  task: string;
  /** False if nobody held the task. */
  released: boolean;
  /** The branch that holds the attempt's work, if it had any on this machine. */
  saved?: string;
  /** What the agent wrote and git ignores, and where the copies are. */
  ignored?: KeptFiles;
  /** A folder that is no worktree any more, so that its files could not be saved. It is left as it is. */
  unsaved?: string;
}

/** Needs no token: it saves the work, ends the attempt and frees the task. */
export async function release(team: Team, options: ReleaseOptions = {}): Promise<Released> {
  const { run, state } = await openRun(team, options);
  const { id } = taskOf(run, options.task ?? team.attempt?.task ?? "");
  const { open } = recordOf(state, id);
  // From a worktree, with no task named, it ends that attempt and never a later one.
  const handoff = options.task ? open?.tokenHash && open.handoff : team.attempt?.handoff;
  const reason = options.reason && (await withoutCheckoutsSecrets(team, options.reason.trim()));
  const byPerson = (reason && options.byPerson && isPerson(team)) || undefined;
  const outcome = handoff
    ? await releaseAttempt(
        team,
        { run: state.run, task: id, handoff },
        { reason: reason || forTheRecord("recorded.byHand"), byPerson },
      )
    : { released: false };
  await settle(team, state.run);
  return { run: state.run, task: id, ...outcome };
}

/** Saves an attempt's work, and records its release unless it has ended already. */
export async function releaseAttempt(
  team: Team,
  { run, task, handoff }: Pick<LocalAttempt, "run" | "task" | "handoff">,
  why: Pick<ReleaseEvent, "reason" | "carryOver" | "lapsed" | "byPerson">,
): Promise<Omit<Released, "run" | "task">> {
  const writer = await ObjectWriter.open(team.repo);
  const stored = readAttempt(team.repo, run, handoff);
  const local = hasBegun(stored) ? await requireFollowed(team, stored) : stored;
  const saved = local && (await saveWork(team, writer, local));
  const reason = briefText(hasBegun(local) ? withoutSecrets(why.reason, secretsOf(local)) : why.reason);
  const { decision } = await recordEvent(
    team,
    run,
    (now) => {
      if (!isOpen(now, { task, handoff })) return undefined;
      // An attempt that never began leaves its successor the start that it would have had itself.
      const { carryOver } = local && (!hasBegun(local) || isUnanswered(local)) ? recordOf(now.state, task) : why;
      return {
        event: {
          type: "release",
          task,
          handoff,
          ...why,
          reason,
          carryOver,
          usage: hasBegun(local) ? local.usage : undefined,
        },
      };
    },
    writer,
  );
  if (local) await giveUpDependencies(team, local);
  const folder = local?.worktree;
  return {
    released: decision !== undefined,
    saved,
    ignored: local && keptIgnored(team.repo, run, local),
    unsaved: folder && existsSync(folder) && !findWorktree(team.repo, folder) ? folder : undefined,
  };
}
