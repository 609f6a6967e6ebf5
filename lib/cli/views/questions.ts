// What `team run` asks on its terminal: an agent's live question, and the question of a pause.

import type { DispatchOptions } from "../../agents/dispatch/dispatcher.ts";
import { watchRuns } from "../../clone/ref-watcher.ts";
import type { Team } from "../../clone/team.ts";
import { type ResumeOptions, resume } from "../../commands/decide/control.ts";
import { parseFacts } from "../../commands/decide/facts.ts";
import { answer } from "../../commands/decide/live-questions.ts";
import type { Status } from "../../commands/show/status.ts";
import type { Question } from "../../generated/types.ts";
import { loadRun } from "../../history/snapshot.ts";
import { say } from "../../messages/catalogue.ts";
import { asTeamError, hasCode } from "../../messages/errors.ts";
import { timeSpan } from "../../messages/figures.ts";
import { lines } from "../../messages/text-layout.ts";
import { askingCommand, describeAsking } from "../../protocol/asking.ts";
import { reworkTargets } from "../../protocol/rework.ts";
import { usageError } from "../arguments.ts";
import { ask, isTerminal, print, STDERR } from "../terminal.ts";
import type { Progress } from "./progress.ts";

const YES = /^(y|yes|是)$/i;
/** With nobody at the terminal, the command ends and the run stays paused. */
const PAUSE_PATIENCE_MS = 600_000;

type Watching = Required<Pick<DispatchOptions, "onActivity" | "onNotice" | "onQuestion" | "attended">>;

/** How a command that runs agents shows what they do, and on a terminal asks what they ask. */
export function watching(team: Team, progress: Progress, { json }: { json?: boolean }): Watching {
  const attended = isTerminal(0) && isTerminal(STDERR) && !json;
  const { onActivity, onNotice } = progress;
  return { onActivity, onNotice, attended, onQuestion: questionDialogue(team, progress, attended) };
}

/** Shows each live question. If `canAsk`, it takes the answers too, one question after another. */
function questionDialogue(team: Team, progress: Progress, canAsk: boolean): Watching["onQuestion"] {
  let queue = Promise.resolve();
  return (question, closed) => {
    const { run, id, kind, until } = question;
    const shown = (): string =>
      lines(
        describeAsking(question),
        say(kind === "permission" ? "asking.thenDenied" : "asking.thenPaused", {
          time: timeSpan(Date.parse(until) - Date.now()),
          command: askingCommand(question, run),
        }),
      );
    if (!canAsk) return progress.onNotice(shown());
    const put = async (): Promise<void> => {
      print(STDERR, shown());
      const typed = await ask(say(kind === "fact" ? "asking.promptFact" : "asking.promptGrant"), closed);
      if (!typed) return;
      await answer(team, { run, id, ...(kind !== "fact" && YES.test(typed) ? { grant: true } : { words: typed }) });
    };
    queue = queue
      .then(() => (closed.aborted ? undefined : progress.aside(put)))
      .catch((error) => team.warn?.(asTeamError(error)));
  };
}

/** Asks what a paused run asks. Returns whether it has been resumed, here or anywhere else. */
export async function pauseDialogue(team: Team, { run, question }: Status): Promise<boolean> {
  // Whoever paused the run wants it to stop, and a larger budget takes another command.
  if (!question || question.reason === "person" || question.reason === "budget") return false;
  const isResumed = async (): Promise<boolean> => (await loadRun(team, run)).state.status === "active";
  const over = new AbortController();
  const end = (): void => over.abort();
  const stopWatching = await watchRuns(team.repo, () => void isResumed().then((is) => is && end(), end));
  const timer = setTimeout(end, PAUSE_PATIENCE_MS);
  try {
    const signal = AbortSignal.any([over.signal, ...(team.signal ? [team.signal] : [])]);
    print(STDERR, question.summary);
    for (;;) {
      const typed = await ask(promptFor(question), signal);
      if (!typed) return await isResumed();
      try {
        await resume(team, { run, ...(await answerIn(team, run, question, typed)) });
        return true;
      } catch (error) {
        if (!hasCode(error, "FACT_TYPE", "NOT_PAUSED")) throw error;
        print(STDERR, asTeamError(error).message);
        if (hasCode(error, "NOT_PAUSED")) return await isResumed();
      }
    }
  } finally {
    clearTimeout(timer);
    await stopWatching();
  }
}

function promptFor({ reason, fact = "" }: Question): string {
  if (reason === "missing-fact") return say("pause.promptFact", { fact });
  return say(reason === "blocked" ? "pause.promptAnswer" : "pause.promptResume");
}

/** "y" only resumes. An answer that starts with a task's id sends that task back. */
async function answerIn(team: Team, id: string, { reason, fact }: Question, typed: string): Promise<ResumeOptions> {
  if (reason === "blocked") return { answer: typed };
  if (reason === "missing-fact") return { facts: parseFacts([`${fact}=${typed}`], (text) => usageError("run", text)) };
  if (YES.test(typed)) return {};
  const { run, state } = await loadRun(team, id);
  const [, first = "", rest] = /^([^\s:：]+)[\s:：]*(.*)$/s.exec(typed) ?? [];
  return reworkTargets(run, state).includes(first) ? { to: first, answer: rest } : { answer: typed };
}
