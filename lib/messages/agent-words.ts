// What agents are told. It is apart from the other messages because its language is the project's, not the terminal's.
import { currentLanguage, fill, type Language, type Placeholders, type Values } from "./catalogue.ts";
import { planner } from "./en/planner.ts";
import { sheet } from "./en/sheet.ts";

const english = { ...sheet, ...planner };
type Texts = typeof english;

/** Gives the text of a key, in one language. */
export type Words = <Key extends keyof Texts>(
  key: Key,
  ...values: [Placeholders<Texts[Key]>] extends [never] ? [] : [values: Values<Texts[Key]>]
) => string;

/** Names from the code stay Latin in a Chinese sentence, so each of those counts as one character. */
export function isChinese(text: string): boolean {
  if (!/[\u2e80-\uffff]/.test(text)) return false;
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const characters = count(/\p{sc=Han}/gu);
  return characters > 0 && characters >= count(/[a-z][\w./-]*/gi) && !/[\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}]/u.test(text);
}

/** In the language that the project has set. Without one, in Chinese if the goal or the locale is. */
export async function agentWords(setting: Language | undefined, goal: string): Promise<Words> {
  const language = setting ?? (isChinese(goal) ? "zh" : currentLanguage());
  const texts =
    language === "zh"
      ? { ...(await import("./zh/sheet.ts")).sheet, ...(await import("./zh/planner.ts")).planner }
      : english;
  return (key, ...[values]) => (values ? fill(texts[key], values, false) : texts[key]);
}
