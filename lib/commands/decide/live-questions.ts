import { type RunOption, requirePerson, type Team } from "../../clone/team.ts";
import { loadRun } from "../../history/snapshot.ts";
import { recordEvent } from "../../journal/events.ts";
import { openRun, selectRun } from "../../journal/selection.ts";
import { TeamError } from "../../messages/errors.ts";
import { type LiveQuestion, liveQuestions, requireLiveQuestion } from "../../protocol/asking.ts";
import { type Status, statusOf } from "../show/status.ts";

export interface AnswerOptions extends RunOption {
  /** The question's id. */
  id: number;
  /** The person's own words. They may be left out with `grant`. */
  words?: string;
  /** Gives, or refuses, the paths or the permission that the agent asks for. */
  grant?: boolean;
  /** Where they were said. Default: "terminal". */
  ref?: string;
}

/** What agents wait to be told, oldest first. */
export async function questions(team: Team, options: RunOption = {}): Promise<LiveQuestion[]> {
  return liveQuestions((await openRun(team, options)).state);
}

/** Answers an agent that waits. The first answer counts, and a later one is refused. */
export async function answer(team: Team, options: AnswerOptions): Promise<Status> {
  requirePerson(team, "tell");
  const run = await selectRun(team, options);
  const { id, grant, ref = "terminal" } = options;
  const words = options.words?.trim();
  const quote = words || (grant === undefined ? "" : grant ? "yes" : "no");
  if (!quote) throw new TeamError("NOTHING_TO_TELL", { run });
  const { task, kind, paths = [] } = requireLiveQuestion((await loadRun(team, run)).state, id);
  const widens = grant && kind === "paths";
  let { snapshot } = await recordEvent(team, run, ({ state }) => {
    requireLiveQuestion(state, id);
    if (widens) return { event: { type: "allow", task, paths, quote, ref } };
    const granted = (grant && kind === "permission") || undefined;
    return { event: { type: "tell", task, quote, ref, answers: id, granted } };
  });
  if (widens && words)
    ({ snapshot } = await recordEvent(team, run, () => ({ event: { type: "tell", task, quote, ref } })));
  return statusOf(team, snapshot);
}
