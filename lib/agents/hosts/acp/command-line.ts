// Decides on a command line for an agent whose host leaves that to us. This keeps an agent to ordinary work, and is no
// sandbox: a listed program such as node can do anything.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isWithin } from "../../../protocol/globs.ts";
import { realDestination } from "../../../system/places.ts";
import type { Access } from "../access.ts";
import { LOOKING_COMMANDS } from "../everyday-commands.ts";

/** These variables cannot hold a path. Any other could, and a substitution could run anything. */
const HARMLESS_VARIABLE = String.raw`\$(?:\?|TEAM_(?:PORT|SLOT)\b)`;
const WORD = String.raw`(?:'[^']*'|"(?:\\.|${HARMLESS_VARIABLE}|\$(?=")|[^"\\$\x60])*"|\\.|${HARMLESS_VARIABLE}|[^\s;&|<>()'"\\$\x60#])+`;
const TOKEN = new RegExp(
  String.raw`[ \t]*(?:(?<joint>&&|\|\||[;|\n])|\d?>&\d|(?<redirect>(?:\d|&)?>>?|<)[ \t]*(?<target>${WORD})|(?<word>${WORD}))`,
  "gsy",
);
const LONGEST_LINE = 20_000;

interface Command {
  words: string[];
  reads: string[];
  writes: string[];
  /** What follows it, such as && or |. */
  joint?: string;
}

/** Whether each command of the line is listed for this agent, and names nothing outside its worktree. */
export function mayRun({ commands, limits, gitWrites: mayWrite }: Access, line: string, worktree: string): boolean {
  const text = line.trim();
  // A task's check is allowed as it is written, however it is built.
  if (commands.includes(text)) return true;
  const looking = limits.has("Bash") || commands.length === 0 ? [] : LOOKING_COMMANDS.map((start) => `${start} *`);
  const isListed = (words: string[]): boolean =>
    [...commands, ...looking].some((pattern) => expressionOf(pattern).test(words.join(" ")));
  const root = realDestination(worktree);
  let folder = root;
  const isInside = (path: string): boolean => path === "/dev/null" || isWithin(placeOf(folder, path), root);
  const parsed = commandsIn(text);
  if (!parsed) return false;

  return parsed.every(({ words, reads, writes, joint }) => {
    const call = mayWrite ? withoutWrappers(words) : words;
    const [program, ...args] = call;
    if (!writes.every((path) => path === "/dev/null" || (mayWrite && isInside(path)))) return false;
    if (![...reads, ...args].flatMap(pathsIn).every(isInside)) return false;
    if (program !== "cd") return isListed(call) || (mayWrite && isOwnScript(call, isInside));
    // After any other joint, the rest of the line would run even if the folder is missing.
    const [target = "-"] = args;
    folder = placeOf(folder, target);
    return args.length === 1 && target !== "-" && isInside(".") && (joint === "&&" || existsSync(folder));
  });
}

/** The parts of an argument that could lead out of a folder, as in `--out=../a` or `{a,b}`. */
function pathsIn(word: string): string[] {
  // A script, as in `node -e "..."`, has slashes of its own.
  if (/[\n;(]/.test(word)) return [];
  return word.split(/[={},]/).filter((part) => {
    const [, top] = /^\/+([^/]+)/.exec(part) ?? [];
    // /api/users is more likely a pattern than a path.
    return part && (!top || /^\*+$/.test(top) || existsSync(`/${top}`));
  });
}

function placeOf(folder: string, path: string): string {
  const place = resolve(folder, path.replace(/^~/, "/~"));
  try {
    return realDestination(place);
  } catch {
    // It is too long to be a file's name.
    return place;
  }
}

/** An agent that may write a script and run it with node may as well run it with sh. */
function isOwnScript([program = "", script = "-"]: string[], isInside: (path: string) => boolean): boolean {
  return ["sh", "bash"].includes(program) ? !script.startsWith("-") : program.startsWith("./") && isInside(program);
}

/** As in `NODE_ENV=test timeout 60 npm test`. */
function withoutWrappers(words: string[]): string[] {
  const [first = "", second = ""] = words;
  if (/^\w+=/.test(first)) return withoutWrappers(words.slice(1));
  if (first === "xargs") return words.slice(second === "-0" ? 2 : 1);
  return first === "timeout" && /^\d+[smh]?$/.test(second) ? words.slice(2) : words;
}

/** `npm run *` also stands for `npm run` alone, and so does the older `npm run:*`. */
function expressionOf(pattern: string): RegExp {
  const start = pattern.replace(/[ :]\*$/, "");
  const literal = start.replace(/[.+?^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*");
  return new RegExp(`^${literal}${start === pattern ? "" : "( .*)?"}$`, "s");
}

/** Undefined for a line with more than words, pipes, lists and redirections, such as a loop or a substitution. */
function commandsIn(line: string): Command[] | undefined {
  if (line.length > LONGEST_LINE) return undefined;
  const commands: Command[] = [];
  let current: Command = { words: [], reads: [], writes: [] };
  let read = 0;
  for (const { 0: token, groups: { joint, redirect, target, word } = {} } of `${line}\n`.matchAll(TOKEN)) {
    read += token.length;
    if (word) current.words.push(unquoted(word));
    if (target) current[redirect === "<" ? "reads" : "writes"].push(unquoted(target));
    if (!joint) continue;
    if (Object.values(current).flat().length > 0) commands.push({ ...current, joint });
    current = { words: [], reads: [], writes: [] };
  }
  return read > line.length && commands.length > 0 && current.words.length === 0 ? commands : undefined;
}

function unquoted(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_all, single, double, escaped) => single ?? double ?? escaped,
  );
}
