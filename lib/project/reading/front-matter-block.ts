import matter from "gray-matter";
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
  if (!/^---(?!-).*\n/.test(content)) return { body: whole };
  // Looked at first, since the library would evaluate `---js`.
  const language = matter.language(content);
  if (!/^(ya?ml)?$/i.test(language.name)) refuse(problem("FRONT_MATTER_NOT_YAML"));
  const head = content.slice(0, FRONT_MATTER_LIMIT);
  if (!head.includes("\n---")) {
    const limit = FRONT_MATTER_LIMIT / 1024;
    refuse(content.includes("\n---") ? problem("FRONT_MATTER_TOO_LARGE", { limit }) : problem("FRONT_MATTER_UNCLOSED"));
  }
  // Its callers read the block, each in its own way.
  const split = matter(head, { engines: { yaml: () => ({}) } });
  const block = split.matter.slice(split.matter.indexOf("\n"));
  return { block: blankLines + block, body: split.content.replace(/^[- \t]+\n/, "") + content.slice(head.length) };
}
