import { type Document, isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { type Problem, problem } from "../../messages/errors.ts";
import { invalidFile, MOST_NESTING, type Source } from "./source.ts";

/** Enough for each of 10,000 tasks to use two anchors, and far short of an expansion bomb. */
const MOST_ALIASES = 20_000;

/** In these, `Fix issue #12` would lose its end to a comment. */
const PROSE_KEYS = new Set(["goal", "instruction", "acceptance"]);
const GLUED_COMMENT = /[ \t]+#[\p{L}\p{N}]/uy;

/** As copied from a chat with a model. */
const FENCED = /^(\s*```\w*)([\s\S]*\n)(```\s*)$/;

/** These look right to the eye, and the parser's message does not name them. */
const SLASH_COMMENT = /^[ \t]*\/[/*]/m;
const NO_BREAK_SPACE = /^[ \t]*\u00a0|[:-]\u00a0/m;

/** Every character keeps its place, so that positions hold for the file as it was written. */
function plain(text: string): string {
  const blank = (part: string): string => part.replace(/`|\w/g, " ");
  return text.replace(/\r(?!\n)/g, "\n").replace(FENCED, (_, open, body, close) => blank(open) + body + blank(close));
}

function parse(text: string): { document: Document; lineAt: (offset: number) => number } {
  const lineCounter = new LineCounter();
  const document = parseDocument(plain(text), { lineCounter, merge: true, prettyErrors: false });
  return { document, lineAt: (offset) => lineCounter.linePos(offset).line };
}

export function parseYaml({ file, text }: Source): unknown {
  if (new RegExp(`(?:[[{]\\s*){${MOST_NESTING}}`).test(text))
    throw invalidFile(file, [problem("TOO_DEEP", { limit: MOST_NESTING })]);
  const { document, lineAt } = parse(text);
  // An unknown tag is only a warning to the parser, but `!lib/x` unquoted would lose an exclusion.
  const faults = [
    // YAML reserves a leading @ and gives it no meaning; here it names a role.
    ...document.errors.filter(({ code, pos }) => code !== "BAD_SCALAR_START" || text[pos[0]] !== "@").slice(0, 1),
    ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED"),
  ];
  const refuseAt = (form: RegExp, found: Problem): void => {
    const offset = text.search(form);
    if (offset >= 0) throw invalidFile(file, [{ ...found, line: lineAt(offset) }]);
  };
  // In braces, YAML would take such a comment for the start of the next key.
  if (/^\s*[{/]/.test(text)) refuseAt(SLASH_COMMENT, problem("SLASH_COMMENT"));
  if (faults.length > 0) refuseAt(NO_BREAK_SPACE, problem("NO_BREAK_SPACE"));
  const problems = faults.map(({ code, message, pos }): Problem => {
    const found = code === "TAG_RESOLVE_FAILED" ? problem("NEEDS_QUOTES") : problem("SYNTAX", { message });
    return { ...found, line: lineAt(pos[0]) };
  });
  visit(document, {
    Alias(_key, { source, range }) {
      if (/[*/.]/.test(source)) problems.push({ ...problem("NEEDS_QUOTES"), line: lineAt(range?.[0] ?? 0) });
    },
    Scalar(_key, node, path) {
      GLUED_COMMENT.lastIndex = node.range?.[1] ?? 0;
      const key = node.type === "PLAIN" && GLUED_COMMENT.test(text) && String(path.findLast(isPair)?.key);
      if (key && PROSE_KEYS.has(key))
        problems.push({ ...problem("CUT_BY_COMMENT", { key }), line: lineAt(GLUED_COMMENT.lastIndex) });
      // `id: 1.10` and `goal: 007` keep their spelling.
      if (typeof node.value === "number" && node.source !== String(node.value)) node.value = node.source;
    },
  });
  if (problems.length > 0) throw invalidFile(file, problems);
  try {
    return document.toJS({ maxAliasCount: MOST_ALIASES });
  } catch (error) {
    throw invalidFile(file, [problem("SYNTAX", { message: (error as Error).message })]);
  }
}

/** The line of the deepest part of a path that the text has. JSON is YAML too. */
export function lineFinder(text: string): (path: readonly (string | number)[]) => number {
  const { document, lineAt } = parse(text);
  return (path) => {
    let node: unknown = document.contents;
    let offset = 0;
    for (const key of path) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      const start = pair ? pair.key : isSeq(node) ? node.items[Number(key)] : undefined;
      if (!isNode(start)) break;
      offset = start.range?.[0] ?? offset;
      node = pair ? pair.value : start;
    }
    return lineAt(offset);
  };
}
