import { requirePerson, type Team } from "../../clone/team.ts";
import { type Answer, gate } from "../../commands/decide/gates.ts";
import { diff, sinceNote } from "../../commands/show/diff.ts";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { lines } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Flags, Options } from "../command.ts";
import { ask, isTerminal, paintDiff, print, STDERR } from "../terminal.ts";

export const ANSWER_OPTIONS = {
  quote: { value: "WORDS", help: "The person's own words. On a terminal, without them, it shows the diff and asks" },
  ref: { value: "WHERE", help: "Where they said so: a message, a ticket, terminal" },
  pins: { value: "DIGEST", help: "The pins that they were shown, from team status. Refused if those have changed" },
} as const satisfies Options;

/** The answer that the flags give or, on a terminal, that the person gives after seeing what is pinned. */
export async function answerFrom(
  team: Team,
  command: "approve" | "reject",
  task: string,
  flags: Flags<typeof ANSWER_OPTIONS>,
): Promise<Answer> {
  const { run, quote = "", ref = "", pins } = flags;
  if (quote || flags.json || !isTerminal(0) || !isTerminal(STDERR)) return { run, task, quote, ref, pins };
  requirePerson(team, command);
  const view = await gate(team, { run, task });
  const shown = await diff(team, { run: view.run, task });
  print(STDERR, sinceNote(shown) + shown.patch, paintDiff);
  print(
    STDERR,
    lines(
      ...view.reviews.map(
        (review) => `${review.task}: ${say(`outcome.${review.outcome}`)}: ${oneLine(review.summary)}`,
      ),
      `${task}: ${oneLine(view.goal)}`,
    ),
  );
  const isConfirmed = command === "reject" || /^(y|yes|是)$/i.test(await ask(say("gate.confirm")));
  const words = isConfirmed && ((await ask(say(`gate.${command}Words`))) || (command === "approve" && "yes"));
  if (!words) throw new TeamError("NOT_ANSWERED", { task, run: view.run });
  return { run: view.run, task, quote: words, ref: ref || "terminal", pins: pins ?? shown.pins };
}
