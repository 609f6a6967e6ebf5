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

/** Searched in turn, since the command line parses an area only when it gets to it. */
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
  const template = phraseIn(areas, key);
  return values ? fill(template, values, false) : template;
}

/** Why an attempt failed, as a run's record holds it: in English, whatever the language of whoever records it. */
export function forTheRecord<Key extends PhraseKey & `recorded.${string}`>(
  key: Key,
  ...[values]: PhraseArguments<Key>
): string {
  return fill(phraseIn(english.areas, key), values ?? {}, false);
}

function phraseIn(messages: readonly Messages[], key: PhraseKey): string {
  // The first area has the phrases that a table says in each of thousands of rows.
  return (messages[0]?.phrases[key] ?? messages.find(({ phrases }) => key in phrases)?.phrases[key]) as string;
}

export function explain(code: ErrorCode, values: Record<string, Value>): { summary: string; action: string } {
  const [summary = "", action = ""] = areas.find(({ errors }) => code in errors)?.errors[code] ?? [];
  return { summary: fill(summary, values, false), action: fill(action, values, true) };
}

/** One argument for a POSIX shell. */
export function shellWord(text: string): string {
  // The second pattern takes a millisecond to compile.
  const isPlain = /^[\w@%+=:,./-]+$/.test(text) || /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text);
  return isPlain ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Values in an action are quoted, so that its command can be pasted. */
export function fill(template: string, values: Record<string, Value>, quoted: boolean): string {
  return template.replace(/\{(\w+)\}/g, (_match, name: string) => {
    const value = values[name];
    const items = Array.isArray(value) ? value : [String(value)];
    return quoted ? items.map(String).map(shellWord).join(" ") : items.join(", ");
  });
}
