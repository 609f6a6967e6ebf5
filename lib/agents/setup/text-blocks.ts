import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { problem, TeamError } from "../../messages/errors.ts";
import { isRecord } from "../../project/validation.ts";
import { lineEndOf } from "./pending-edits.ts";

const BEGIN = "<!-- team setup: begin -->";
const END = "<!-- team setup: end -->";
const MARKDOWN_BLOCK = new RegExp(`^${BEGIN}[^]*?^${END}`, "m");

const TOML_NOTE = "# Added by team setup.";
/** No end marker: an editor of TOML puts new tables before a file's last comment, and so inside the block. */
const TOML_BLOCK =
  /^(# Added by team setup\.\r?\n)?\[mcp_servers\.team\].*(\s*\n(\[mcp_servers\.team\.|(?![\s[#])|[ \t]+[^\s[#]|\]).+)*/m;

/** The block's line ends mirror the file's own ending, so that cutting it gives back the same bytes. */
function appendBlock(text: string | undefined, block: string): string {
  const eol = lineEndOf(text);
  const lines = block.replaceAll("\n", eol);
  if (text === undefined) return lines + eol;
  return text === "" || text.endsWith("\n") ? text + eol + lines + eol : text + eol + eol + lines;
}

function cutBlock(text: string, { index, 0: block }: RegExpExecArray): string | undefined {
  const head = text.slice(0, index);
  const tail = text.slice(index + block.length);
  const rest = tail.replace(/^\r?\n/, "");
  if (head + rest === "") return undefined;
  if (tail === "") return head.replace(/(\r?\n){1,2}$/, "");
  // Text that follows the block at once takes over the blank line before it.
  return /^\S/.test(rest) ? head + rest : head.replace(/(?<=^|\n)\r?\n$/, "") + rest;
}

/** A Markdown file with team's marked block holding `body`, or without the block. */
export function withMarkdownBlock(file: string, text: string | undefined, body?: string): string | undefined {
  const found = MARKDOWN_BLOCK.exec(text ?? "");
  // With a marker lost, the person's own text could be taken for the block's.
  if ([BEGIN, END].some((marker) => (text ?? "").split(marker).length !== (found ? 2 : 1)))
    throw new TeamError(
      "SETTINGS_UNREADABLE",
      { file },
      { problems: [{ ...problem("MARKERS_UNPAIRED", { begin: BEGIN, end: END }), file }] },
    );
  if (body === undefined) return text && found ? cutBlock(text, found) : text;
  const block = `${BEGIN}\n\n${body.trim()}\n\n${END}`;
  return text && found
    ? text.replace(MARKDOWN_BLOCK, () => block.replaceAll("\n", lineEndOf(text)))
    : appendBlock(text, block);
}

/** A Codex configuration's `team` server, and everything else in it. */
function readToml(file: string, text = ""): { server: unknown; rest: object } {
  try {
    const { mcp_servers: servers, ...settings } = parse(text, { integersAsBigInt: "asNeeded" });
    const { team: server, ...others } = isRecord(servers) ? servers : {};
    return { server, rest: { settings, others } };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n", 1)[0] ?? "";
    throw new TeamError(
      "SETTINGS_UNREADABLE",
      { file },
      { problems: [{ ...problem("SETTINGS_SYNTAX", { cause }), file, line: error.line }] },
    );
  }
}

/** Undefined if the configuration has such a server already. */
export function addTomlServer(file: string, text: string | undefined, server: object): string | undefined {
  if (readToml(file, text).server) return undefined;
  const table = stringify({ mcp_servers: { team: server } }).trim();
  const after = appendBlock(text, `${TOML_NOTE}\n${table}`);
  // An inline table cannot be added to.
  if (/^\s*mcp_servers\s*=/m.test(text ?? "")) throw byHand(file, table);
  readToml(file, after);
  return after;
}

export function hasOwnTomlServer(text = ""): boolean {
  return TOML_BLOCK.exec(text)?.[1] !== undefined;
}

export function removeTomlServer(file: string, text: string | undefined): string | undefined {
  const { rest } = readToml(file, text);
  if (!text || !hasOwnTomlServer(text)) return text;
  const after = cutBlock(text, TOML_BLOCK.exec(text) as RegExpExecArray);
  if (!isDeepStrictEqual(readToml(file, after), { server: undefined, rest })) throw byHand(file, "");
  return after;
}

function byHand(file: string, detail: string): TeamError {
  return new TeamError("TOML_BY_HAND", { file }, { detail });
}
