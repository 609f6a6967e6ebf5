import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { requireUnlanded } from "../../history/landed.ts";
import type { Snapshot } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import { selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { liveQuestions } from "../../protocol/asking.ts";
import { reworkTargets } from "../../protocol/rework.ts";
import { recordOf } from "../../protocol/state.ts";
import { quoteOf } from "../../protocol/telling.ts";
import { settle } from "../settle/settle.ts";
import { type Status, statusOf } from "../show/status.ts";
import { type Comment, routeComments } from "./comments.ts";

export interface TellOptions extends RunOption {
  /** The person's own words. They may be left out if there are comments. */
  words?: string;
  /** Without one, they are for every task. */
  task?: string;
  /** Each goes to the task that wrote its line. */
  comments?: Comment[];
  /** Where they were said. Default: "terminal". */
  ref?: string;
}

/** What became of a person's words. */
export interface Telling {
  /** The tasks that get them, in their session or on their sheet. */
  tasks: string[];
  /** The tasks that were added to act on them. */
  followUps: string[];
  /** The task whose live question they answer. */
  answered?: string;
}

/** Records a person's words for the agents. For work that is delivered already, they become a follow-up. */
export async function tell(team: Team, options: TellOptions): Promise<Status & { told: Telling }> {
  requirePerson(team, "tell");
  const id = await selectRun(team, options);
  const { task, ref = "terminal", words = "" } = options;
  let answered: string | undefined;
  const { snapshot } = await recordEvent(team, id, async (now) => {
    await requireUnlanded(team, now);
    const routed = await routeComments(team, now, options.comments ?? [], reworkTargets(now.run, now.state));
    const quote = words.trim() || quoteOf(routed);
    if (!quote) throw new TeamError("NOTHING_TO_TELL", { run: id });
    if (routed.length > 0) return { event: { type: "tell", quote, ref, task, comments: routed } };
    // An agent that waits hears nothing else, so words that can only mean its question answer it.
    const [asked, another] = liveQuestions(now.state).filter((each) => each.task === (task ?? each.task));
    const question = asked && !another && (task || asked.kind === "fact") ? asked : undefined;
    answered = question?.task;
    return { event: { type: "tell", quote, ref, task, answers: question?.id } };
  });
  return { ...(await statusOf(team, await settle(team, id))), told: { ...tellingIn(snapshot), answered } };
}

function tellingIn({ run, state }: Snapshot): Telling {
  const latest = (state.told ?? []).filter(({ at }) => at === state.sequence);
  const undone = run.order.flatMap(({ id, kind }) => (kind === "gate" || recordOf(state, id).done ? [] : id));
  const tasks = latest.flatMap(({ task, followUp }) => (followUp ? [] : (task ?? undone)));
  return { tasks: [...new Set(tasks)], followUps: latest.flatMap(({ followUp }) => followUp ?? []) };
}
