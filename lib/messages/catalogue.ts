import * as english from "./en/index.ts";

type Area = (typeof english.areas)[number];
type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export type Errors = AllOf<Area["errors"]>;
export type Phrases = AllOf<Area["phrases"]>;
export type ErrorCode = keyof Errors;
export type PhraseKey = keyof Phrases;
export type Language = "en" | "zh";

type Value = string | number | readonly string[];
export type Placeholders<Text> = Text extends `${string}{${infer Name}}${infer Rest}`
  ? Name | Placeholders<Rest>
  : never;
/** The values that a message's `{placeholders}` call for. */
export type Values<Text> = Record<Placeholders<Text>, Value>;
export type PhraseArguments<Key extends PhraseKey> = [Placeholders<Phrases[Key]>] extends [never]
  ? []
  : [values: Values<Phrases[Key]>];

interface Messages {
  errors: Record<string, readonly [string, string]>;
  phrases: Record<string, string>;
}

/** Searched in turn: merging them would cost every command a tenth of a Node start. */
let areas: readonly Messages[] = english.areas;
let current: Language = "en";

/** `TEAM_LANG` first, then the locale in POSIX order. */
export function languageOf(env: Record<string, string | undefined>): Language {
  const locale = env.TEAM_LANG || env.LC_ALL || env.LC_MESSAGES || env.LANG || "";
  return /^zh/i.test(locale) ? "zh" : "en";
}

export async function useLanguage(language: Language): Promise<void> {
  ({ areas } = language === "zh" ? await import("./zh/index.ts") : english);
  current = language;
}

export function currentLanguage(): Language {
  return current;
}

export function say<Key extends PhraseKey>(key: Key, ...[values]: PhraseArguments<Key>): string {
  return phraseIn(areas, key, values);
}

/** Why an attempt failed, as a run's record holds it: in English, whatever the language of whoever records it. */
export function forTheRecord<Key extends PhraseKey & `recorded.${string}`>(
  key: Key,
  ...[values]: PhraseArguments<Key>
): string {
  return phraseIn(english.areas, key, values);
}

function phraseIn(messages: readonly Messages[], key: PhraseKey, values?: Record<string, Value>): string {
  const template = messages.find(({ phrases }) => key in phrases)?.phrases[key] as string;
  return values ? fill(template, values, false) : template;
}

export function explain(code: ErrorCode, values: Record<string, Value>): { summary: string; action: string } {
  const [summary = "", action = ""] = areas.find(({ errors }) => code in errors)?.errors[code] ?? [];
  return { summary: fill(summary, values, false), action: fill(action, values, true) };
}

/** One argument for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Values in an action are quoted, so that its command can be pasted. */
export function fill(template: string, values: Record<string, Value>, quoted: boolean): string {
  return template.replace(/\{(\w+)\}/g, (_match, name: string) => {
    const items = [values[name]].flat().map(String);
    return quoted ? items.map(shellWord).join(" ") : items.join(", ");
  });
}
