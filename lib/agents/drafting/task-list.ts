// A file that describes work, but is not one of our plans. The planner reads it, so no format has a parser here.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { localPath } from "../../clone/local.ts";
import type { Team } from "../../clone/team.ts";
import { schema } from "../../generated/plan.js";
import { say } from "../../messages/catalogue.ts";
import { TeamError } from "../../messages/errors.ts";
import { parseSource } from "../../project/reading/parse.ts";
import { decodeSource, putBack, readSource, SIZE_LIMITS, type Source } from "../../project/reading/source.ts";
import { isRecord } from "../../project/validation.ts";
import { sha256 } from "../../protocol/pins.ts";
import { replaceFile } from "../../system/files.ts";

export const PLAN_ENDING = /\.(ya?ml|json)$/i;
const MARKDOWN_ENDING = /\.(md|markdown)$/i;

/** The ending of prose or data, or none. `team run build.py` is a slip, and must not pay a planner. */
const LIST_NAME = /\.(md|markdown|mdx|txt|text|rst|org|adoc|html?|xml|jsonl?|ndjson|ya?ml|toml|[ct]sv)$|^\.?[^.]*$/i;

/** Keys that our plans have and other tools' lists do not. */
const TELLING_KEYS = ["goal", "role", "write", "needs", "reviews"];
const PLAN_KEYS = Object.keys({ ...schema.outline.properties, ...schema.outline.properties?.tasks?.items?.properties });

/** The task list or specification at a path. Undefined for a plan, even a faulty one, and where there is neither. */
export async function readTaskList({ cwd, repo }: Team, name: string): Promise<Source | undefined> {
  const path = resolve(cwd, name);
  if (!existsSync(path)) return undefined;
  if (statSync(path).isDirectory()) return readFolder(path, name);
  const isPipe = statSync(path).isFIFO();
  if (!isPipe && !statSync(path).isFile()) return undefined;
  const source = readSource(path, name, SIZE_LIMITS.plan);
  if (await isPlan(source, isPipe)) {
    if (isPipe) putBack(path, source);
    return undefined;
  }
  if (isPipe) {
    // A run is found again by its list's name, and hints repeat that name. A pipe's would stand for any list.
    const copy = localPath(repo, "plans", `piped-${sha256(source.text).slice(0, 12)}.txt`);
    replaceFile(copy, source.text);
    return { ...source, file: relative(cwd, copy) };
  }
  if (!LIST_NAME.test(basename(path)))
    throw new TeamError("NOT_A_LIST", { file: name, goal: say("list.goal", { file: name }) });
  return source;
}

/** Some tools keep a Markdown file for each task, or for each part of a specification. */
function readFolder(path: string, name: string): Source | undefined {
  const files = readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map((entry) => entry.name)
    .sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
  if (files.length === 0 || !files.every((file) => MARKDOWN_ENDING.test(file))) return undefined;
  const texts = files.map((file) => `==> ${file} <==\n${readSource(join(path, file), join(name, file)).text}`);
  return decodeSource(name, Buffer.from(texts.join("\n\n")), SIZE_LIMITS.plan);
}

async function isPlan(source: Source, isPipe: boolean): Promise<boolean> {
  const { file, text } = source;
  const opensLine = (key: string): boolean => new RegExp(`^(\\{? {0,4}")?${key}"? *:`, "m").test(text);
  if (!text.trim()) return true;
  const hasBoth = opensLine("goal") && /(^|")tasks"? *:/m.test(text);
  const isNamedAsPlan = PLAN_ENDING.test(file);
  if (!isNamedAsPlan && !isPipe) return hasBoth;
  if (isNamedAsPlan ? opensLine("goal") : hasBoth) return true;
  const keys = keysOf(await parseSource(source).catch(() => undefined));
  // A pipe has no ending to go by, so what has no keys is prose.
  if (!isNamedAsPlan && keys.length === 0) return false;
  return keys.some((key) => TELLING_KEYS.includes(key)) || keys.every((key) => PLAN_KEYS.includes(key));
}

/** The keys of a document, and of the items in its lists. */
function keysOf(value: unknown): string[] {
  const records = [value, isRecord(value) ? Object.values(value) : []].flat(2).filter(isRecord);
  return records.flatMap((record) => Object.keys(record));
}
