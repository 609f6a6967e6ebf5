// Edits are made to the text, because the parser's own editor reformats the lines around them.
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  // Its main entry is a UMD module, whose requires the bundler cannot follow.
} from "jsonc-parser/lib/esm/main.js";
import type { AddedSetting } from "../../generated/types.ts";
import { type Problem, problem, TeamError } from "../../messages/errors.ts";
import { lineEndOf } from "./pending-edits.ts";

/** Team's entry in a host's JSON file: a key of an object or, with `isOwn`, an item of a list. */
export interface Setting {
  file: string;
  /** The dotted path of that object or list. Empty for the file's own object. */
  in: string;
  /** Default: team. */
  key?: string;
  value: unknown;
  isOwn?: (item: unknown) => boolean;
}

const pathOf = (setting: Setting): string[] => setting.in.split(".").filter(Boolean);
const keyOf = ({ key = "team" }: Setting): string => key;
const endOf = ({ offset, length }: Node): number => offset + length;
const insideOf = (text: string, node: Node): string => text.slice(node.offset + 1, endOf(node) - 1);
const isBlank = (text: string): boolean => text.trim() === "";

function unreadable(file: string, text: string, offset: number, found: Problem): TeamError {
  const line = text.slice(0, offset).split("\n").length;
  return new TeamError("SETTINGS_UNREADABLE", { file }, { problems: [{ ...found, file, line }] });
}

/** The file's own object, then each level of the setting's path, as far as they exist. */
function levelsOf(text: string, setting: Setting): Node[] {
  const { file, isOwn } = setting;
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true }) as Node;
  const [first] = errors;
  if (first)
    throw unreadable(file, text, first.offset, problem("SETTINGS_SYNTAX", { cause: printParseErrorCode(first.error) }));
  const path = pathOf(setting);
  const levels: Node[] = [];
  for (let node: Node | undefined = root; node; ) {
    const key = path[levels.length];
    const where = path.slice(0, levels.length).join(".") || "/";
    const type = isOwn && key === undefined ? "array" : "object";
    if (node.type !== type) throw unreadable(file, text, node.offset, problem("SETTINGS_SHAPE", { where, type }));
    // Parsers differ in which of two such keys they keep.
    const [, twin] =
      type === "object" ? (node.children ?? []).filter(({ children }) => children?.[0]?.value === key) : [];
    if (twin) throw unreadable(file, text, twin.offset, problem("SETTINGS_KEY_TWICE", { key: key ?? "" }));
    levels.push(node);
    node = key === undefined ? undefined : findNodeAtLocation(node, [key]);
  }
  return levels;
}

function entryOf(levels: Node[], setting: Setting): Node | undefined {
  const { isOwn } = setting;
  return levels[pathOf(setting).length]?.children?.find((child) =>
    isOwn ? isOwn(getNodeValue(child)) : child.children?.[0]?.value === keyOf(setting),
  );
}

/** The text with the setting, and how to undo that; undefined if the file has such an entry already. */
export function addSetting(
  before: string | undefined,
  setting: Setting,
): { text: string; added: AddedSetting } | undefined {
  const isNew = isBlank(before ?? "");
  const text = isNew ? "{}\n" : (before as string);
  const levels = levelsOf(text, setting);
  if (entryOf(levels, setting)) return undefined;
  const holder = levels.at(-1) as Node;
  const wrapped = pathOf(setting)
    .slice(levels.length - 1)
    .reduceRight<unknown>(
      (inner, key) => ({ [key]: inner }),
      setting.isOwn ? [setting.value] : { [keyOf(setting)]: setting.value },
    );
  const inside = isNew ? before : insideOf(text, holder);
  const blank = inside !== undefined && isBlank(inside) ? inside : undefined;
  const added = { file: setting.file, in: setting.in, found: isNew ? 0 : levels.length, blank };
  return { text: append(text, holder, wrapped), added };
}

/** Adds the one child of `wrapped` last, since Codex trusts hooks by their position. */
function append(text: string, holder: Node, wrapped: unknown): string {
  const last = holder.children?.at(-1);
  const close = endOf(holder) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const comma = last && commaAfter(text, last);
  const head =
    last && comma === undefined ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), end)}` : text.slice(0, end);
  const trailer = comma === undefined ? "" : ",";
  const closesAlone = text.slice(end, close).includes("\n");
  if (!closesAlone && !isBlank(insideOf(text, holder)))
    return `${head} ${JSON.stringify(wrapped).slice(1, -1)}${trailer}${text.slice(end)}`;
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const margin = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", holder.offset) + 1))?.[0];
  const newLine = lineEndOf(text) + margin;
  const child = JSON.stringify(wrapped, null, step).slice(1, -2).replaceAll("\n", newLine);
  return head + child + trailer + (closesAlone ? text.slice(end) : newLine + text.slice(close));
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** The text without the setting and the levels made for it, unless they hold more by now. Undefined for no file. */
export function removeSetting(
  before: string | undefined,
  setting: Setting,
  { found, blank }: AddedSetting,
): string | undefined {
  if (before === undefined || isBlank(before)) return before;
  const entry = entryOf(levelsOf(before, setting), setting);
  if (!entry) return before;
  for (let text = cut(before, entry); ; ) {
    const levels = levelsOf(text, setting);
    const holder = levels.at(-1) as Node;
    if (!isBlank(insideOf(text, holder))) return text;
    if (levels.length <= found) return text.slice(0, holder.offset + 1) + (blank ?? "") + text.slice(endOf(holder) - 1);
    if (!holder.parent) return text.trim().length === holder.length ? blank : text;
    text = cut(text, holder.parent);
  }
}

/** Takes out a child with the white space before it and one comma. */
function cut(text: string, child: Node): string {
  const siblings = child.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const comma = commaAfter(text, child) ?? (previous && commaAfter(text, previous));
  // A stand-in for the comma keeps the offsets.
  const marked = comma === undefined ? text : `${text.slice(0, comma)}\0${text.slice(comma + 1)}`;
  const head = marked.slice(0, child.offset);
  const tail = marked.slice(endOf(child));
  // What follows on the same line must not end up in a line comment.
  const keepsLine = head.slice(head.trimEnd().length).includes("\n") && !/^[\0 \t]*\r?\n/.test(tail);
  return ((keepsLine ? head : head.trimEnd()) + tail).replace("\0", "");
}
