import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { say } from "../../messages/catalogue.ts";
import type { Output } from "../command.ts";
import { choiceOf } from "../options/choice.ts";

/** The format that was asked for, else the one that the output file's ending stands for, else the first. */
export function formatFrom<Format extends string>(
  endings: Record<Format, string[]>,
  { format, output = "" }: { format?: string; output?: string },
  usageError: (message: string) => never,
): Format {
  const formats = Object.keys(endings) as Format[];
  if (format !== undefined) return choiceOf(format, formats, usageError);
  const ending = extname(output).toLowerCase();
  return formats.find((each) => endings[each].includes(ending)) ?? (formats[0] as Format);
}

/** Prints a document, or writes it to `output` and says so. */
export function documentOutput(text: string, output: string | undefined, json: object = {}): Output {
  if (output === undefined || output === "-") return { json: { ...json, text }, text: () => text, verbatim: true };
  const file = resolve(output);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return { json: { ...json, file }, text: () => say("ui.wrote", { file }) };
}
