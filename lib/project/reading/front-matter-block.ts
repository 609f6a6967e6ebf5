import { type Problem, problem } from "../../messages/errors.ts";
import { invalidFile, type Source } from "./source.ts";

const FRONT_MATTER_LIMIT = 64 * 1024;

export interface Parts {
  /** Its lines are numbered as in the file. Undefined for a file that has no front matter. */
  block?: string;
  body: string;
}

/** Divides a Markdown file, and refuses front matter that is not YAML, not closed or too large. */
export function frontMatterBlock({ file, text }: Source): Parts {
  const whole = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const content = whole.trimStart();
  const blankLines = whole.slice(0, whole.length - content.length).replace(/[^\n]/g, "");
  const refuse = (found: Problem): never => {
    throw invalidFile(file, [{ ...found, line: blankLines.length + 1 }]);
  };
  if (/^\+\+\+\s*\n/.test(content)) refuse(problem("FRONT_MATTER_NOT_YAML"));
  const language = /^---(?!-)(.*)\n/.exec(content)?.[1]?.trim();
  if (language === undefined) return { body: whole };
  if (!/^(ya?ml)?$/i.test(language)) refuse(problem("FRONT_MATTER_NOT_YAML"));
  const end = content.indexOf("\n---");
  if (end < 0) refuse(problem("FRONT_MATTER_UNCLOSED"));
  if (end > FRONT_MATTER_LIMIT) refuse(problem("FRONT_MATTER_TOO_LARGE", { limit: FRONT_MATTER_LIMIT / 1024 }));
  const body = content.slice(end + "\n---".length).replace(/^-*[ \t]*\n/, "");
  return { block: blankLines + content.slice(content.indexOf("\n"), end), body };
}
