import matter from "gray-matter";
import { problem } from "../messages/errors.ts";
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
  const content = text.replaceAll("\r\n", "\n");
  const language = /^---(?!-)(.*)\n/.exec(content)?.[1]?.trim();
  if (language === undefined) return { data: undefined, body: content };
  // The library would evaluate `---js`.
  if (!/^(ya?ml)?$/i.test(language)) throw invalidFile(file, [{ ...problem("FRONT_MATTER_NOT_YAML"), line: 1 }]);
  const end = content.indexOf("\n---");
  if (end < 0) throw invalidFile(file, [{ ...problem("FRONT_MATTER_UNCLOSED"), line: 1 }]);
  if (end > FRONT_MATTER_LIMIT)
    throw invalidFile(file, [{ ...problem("FRONT_MATTER_TOO_LARGE", { limit: FRONT_MATTER_LIMIT / 1024 }), line: 1 }]);
  const yaml = (block: string): object => parse({ file, text: block }) ?? {};
  const { data, content: body } = matter(content.replace(/^.*/, "---"), { engines: { yaml } });
  return { data, body };
}
