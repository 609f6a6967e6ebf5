import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import type { Options, Output } from "../command.ts";
import { choiceOf } from "../options/choice.ts";

export const FORCE_OPTION = { force: { help: "Replace the --output file if it exists" } } as const satisfies Options;

/** The format that was asked for, else the one that the output file's ending stands for, else, with no ending, the first. */
export function formatFrom<Format extends string>(
  endings: Record<Format, string[]>,
  { format, output = "" }: { format?: string; output?: string },
  usageError: (message: string) => never,
): Format {
  const formats = Object.keys(endings) as Format[];
  if (format !== undefined) return choiceOf(format, formats, usageError);
  const ending = extname(output).toLowerCase();
  const found = ending ? formats.find((each) => endings[each].includes(ending)) : formats[0];
  return found ?? usageError(say("usage.ending", { ending, known: formats.flatMap((each) => endings[each]) }));
}

/** Prints a document, or writes it to `output` and says so. */
export function documentOutput(
  text: string,
  { output, force }: { output?: string; force?: boolean },
  json: object = {},
): Output {
  if (output === undefined || output === "-") return { json: { ...json, text }, text: () => text, verbatim: true };
  const file = resolve(output);
  const existing = statSync(file, { throwIfNoEntry: false });
  const holdsOther = existing?.isFile() && existing.size > 0 && readFileSync(file, "utf8") !== text;
  if (existing?.isDirectory()) throw new TeamError("OUTPUT_IS_FOLDER", { file: output });
  if (holdsOther && !force) throw new TeamError("OUTPUT_EXISTS", { file: output });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return { json: { ...json, file }, text: () => say("ui.wrote", { file }) };
}
