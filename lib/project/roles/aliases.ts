import { isDeepStrictEqual } from "node:util";
import { isFileFault, TeamError } from "../../messages/errors.ts";
import type { Source } from "../reading/source.ts";
import { fieldLine } from "./new-role.ts";
import { type Role, readRole } from "./role-file.ts";

/** An agent file's text with these aliases, and every other line as it was. */
export function withAliases(source: Source, aliases: string[]): string {
  const before = readRole(source);
  const text = edited(source.text, before.lines, fieldLine("aliases", aliases));
  // Front matter comes in many forms, so the edit counts only if the file reads as it should.
  const meaningOf = ({ lines, ...role }: Role): object => role;
  try {
    if (isDeepStrictEqual(meaningOf(readRole({ ...source, text })), meaningOf({ ...before, aliases }))) return text;
  } catch (error) {
    if (!isFileFault(error)) throw error;
  }
  throw new TeamError("ALIAS_BY_HAND", { file: source.file });
}

function edited(text: string, keys: Role["lines"], field: string): string {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = text.split(/(?<=\n)/);
  const isFence = (line: string): boolean => /^\ufeff?---/.test(line);
  if (!text.trimStart().startsWith("---"))
    return text.replace(/^\ufeff?/, (mark) => mark + ["---", field, "---", "", ""].join(lineEnd));
  const opening = lines.findIndex(isFence);
  const closing = lines.findIndex((line, index) => index > opening && isFence(line));
  const start = keys.aliases ? keys.aliases - 1 : closing;
  const end = Math.min(closing, ...Object.values(keys).flatMap((line) => (line - 1 > start ? line - 1 : [])));
  const comments = lines.slice(start, end).filter((line) => /^\s*(#|$)/.test(line));
  const margin = /^[ \t]*/.exec(lines[Math.min(...Object.values(keys)) - 1] ?? "")?.[0];
  return [...lines.slice(0, start), margin + field + lineEnd, ...comments, ...lines.slice(end)].join("");
}
