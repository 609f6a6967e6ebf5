import { printable } from "../../protocol/text.ts";

/** A piece of a sheet. An empty one is left out. */
export type Part = string | false | undefined;

export const list = (items: readonly string[]): string =>
  items.map((item) => `- ${printable(item).trim().replaceAll("\n", "\n  ")}`).join("\n");
export const code = (text: string): string => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);
export const indented = (text: string): string => printable(text).replace(/^(?=.)/gm, "    ");

export function section(title: string, ...parts: Part[]): Part {
  return parts.some(Boolean) && [`## ${title}`, ...parts].filter(Boolean).join("\n\n");
}
