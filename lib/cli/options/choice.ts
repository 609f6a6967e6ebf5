import { say } from "../../messages/catalogue.ts";
import { suggestion } from "../../protocol/suggest.ts";

/** The choice that a word names, in any letter case; otherwise a usage error that lists them. */
export function choiceOf<const Choice extends string>(
  word: string,
  choices: readonly Choice[],
  usageError: (message: string) => never,
): Choice {
  return (
    choices.find((choice) => choice === word.trim().toLowerCase()) ??
    usageError(say("usage.notAChoice", { word, choices, hint: suggestion(word, choices) }))
  );
}
