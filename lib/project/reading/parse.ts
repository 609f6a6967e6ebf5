import type { Problem } from "../../messages/errors.ts";
import { problem } from "../../messages/errors.ts";
import { requireKnownFormat } from "../../protocol/paths.ts";
import type { Schema } from "../validation.ts";
import { schemaProblems, tidy } from "../validation.ts";
import type { Source } from "./source.ts";
import { invalidFile, MOST_NESTING } from "./source.ts";

/** JSON or YAML. The YAML parser is loaded only for text that needs it. */
export async function parseSource(source: Source): Promise<unknown> {
  let value: unknown;
  try {
    value = JSON.parse(source.text);
  } catch {
    value = (await import("./yaml.ts")).parseYaml(source);
  }
  if (isDeeperThan(MOST_NESTING, value)) throw invalidFile(source.file, [problem("TOO_DEEP", { limit: MOST_NESTING })]);
  return value;
}

function isDeeperThan(limit: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return limit === 0 || Object.values(value).some((item) => isDeeperThan(limit - 1, item));
}

/** Gives problems their file and line, in the order of the file. */
export async function locate(source: Source, problems: readonly Problem[]): Promise<Problem[]> {
  if (problems.length === 0) return [];
  const lineOf = (await import("./yaml.ts")).lineFinder(source.text);
  return problems
    .map(({ at = [], ...rest }) => ({ file: source.file, line: lineOf(at), ...rest }))
    .sort((one, other) => one.line - other.line);
}

/** A file's value, or an error with all its problems. */
export async function readDocument<Value>(source: Source, schema: Schema<Value>): Promise<Value> {
  return conforming(source, await parseSource(source), schema);
}

/** For a file with a `format`. A newer one is named as such, before its new keys are called mistakes. */
export async function readVersioned<Value>(source: Source, schema: Schema<Value>): Promise<Value> {
  const parsed = await parseSource(source);
  requireKnownFormat((parsed as { format?: number } | null)?.format);
  return conforming(source, parsed, schema);
}

async function conforming<Value>(source: Source, parsed: unknown, schema: Schema<Value>): Promise<Value> {
  const value = tidy(parsed, schema.outline);
  if (schema.validate(value)) return value;
  throw invalidFile(source.file, await locate(source, schemaProblems(schema, value)));
}
