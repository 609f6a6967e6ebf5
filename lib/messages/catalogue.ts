import * as english from "./en/index.ts";

export type Errors = typeof english.errors;
export type Phrases = typeof english.phrases;
export type ErrorCode = keyof Errors;
export type PhraseKey = keyof Phrases;
export type Language = "en" | "zh";

type Value = string | number | readonly string[];
type Placeholders<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Placeholders<Rest> : never;
/** The values that a message's `{placeholders}` call for. */
export type Values<Text> = Record<Placeholders<Text>, Value>;
export type PhraseArguments<Key extends PhraseKey> = [Placeholders<Phrases[Key]>] extends [never]
  ? []
  : [values: Values<Phrases[Key]>];

/** The same keys as an English area, in another language. */
export type Translation<Area> = { [Key in keyof Area]: Area[Key] extends string ? string : readonly [string, string] };

let catalogue: { errors: Translation<Errors>; phrases: Translation<Phrases> } = english;
let current: Language = "en";

/** `TEAM_LANG` first, then the locale in POSIX order. */
export function languageOf(env: Record<string, string | undefined>): Language {
  const locale = env.TEAM_LANG || env.LC_ALL || env.LC_MESSAGES || env.LANG || "";
  return /^zh/i.test(locale) ? "zh" : "en";
}

export async function useLanguage(language: Language): Promise<void> {
  catalogue = language === "zh" ? await import("./zh/index.ts") : english;
  current = language;
}

export function currentLanguage(): Language {
  return current;
}

export function say<Key extends PhraseKey>(key: Key, ...[values]: PhraseArguments<Key>): string {
  return fill(catalogue.phrases[key as PhraseKey], values ?? {}, false);
}

export function explain(code: ErrorCode, values: Record<string, Value>): { summary: string; action: string } {
  const [summary, action] = catalogue.errors[code];
  return { summary: fill(summary, values, false), action: fill(action, values, true) };
}

/** One argument for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Values in an action are quoted, so that its command can be pasted. */
function fill(template: string, values: Record<string, Value>, quoted: boolean): string {
  return template.replace(/\{(\w+)\}/g, (_match, name: string) => {
    const items = [values[name]].flat().map(String);
    return quoted ? items.map(shellWord).join(" ") : items.join(", ");
  });
}
