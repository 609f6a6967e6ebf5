// Files such as `.env` are copied into worktrees so that the project runs there. Their secrets must reach no commit.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../git/repository.ts";
import { findInTree } from "../git/search.ts";
import { type Difference, editTree, SUBMODULE_MODE } from "../git/trees.ts";
import type { ObjectWriter } from "../git/writer.ts";
import { type Problem, problem } from "../messages/errors.ts";
import { isToolOutput } from "../project/environment/ecosystems.ts";
import { ifPresent } from "../system/files.ts";
import type { BegunAttempt } from "./attempts.ts";

export interface Secret {
  value: string;
  /** The setting that holds it, or its line. */
  name: string;
  file: string;
}

/** A worktree at a commit, and the files that it was given from the checkout. */
export type Copies = Pick<BegunAttempt, "checkout" | "copied" | "commit">;

/** Anything larger is data, not settings. */
const LARGEST_FILE = 64 * 1024;
const SHORTEST_VALUE = 6;

const SETTING = /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"([^"]*)"|'([^']*)'|([^\s"'{[][^\s"']*(?<![,;])))/g;
const SECRET_NAME =
  /(secret|token|password|passwd|passphrase|(?<![a-z])(pass|pwd|salt)|credentials?|(^|api|access|private|secret|app|signing|encryption|master)[_.-]?key(_base)?)$/i;
const URL_PASSWORD = /:\/\/[^\s:@/]*:([^\s@/]+)@/g;
const LONG_WORD = /[A-Za-z0-9]{20,}/g;
/** What people write where no secret is needed, and references to one that is kept elsewhere. */
const ORDINARY =
  /^(\d{1,9}|false|(dis|en)abled|undefined|localhost|password|postgres|secret|example|default|development|testing|change[_-]?me|x+|your[_-].*|<.*>|\$\{.*\}|\$[A-Z_]+|(~|\.{1,2})\/.*|(\/[a-z._-]+)+|https?:\/\/[^@]*)$/i;

/** Unlikely to be written by chance, as a plain word or a name could be. */
function isDistinctive(value: string): boolean {
  return value.length >= 16 || /[^a-z_. -]/i.test(value);
}

function secretsInLine(line: string, number: number): Omit<Secret, "file">[] {
  const settings = [...line.matchAll(SETTING)];
  const name = settings[0]?.[1] ?? `#${number}`;
  const found: Omit<Secret, "file">[] = [];
  const add = (name: string, value: string, inContext: string): void => {
    if (value.length >= SHORTEST_VALUE && !ORDINARY.test(value))
      found.push({ name, value: isDistinctive(value) ? value : inContext });
  };
  for (const [whole, key = "", double, single, bare] of settings) {
    if (SECRET_NAME.test(key)) add(key, double ?? single ?? bare ?? "", whole);
  }
  for (const [, password = ""] of line.matchAll(URL_PASSWORD)) add(name, password, `:${password}@`);
  // Digits in several places tell a generated key from a long name.
  for (const [word] of line.matchAll(LONG_WORD)) if (/\d[a-z]+\d/i.test(word)) add(name, word, word);
  return found;
}

/** Read from the checkout, since the agent may have changed its own copies. The longest come first. */
export function secretsOf({ copied = [], checkout }: Omit<Copies, "commit">): Secret[] {
  const secrets = copied
    .filter((file) => !isToolOutput(file))
    .flatMap((file) => {
      const path = join(checkout, file);
      const text = ifPresent(() => (statSync(path).size <= LARGEST_FILE ? readFileSync(path, "utf8") : "")) ?? "";
      const lines = text.includes("\0") ? [] : text.split(/\r?\n/);
      return lines.flatMap((line, index) => secretsInLine(line, index + 1)).map((found) => ({ ...found, file }));
    });
  return [...new Map(secrets.map((secret) => [secret.value, secret])).values()].sort(
    (one, other) => other.value.length - one.value.length,
  );
}

export function withoutSecrets(text: string, secrets: readonly Secret[]): string {
  return secrets.reduce((rest, { value, file }) => rest.replaceAll(value, () => `[a secret from ${file}]`), text);
}

/** A value that the repository holds already, as in `.env.example`, is no secret. */
async function unpublished<Found extends Secret>(repo: Repository, attempt: Copies, found: Found[]): Promise<Found[]> {
  const known = new Set(
    (
      await findInTree(
        repo,
        attempt.commit,
        found.map(({ value }) => value),
      )
    ).map(({ text }) => text),
  );
  return found.filter(({ value }) => !known.has(value));
}

/** The secrets that changed files hold, once for each file. */
export async function secretsInFiles(
  repo: Repository,
  writer: ObjectWriter,
  attempt: Copies,
  differences: readonly Difference[],
): Promise<(Secret & { path: string })[]> {
  const secrets = new Map(secretsOf(attempt).map((secret) => [secret.value, secret]));
  const files = differences.filter(({ after }) => after && after.mode !== SUBMODULE_MODE);
  if (secrets.size === 0 || files.length === 0) return [];
  const tree = await editTree(writer, undefined, new Map(files.map(({ path, after }) => [path, after])));
  const matches = await findInTree(repo, tree, [...secrets.keys()]);
  const distinct = new Map(matches.map((match) => [`${match.path}\0${match.text}`, match]));
  const found = [...distinct.values()].map(({ path, text }) => ({ ...(secrets.get(text) as Secret), path }));
  return unpublished(repo, attempt, found);
}

/** The secrets in any of the texts that a JSON value holds. */
export function secretsInValue(repo: Repository, copies: Copies, json: unknown): Promise<Secret[]> {
  const stored = JSON.stringify(json);
  const told = secretsOf(copies).filter(({ value }) => stored.includes(JSON.stringify(value).slice(1, -1)));
  return unpublished(repo, copies, told);
}

/** What stands against committing an agent's answer, such as a result or a drafted plan. */
export async function secretsInAnswer(repo: Repository, copies: Copies, answer: object): Promise<Problem[]> {
  return (await secretsInValue(repo, copies, answer)).map((each) => problem("SECRET_IN_RESULT", each));
}

/** What stands against committing these files and this result. No problem repeats a value. */
export async function secretProblems(
  repo: Repository,
  writer: ObjectWriter,
  attempt: Copies,
  differences: readonly Difference[],
  result: object = {},
): Promise<Problem[]> {
  const problems = [
    ...(await secretsInFiles(repo, writer, attempt, differences)).map((each) => problem("SECRET_IN_FILE", each)),
    ...(await secretsInAnswer(repo, attempt, result)),
  ];
  return [...new Map(problems.map((each) => [each.summary, each])).values()];
}
