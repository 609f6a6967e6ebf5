import MarkdownIt from "markdown-it";
import type { WorkflowRules } from "../../generated/types.ts";
import { isFileFault, type Problem } from "../../messages/errors.ts";
import { type Author, documentProblems, documentRuleOf, type Section } from "../../protocol/document-rules.ts";
import { readMarkdown } from "../reading/front-matter.ts";
import { decodeSource } from "../reading/source.ts";
import { isRecord } from "../validation.ts";

/** Judges one file by the rule for its kind of document. A file of no such kind has no problems. */
export function artifactProblems(
  rules: WorkflowRules | undefined,
  file: string,
  content: Uint8Array | string,
  author?: Author,
): Problem[] {
  const kind = documentRuleOf(rules, file);
  if (!kind) return [];
  try {
    const { data, body } = readMarkdown(decodeSource(file, Buffer.from(content)));
    const document = { frontMatter: isRecord(data) ? data : {}, sections: sectionsOf(body) };
    return documentProblems(kind, document, author).map((each) => ({ file, ...each }));
  } catch (error) {
    if (isFileFault(error)) return error.problems;
    throw error;
  }
}

/** Each heading with the text that a reader sees under it, its subsections' included. */
function sectionsOf(body: string): Section[] {
  const sections: Section[] = [];
  let open: { level: string; section: Section }[] = [];
  const tokens = new MarkdownIt({ html: true }).parse(body, {});
  for (const [index, { type, content, children }] of tokens.entries()) {
    const opening = tokens[index - 1];
    const text = children
      ? children
          .map((child) =>
            child.type.endsWith("break") ? "\n" : child.type === "html_inline" ? "" : child.content || " ",
          )
          .join("")
      : type === "html_block"
        ? content.replace(/<!--.*?(-->|$)|<[^<>]*>/gs, "")
        : content;
    const lines = text.split("\n").flatMap((line) => line.trim() || []);
    if (opening?.type === "heading_open") {
      const section = { heading: lines.join(" "), lines: [] };
      open = [...open.filter(({ level }) => level < opening.tag), { level: opening.tag, section }];
      sections.push(section);
    } else for (const { section } of open) for (const line of lines) section.lines.push(line);
  }
  return sections;
}
