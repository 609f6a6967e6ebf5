import type { Words } from "../../messages/agent-words.ts";
import { printable } from "../../protocol/text.ts";

const MOST_ROWS = 200;

/** A piece of a sheet. An empty one is left out. */
export type Part = string | false | undefined;

export const list = (items: readonly string[]): string =>
  items.map((item) => `- ${printable(item).trim().replaceAll("\n", "\n  ")}`).join("\n");
export const code = (text: string): string => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);
export const indented = (text: string): string => printable(text).replace(/^(?=.)/gm, "    ");
export const joined = (...parts: Part[]): string => parts.filter(Boolean).join("\n\n");

export function section(title: string, ...parts: Part[]): Part {
  return parts.some(Boolean) && joined(`## ${title}`, ...parts);
}

/** A list under the sentence that introduces it, or nothing if it is empty. */
export function introduced(sentence: string, items: readonly string[]): Part {
  return items.length > 0 && joined(sentence, list(items));
}

/** For a list of files, of which there can be thousands. */
export function firstItems(words: Words, items: readonly string[]): string[] {
  const count = items.length - MOST_ROWS;
  return count > 0 ? [...items.slice(0, MOST_ROWS), words("sheet.more", { count })] : [...items];
}
