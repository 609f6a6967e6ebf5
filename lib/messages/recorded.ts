// A run's record holds why an attempt failed as English text, which a reader in another language should not get.
import { currentLanguage, type ErrorCode, explain, type PhraseKey, say } from "./catalogue.ts";
import { areas } from "./en/index.ts";

/** A message with less fixed text than this would match too much. */
const FEWEST_CHARACTERS = 14;
const LONGEST_LINE = 1000;
const PLACEHOLDER = /\{(\w+)\}/;

type Render = (values: Record<string, string>) => string;

/** Each line that is one of our English messages, in the reader's language. The other lines stay as they are. */
export function inReadersLanguage(text: string): string {
  if (currentLanguage() === "en") return text;
  const messages = areas.flatMap(({ errors, phrases }): [string, Render][] => [
    ...Object.entries<string>(phrases).map(([key, template]): [string, Render] => [
      template,
      (values) => (say as (key: PhraseKey, values: object) => string)(key as PhraseKey, values),
    ]),
    ...Object.entries<readonly string[]>(errors).map(([code, [template = ""]]): [string, Render] => [
      template,
      (values) => explain(code as ErrorCode, values).summary,
    ]),
  ]);
  return text.replace(/\S.*/g, (line) => {
    for (const [template, render] of line.length > LONGEST_LINE ? [] : messages) {
      const values = valuesIn(line, template);
      if (values) return render(values);
    }
    return line;
  });
}

function valuesIn(line: string, template: string): Record<string, string> | undefined {
  // Fixed text and names of placeholders take turns.
  const parts = template.split(PLACEHOLDER);
  const fixed = parts.filter((_part, index) => index % 2 === 0);
  if (fixed.join("").length < FEWEST_CHARACTERS || !fixed.every((part) => line.includes(part))) return undefined;
  const pattern = fixed.map((part) => part.replace(/[^\w\s]/g, "\\$&")).join("(.*?)");
  const found = new RegExp(`^${pattern}$`).exec(line);
  return found ? Object.fromEntries(found.slice(1).map((value, index) => [parts[2 * index + 1], value])) : undefined;
}
