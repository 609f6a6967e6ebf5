import matter from "gray-matter";
import { type Problem, problem } from "../messages/errors.ts";
import { invalidFile, type Source } from "./documents.ts";
import { parseYaml } from "./yaml.ts";

const FRONT_MATTER_LIMIT = 64 * 1024;

export interface Markdown {
  /** Undefined for a file that has no front matter. */
  data: unknown;
  body: string;
}

/** Splits a Markdown file. `parse` is given the front matter with its lines numbered as in the file. */
export function readMarkdown({ file, text }: Source, parse: (source: Source) => unknown = parseYaml): Markdown {
  const whole = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const content = whole.trimStart();
  const blankLines = whole.slice(0, whole.length - content.length).replace(/[^\n]/g, "");
  const refuse = (found: Problem): never => {
    throw invalidFile(file, [{ ...found, line: blankLines.length + 1 }]);
  };
  if (/^\+\+\+\s*\n/.test(content)) refuse(problem("FRONT_MATTER_NOT_YAML"));
  const language = /^---(?!-)(.*)\n/.exec(content)?.[1]?.trim();
  if (language === undefined) return { data: undefined, body: whole };
  // The library would evaluate `---js`.
  if (!/^(ya?ml)?$/i.test(language)) refuse(problem("FRONT_MATTER_NOT_YAML"));
  const end = content.indexOf("\n---");
  if (end < 0) refuse(problem("FRONT_MATTER_UNCLOSED"));
  if (end > FRONT_MATTER_LIMIT) refuse(problem("FRONT_MATTER_TOO_LARGE", { limit: FRONT_MATTER_LIMIT / 1024 }));
  const yaml = (block: string): object => parse({ file, text: blankLines + block }) ?? {};
  const { data, content: body } = matter(content.replace(/^.*/, "---"), { engines: { yaml } });
  return { data, body };
}
