// The forms with which a person steers a run: their words, their answer to an agent that waits, and their own edits.
import { z } from "zod";
import type { Team } from "../clone/team.ts";
import { answer } from "../commands/decide/live-questions.ts";
import { tell } from "../commands/decide/tell.ts";
import { handIn } from "../commands/try/hand-in.ts";
import { editsPatch, tryRun } from "../commands/try/try.ts";
import { say, shellWord } from "../messages/catalogue.ts";
import { paragraphs } from "../messages/text-layout.ts";
import { askingCommand, describeAsking, type LiveQuestion } from "../protocol/asking.ts";
import { sha256 } from "../protocol/pins.ts";
import { oneLine, quoted } from "../protocol/text.ts";
import { type Asker, choice, pathList, shownPatch } from "./forms.ts";
import { shortStatus } from "./short-status.ts";
import { badArguments, Form } from "./tool.ts";

const text = (title: string): z.ZodOptional<z.ZodString> => z.string().meta({ title }).optional();

/** The Manager brings the words, and they count as the person's only once the person has seen them. */
export const askTell: Asker = async (team, { run, goal }, { task, words }) => {
  if (!words?.trim()) badArguments(say("mcp.tellNeeds"));
  const names = { run, goal: oneLine(goal, 100) };
  return new Form({
    message: paragraphs(task ? say("form.tellTask", { ...names, task }) : say("form.tell", names), quoted(words)),
    command: `team tell${task ? ` --task ${shellWord(task)}` : ""} --run ${run} -- ${shellWord(words)}`,
    fields: z.object({ decision: choice("no", "yes"), words: text(say("form.otherWords")) }),
    act: ({ decision, words: own }, ref) =>
      decision === "yes" ? tell(team, { run, task, words: own?.trim() || words, ref }).then(shortStatus) : undefined,
  }) as Form;
};

export function liveQuestionForm(team: Team, run: string, question: LiveQuestion): Form {
  const { id, kind } = question;
  return new Form({
    // With the id, an answer to an earlier question in the same words is outdated.
    message: `#${id} ${describeAsking(question)}`,
    command: askingCommand(question, run),
    fields: z.object({
      decision: kind === "fact" ? choice("wait", "answer") : choice("wait", "refuse", "allow"),
      answer: text(say("form.answer")),
    }),
    act({ decision, answer: words }, ref) {
      const grant = kind === "fact" ? undefined : decision === "allow";
      return decision === "wait" ? undefined : answer(team, { run, id, words, grant, ref }).then(shortStatus);
    },
  }) as Form;
}

/** Gives the folder at once. Edits there are handed in only by the person, who must know them for their own. */
export const askTry: Asker = async (team, { run }) => {
  const tried = await tryRun(team, { run });
  if (tried.edits.length === 0) return tried;
  const patch = await editsPatch(team, tried);
  const heading = say("form.handIn", { run, worktree: tried.worktree, digest: sha256(patch).slice(0, 12) });
  return new Form({
    message: paragraphs(pathList(heading, tried.edits), shownPatch(patch)),
    command: `team finish --run ${run}`,
    fields: z.object({ decision: choice("no", "yes"), words: text(say("form.editsFor")) }),
    act: ({ decision, words }) =>
      decision === "yes" ? handIn(team, { run, summary: words }).then(shortStatus) : undefined,
  }) as Form;
};
