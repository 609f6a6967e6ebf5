import { stripVTControlCharacters } from "node:util";
import { type Problem, problem, TeamError } from "../../messages/errors.ts";
import { invalidFile, type Source } from "../reading/source.ts";
import { parseYaml } from "../reading/yaml.ts";
import { isRecord } from "../validation.ts";

/** The keys that team reads, by their letters alone: `handoff-to` and `Tools` are meant as plainly. */
const OWN_KEYS = new Map([
  ...["name", "description", "role", "tools", "disallowedTools", "scope", "handoff_to", "aliases", "host", "model"].map(
    (key): [string, string] => [lettersOf(key), key],
  ),
  ["allowedtools", "tools"],
]);
const LIMITING_KEYS = new Set(["tools", "disallowedTools"]);
const LIST_KEYS = new Set([...LIMITING_KEYS, "scope", "handoff_to", "aliases"]);

const KEY_LINE =
  /^(?<indent>\s*)["']?(?<written>[\w$\u00c0-\uffef][\w.$\u00c0-\uffef-]*?)["']?[ \t]*[:：](?!\/\/)(?<value>.*)$/s;
const DIALOGUE_KEY = /^(user|assistant|context|commentary|examples?)$/i;
const QUOTED = /^("[^"\\]*"|'[^']*')$/;
const LIST_ITEM = /(?:"[^"]*"|'[^']*'|\{[^}]*\}|\([^)]*\)|[^,，、])+/g;
const BLOCK_SCALAR = /^[|>][+\-\d]{0,2}(\s+#.*)?$/;

/** One top-level key with the lines that belong to it. */
interface Entry {
  key: string;
  line: number;
  value: string;
  more: string[];
}

export interface AgentFields {
  values: Record<string, unknown>;
  /** The line of each key. */
  lines: Record<string, number>;
}

function lettersOf(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, "");
}

function ownKey(key: string): string | undefined {
  return OWN_KEYS.get(key) ?? OWN_KEYS.get(lettersOf(key));
}

/**
 * Reads an agent's front matter key by key. Many such files are not valid YAML, nearly always because of the prose
 * in `description`, and one key's form must not decide how `tools` is read.
 */
export function readAgentFields({ file, text }: Source): AgentFields {
  // Text that was saved from a terminal has colour codes, which would hide the key that they stand before.
  const source = { file, text: stripVTControlCharacters(text) };
  if (/^\s*\{/.test(source.text)) return fromFlowMap(source);
  // Without a prototype, any key is plain data.
  const values: AgentFields["values"] = Object.create(null);
  const lines: AgentFields["lines"] = Object.create(null);
  for (const entry of entriesOf(source)) {
    const { key, line } = entry;
    const isOwn = ownKey(key) !== undefined;
    if (isOwn && key in values) refuse(source, line, problem("KEY_REPEATED", { key }));
    values[key] = isOwn ? readValue(source, entry) : [entry.value, ...entry.more].join("\n").trimEnd();
    lines[key] = line;
  }
  return { values, lines };
}

function fromFlowMap(source: Source): AgentFields {
  const entries = Object.entries(parseYaml(source) as object).map(([written, value]) => {
    const key = ownKey(written) ?? written;
    return [key, LIST_KEYS.has(key) && typeof value === "string" ? itemsOf(value) : value];
  });
  return { values: Object.fromEntries(entries), lines: {} };
}

function refuse({ file }: Source, line: number, found: Problem): never {
  throw invalidFile(file, [{ ...found, line }]);
}

function entriesOf(source: Source): Entry[] {
  const entries: Entry[] = [];
  const lines = source.text.split("\n").map((line) => line.trimEnd());
  let margin: number | undefined;
  let exampleEnd = -1;
  for (const [index, text] of lines.entries()) {
    const current = entries.at(-1);
    const { indent = "", written, value = "" } = KEY_LINE.exec(text)?.groups ?? {};
    const key = written && (ownKey(written) ?? written);
    if (key) margin ??= indent.length;
    const isProse = current?.key === "description" && (index <= exampleEnd || DIALOGUE_KEY.test(key ?? ""));
    const isLimit = key !== undefined && LIMITING_KEYS.has(key);
    if (key && indent.length <= (margin ?? 0) && (!isProse || isLimit))
      entries.push({ key, line: index + 1, value: value.trim(), more: [] });
    // Taken for more of the line above, it would leave the agent with every tool.
    else if (isLimit && current?.value && !/^["'|>]/.test(current.value))
      refuse(source, index + 1, problem("KEY_INDENTED", { key }));
    else if (key && ownKey(key) && current && LIST_KEYS.has(current.key))
      refuse(source, index + 1, problem("KEY_INDENTED", { key }));
    else if (current) current.more.push(text);
    else if (!/^\s*(#|$)/.test(text)) refuse(source, index + 1, problem("KEY_EXPECTED"));
    if (index > exampleEnd && text.lastIndexOf("<example") > text.lastIndexOf("</example")) {
      const closing = lines.findIndex((line, at) => at > index && line.includes("</example"));
      exampleEnd = closing < 0 ? exampleEnd : closing;
    }
  }
  return entries;
}

/** The usual forms are read here: the YAML parser takes longer over one key than the rest of the work on a file. */
function readValue(source: Source, entry: Entry): unknown {
  const { key, value, more } = entry;
  if (key === "description") return proseOf(source, entry);
  const rest = more.filter((line) => !/^\s*(#|$)/.test(line));
  const text = withoutComment(value);
  if (LIST_KEYS.has(key)) return listOf(source, entry, text, rest);
  if (rest.length > 0 || (/^["'[{|>]/.test(text) && !QUOTED.test(text))) return asYaml(source, entry);
  return /^(|~|null)$/.test(text) ? null : unquoted(text);
}

/** A `#` in a description is part of the sentence, and so are quotes that do not enclose it. */
function proseOf(source: Source, entry: Entry): string {
  const { value, more } = entry;
  const isBlock = BLOCK_SCALAR.test(value);
  const lines = [isBlock ? "" : value, ...more.filter((line) => !line.startsWith("# "))].join("\n");
  const text = lines.replace(/\n[ \t]+/g, isBlock && value.startsWith("|") ? "\n" : " ").trim();
  if (isBlock || !/^(["']).*\1$/s.test(text)) return text;
  try {
    return QUOTED.test(text) ? unquoted(text) : JSON.parse(text);
  } catch {
    return String(ifYaml(source, entry) ?? text);
  }
}

function listOf(source: Source, entry: Entry, text: string, rest: string[]): unknown {
  if (/^(~|null)$/.test(text)) return [];
  const lines = rest.map((line) => withoutComment(line.trim()));
  if (!text && lines.every((line) => /^-(\s|$)/.test(line))) return lines.flatMap((line) => itemsOf(line.slice(1)));
  const isMap = text ? /^\{[^}]*:/.test(text) : /^[\w"'*-]+:\s/.test(lines[0] ?? "");
  if (isMap || text.startsWith("&")) return asYaml(source, entry);
  const joined = [BLOCK_SCALAR.test(text) ? "" : text, ...lines].filter(Boolean).join(",");
  if (joined.startsWith("[") && !joined.endsWith("]")) return asYaml(source, entry);
  return itemsOf(joined.startsWith("[") ? joined.slice(1, -1) : unquoted(joined));
}

/** Commas inside quotes, `{a,b}` and `Bash(a, b)` divide nothing. Globs need no quotes. */
function itemsOf(text: string): string[] {
  return (text.match(LIST_ITEM) ?? []).map((item) => unquoted(item.trim())).filter(Boolean);
}

function unquoted(text: string): string {
  return QUOTED.test(text) ? text.slice(1, -1) : text;
}

function withoutComment(text: string): string {
  if (!text.includes("#")) return text;
  return text.replace(/("[^"]*"|'[^']*')|(?:^|\s)#.*/gs, "$1").trim();
}

function asYaml({ file }: Source, { line, value, more }: Entry): unknown {
  const parsed = parseYaml({ file, text: `${"\n".repeat(line - 1)}value: ${[value, ...more].join("\n")}\n` });
  return isRecord(parsed) ? parsed.value : undefined;
}

function ifYaml(source: Source, entry: Entry): unknown {
  try {
    return asYaml(source, entry);
  } catch (error) {
    if (error instanceof TeamError) return undefined;
    throw error;
  }
}
