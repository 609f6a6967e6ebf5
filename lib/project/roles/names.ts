import { say } from "../../messages/catalogue.ts";
import { describeProblem, type Problem, problem, TeamError } from "../../messages/errors.ts";
import { firstNames } from "../../messages/lists.ts";
import { suggestion } from "../../protocol/suggest.ts";
import { folded } from "../../protocol/text.ts";
import { mentionsIn } from "./mentions.ts";
import { type Role, stemOf } from "./role-file.ts";

const MOST_CANDIDATES = 12;

type Candidate = Role | Unreadable;
type Index = Map<string, Candidate[]>;

export interface Mentions {
  /** The roles mentioned, in order, once each. */
  roles: Role[];
  /** One for each mention that is unknown or ambiguous. */
  problems: Problem[];
}

const indexes = new WeakMap<Roster, Index[]>();

/** The ways to name a role, strongest first: its file or id, its name, an alias, its file's name. */
function indexesOf(roster: Roster): Index[] {
  const known = indexes.get(roster);
  if (known) return known;
  const built: Index[] = [new Map(), new Map(), new Map(), new Map()];
  for (const each of [...roster.roles, ...roster.unreadable]) {
    const tiers = isRole(each)
      ? [[each.file, each.id], [each.name], each.aliases, [stemOf(each.file)]]
      : [[each.file], each.names.slice(0, 1), [], each.names.slice(1)];
    for (const [tier, index] of built.entries()) {
      for (const key of new Set(tiers[tier]?.map(folded))) index.get(key)?.push(each) ?? index.set(key, [each]);
    }
  }
  indexes.set(roster, built);
  return built;
}

function isRole(candidate: Candidate): candidate is Role {
  return "id" in candidate;
}

/** A name without the marks of a mention. */
export function bare(reference: string): string {
  return reference
    .trim()
    .replace(/^@\{(.*)\}$|^@|^\.\//s, "$1")
    .trim();
}

function exactly(roster: Roster, name: string): Candidate[] | undefined {
  const key = folded(name.replaceAll("\\", "/"));
  return indexesOf(roster)
    .find((index) => index.has(key))
    ?.get(key);
}

function startingWith(roster: Roster, prefix: string): Candidate[] {
  const start = folded(prefix);
  const names = indexesOf(roster)
    .slice(1, 3)
    .flatMap((index) => [...index]);
  return [...new Set(names.flatMap(([key, found]) => (start && key.startsWith(start) ? found : [])))];
}

/** The roles with this very name, alias, id or file. Settings use it: a prefix could come to mean another role. */
export function rolesNamed(roster: Roster, reference: string): Role[] {
  return (exactly(roster, bare(reference)) ?? []).filter(isRole);
}

function listed(candidates: readonly Candidate[]): string[] {
  return firstNames(
    candidates.map((each) => (isRole(each) ? each.ref : each.file)),
    MOST_CANDIDATES,
  );
}

/** The one role that a name, alias, id, file, `@name`, `@{full name}` or unique prefix means; or why there is none. */
export function resolveRole(roster: Roster, reference: string): Role | Problem {
  const role = bare(reference);
  const found = exactly(roster, role) ?? startingWith(roster, role);
  const [only] = found;
  if (found.length > 1) return problem("AMBIGUOUS_ROLE", { role, candidates: listed(found) });
  if (only && isRole(only)) return only;
  if (only) return problem("ROLE_UNREADABLE", { role, why: only.problems.map(describeProblem).join(" ") });
  const names = roster.roles.flatMap(({ name, aliases }) => [name, ...aliases]);
  const known = roster.roles.length > 0 ? say("roles.known", { roles: listed(roster.roles) }) : "";
  return problem("UNKNOWN_ROLE", { role, hint: suggestion(role, names) + known });
}

/** For a role that is named on the command line. */
export function requireRole(roster: Roster, reference: string): Role {
  const found = resolveRole(roster, reference);
  if ("code" in found) throw new TeamError("ROLE_NOT_RESOLVED", { role: reference }, { problems: [found] });
  return found;
}

/** How a text names this role and no other. */
export function mentionOf({ ref }: Pick<Role, "ref">): string {
  return /^[a-z\d]([\w.-]*\w)?$/i.test(ref) ? `@${ref}` : `@{${ref}}`;
}

/** Finds the roles that a goal names with `@name` or `@{full name}`. */
export function resolveMentions(roster: Roster, goal: string): Mentions {
  const roles = new Set<Role>();
  const problems: Problem[] = [];
  for (const { braced, word } of mentionsIn(goal)) {
    const name = braced ?? (word && nameAtStart(roster, word));
    if (name === undefined) continue;
    const found = resolveRole(roster, name);
    if ("code" in found) {
      const hint = found.code === "UNKNOWN_ROLE" ? say("roles.mentionAsText", { name }) : "";
      problems.push({ ...found, summary: found.summary + hint });
    } else roles.add(found);
  }
  return { roles: [...roles], problems };
}

/** Chinese and Japanese put no space after a name, so the longest known one is taken. */
function nameAtStart(roster: Roster, word: string): string {
  const whole = word.replace(/[.-]+$/, "");
  const ends = [...whole.matchAll(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu)].map(({ index }) => index);
  const starts = [whole, ...ends.reverse().map((end) => whole.slice(0, end))];
  return (
    starts.find((start) => exactly(roster, start)) ?? /^[\w.-]+(?=[^\w.-])(?!\p{sc=Latin})/u.exec(whole)?.[0] ?? whole
  );
}

/** An agent file that cannot be used, and the names that a plan might know it by. */
export interface Unreadable {
  file: string;
  names: string[];
  hasScope: boolean;
  problems: Problem[];
}

export interface Roster {
  roles: Role[];
  /** Those of the unreadable files. */
  problems: Problem[];
  unreadable: Unreadable[];
}
