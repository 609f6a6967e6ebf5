import type { DocumentRule, SectionRule, WorkflowRules } from "../generated/types.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { nameKey } from "./escalation.ts";
import { matchesAny } from "./globs.ts";
import { folded, oneLine } from "./text.ts";

export const FRONT_MATTER_VARIABLES = ["$name", "$task", "$role", "$date", "$text"];

export interface Section {
  heading: string;
  lines: string[];
}

export interface ParsedDocument {
  frontMatter: Record<string, unknown>;
  sections: Section[];
}

export interface DocumentKind extends DocumentRule {
  name: string;
}

/** Who hands a document off. `task` and `role` are given where it is their output. */
export interface Author {
  task?: string;
  role?: string;
  /** Its result lets the work go on, which a blocking verdict forbids. */
  passes?: boolean;
}

export function documentRuleOf(rules: WorkflowRules | undefined, path: string): DocumentKind | undefined {
  const found = Object.entries(rules?.documents ?? {}).find(([, { files }]) => matchesAny(files, path));
  return found && { name: found[0], ...found[1] };
}

/** The values that a front matter key may have. Undefined where any text, or any date, will do. */
function choicesOf(kind: DocumentKind, allowed: string[], author: Author | undefined): string[] | undefined {
  const own: Record<string, string | undefined> = { $name: kind.name, $task: author?.task, $role: author?.role };
  const choices = allowed.map((value) => (value.startsWith("$") ? own[value] : value));
  return choices.every((value) => value !== undefined) ? choices : undefined;
}

function isDate(text: string): boolean {
  const time = Date.parse(text.slice(0, 10));
  return /^\d{4}-\d\d-\d\d($|[T ])/.test(text) && new Date(time || 0).toISOString().startsWith(text.slice(0, 10));
}

export function documentProblems(
  kind: DocumentKind,
  { frontMatter, sections }: ParsedDocument,
  author?: Author,
): Problem[] {
  const values = new Map(Object.entries(frontMatter).map(([key, value]) => [folded(key), String(value ?? "").trim()]));
  const front = Object.entries(kind.frontMatter ?? {}).flatMap(([key, allowed]): Problem[] => {
    const value = values.get(folded(key));
    if (!value) return [problem("FRONT_KEY_MISSING", { key })];
    if (allowed.includes("$date")) return isDate(value) ? [] : [problem("FRONT_NOT_A_DATE", { key })];
    const choices = choicesOf(kind, allowed, author);
    const isAllowed = choices?.some((choice) => folded(choice) === folded(value)) ?? true;
    return isAllowed ? [] : [problem("NOT_A_CHOICE", { where: key, choices: choices ?? [] })];
  });
  return [...front, ...(kind.sections ?? []).flatMap((rule) => sectionProblems(rule, sections, author))];
}

const headingKey = (heading: string): string => nameKey(heading.replaceAll("&", "and").replaceAll("和", "与"));

/** "2. Scope", "二、范围" and "Scope (范围)" are all the heading Scope. */
function headingKeys(heading: string): string[] {
  const bare = heading.replace(/^[(（]?([\d.]+|[一二三四五六七八九十]+(?=[、.)）]))[、.)）]?\s*/, "");
  return [heading, bare, ...bare.split(/[/|(（:：]/)].map(headingKey);
}

function sectionProblems(rule: SectionRule, sections: Section[], author: Author | undefined): Problem[] {
  const wanted = rule.heading.map(headingKey);
  const found = sections.filter(({ heading }) => headingKeys(heading).some((key) => key && wanted.includes(key)));
  const section = rule.heading[0] as string;
  if (found.length === 0) return [problem("SECTION_MISSING", { headings: rule.heading })];
  const lines = found
    .flatMap((each) => each.lines)
    .filter((line) => /[\p{L}\p{N}]/u.test(line.replace(/^\[[ x]\]/, "")));
  if (lines.every((line) => /^(todo|tbd|待补充|待定)$/.test(nameKey(line))))
    return [problem("SECTION_EMPTY", { section })];
  const { passes = [], blocks = [] } = rule;
  if (passes.length + blocks.length === 0) return [];

  // Doubt counts against the work: a blocking word anywhere in the opening line or a heading, or alone on a later line.
  const opening = [lines[0] as string, ...found.map(({ heading }) => heading)];
  const blocking = blocks.find(
    (word) => opening.some((line) => mentions(line, word)) || lines.some((line) => states(rule, line, word)),
  );
  if (blocking) return author?.passes ? [problem("VERDICT_BLOCKS", { section, verdict: blocking })] : [];
  if (passes.some((word) => states(rule, lines[0] as string, word))) return [];
  return [
    problem("VERDICT_UNCLEAR", { section, line: oneLine(lines[0] as string, 60), verdicts: [...passes, ...blocks] }),
  ];
}

/** Whether a line holds these words, however they are joined, and not just inside longer ones. */
function mentions(line: string, words: string): boolean {
  const joined = (folded(words).match(/[\p{L}\p{N}]+/gu) ?? []).join("[^\\p{L}\\p{N}]*");
  return new RegExp(`(?<![a-z])${joined}(?![a-z])`, "u").test(folded(line));
}

/** Whether a line's first clause, after a label such as "Verdict:", is this word and no more. */
function states({ heading }: SectionRule, line: string, word: string): boolean {
  const [first = "", second = ""] = line.split(/[.,:;!(。，：；！（—]| - /).map(nameKey);
  const isLabel = first !== "" && heading.some((each) => nameKey(each).endsWith(first));
  return first === nameKey(word) || (isLabel && second === nameKey(word));
}

/** The document to start from. It passes once each section has text in place of its hint. */
export function skeletonOf(kind: DocumentKind, author: Author, date: string): string {
  const front = Object.entries(kind.frontMatter ?? {}).map(([key, allowed]) => {
    const [value = "...", ...others] = allowed.includes("$date") ? [date] : (choicesOf(kind, allowed, author) ?? []);
    const shown = /^\p{L}[\p{L}\p{N}_-]*$|^[\d-]{10}$/u.test(value) ? value : JSON.stringify(value);
    return `${key}: ${shown}${others.length > 0 ? ` # or ${others.join(", ")}` : ""}`;
  });
  const sections = (kind.sections ?? []).map(({ heading: [first, ...others], hint, passes = [], blocks = [] }) => {
    const notes = [
      hint,
      passes.length + blocks.length > 0 && `The first line is one of: ${[...passes, ...blocks].join(", ")}.`,
      blocks.length > 0 && `With ${blocks.join(" or ")} your result can be neither a pass nor done.`,
      others.length > 0 && `Other headings: ${others.join(", ")}`,
    ].filter(Boolean);
    return `## ${first}${notes.length > 0 ? `\n\n<!-- ${notes.join(" ")} -->` : ""}`;
  });
  return [...(front.length > 0 ? [["---", ...front, "---"].join("\n")] : []), ...sections].join("\n\n");
}
