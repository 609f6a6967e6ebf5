import picomatch from "picomatch/posix.js";
import { folded } from "./text.ts";

const WILDCARD = /[*?]|\{.*,.*\}/;
const MOST_STARS = 4;
const MOST_BRACES = 8;

/** Only `*`, `**`, `?` and `{a,b}` are special, so that `app/[id]/(auth)` is a plain path. */
export function isGlob(pattern: string): boolean {
  return WILDCARD.test(pattern);
}

/** The start of a pattern that has no wildcard, in whole names. */
export function fixedFolders(pattern: string): string {
  return isGlob(pattern) ? pattern.replace(/\/?[^/*?{]*[*?{].*/s, "") : pattern;
}

/** Word processors and chat programs put these for quotes. YAML and the shell then take them for part of the name. */
const TYPOGRAPHIC_QUOTES = /^[“”„‘’‚«»＂＇](.+)[“”‘’«»＂＇"']$|^[“”„‘’‚«»＂＇]([!！].+)$/s;

/** A path or glob as people type it, in the form that git uses. `./“name”` keeps its quotes. */
export function cleanPath(path: string): string {
  const unquoted = path.trim().replace(TYPOGRAPHIC_QUOTES, "$1$2").trim();
  // A Chinese keyboard gives the wide exclamation mark.
  return /^[!！]/.test(unquoted) ? `!${cleanPath(unquoted.slice(1))}` : plainPath(unquoted);
}

/** Without needless slashes and dots. Stored runs are replayed through this, so what it returns must never change. */
export function plainPath(path: string): string {
  const trimmed = path.trim().replaceAll("\\", "/");
  if (trimmed.startsWith("!")) return `!${plainPath(trimmed.slice(1))}`;
  const segments = trimmed.split("/").filter((segment) => segment !== "" && segment !== ".");
  return (trimmed.startsWith("/") ? "/" : "") + (segments.join("/") || "**");
}

export function leavesProject(path: string): boolean {
  return /^(\/|~\/|[a-z]:\/)/i.test(path) || path.split("/").includes("..");
}

/** Matching backtracks once for each star, so their number is bounded. */
export function isTooComplex(pattern: string): boolean {
  const segments = pattern.split("/");
  return (
    segments.filter((segment) => segment === "**").length > MOST_STARS ||
    segments.some((segment) => segment.split(/\*+/).length - 1 > MOST_STARS) ||
    pattern.split("{").length - 1 > MOST_BRACES
  );
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

const compiled = new Map<string, RegExp>();

/** A pattern without wildcards names a file, or a folder and all that is in it. */
export function matches(pattern: string, path: string): boolean {
  if (!isGlob(pattern)) return isWithin(path, pattern);
  // The usual scope, a whole folder, needs no compiling.
  if (pattern.endsWith("/**") && !isGlob(pattern.slice(0, -3))) return isWithin(path, pattern.slice(0, -3));
  let regex = compiled.get(pattern);
  if (!regex) {
    const escaped = pattern.replace(/[[\]()|"]/g, "\\$&");
    regex = picomatch.makeRe(escaped, { dot: true, noextglob: true, nonegate: true, flags: "s" });
    compiled.set(pattern, regex);
  }
  return regex.test(path);
}

/** The patterns that take in a path: none, if a `!pattern` excludes it in any letter case. */
export function matching(patterns: readonly string[], path: string): string[] {
  const excluded = patterns.some((each) => each.startsWith("!") && matches(folded(each.slice(1)), folded(path)));
  return excluded ? [] : patterns.filter((each) => !each.startsWith("!") && matches(each, path));
}

export function matchesAny(patterns: readonly string[], path: string): boolean {
  return matching(patterns, path).length > 0;
}

/** What every name that one segment of a pattern matches must start and end with. */
interface Segment {
  start: string;
  end: string;
  kind: "name" | "wildcard" | "anyDepth";
}

export type Shape = Segment[];

export function shapeOf(pattern: string): Shape {
  // Braces that hold a slash span an unknown number of folders.
  const flat = folded(pattern).replace(/[^/]*\{[^}]*\/.*$/s, "**");
  return flat.split("/").map((text) => {
    const parts = text.split(/[*?{}]/);
    const kind = parts.length === 1 ? "name" : text.includes("**") ? "anyDepth" : "wildcard";
    return { start: parts[0] ?? "", end: parts.at(-1) ?? "", kind };
  });
}

/** False only when no path can match both patterns, or lie inside a match of the other. */
export function mayOverlap(left: Shape, right: Shape): boolean {
  for (const [depth, one] of left.entries()) {
    const other = right[depth];
    if (!other) break;
    if (one.kind === "anyDepth" || other.kind === "anyDepth") return mayEndAlike(left.at(-1), right.at(-1));
    if (!mayNameAlike(one, other)) return false;
  }
  return true;
}

function mayNameAlike(one: Segment, other: Segment): boolean {
  if (one.kind === "name" && other.kind === "name") return one.start === other.start;
  return (one.start.startsWith(other.start) || other.start.startsWith(one.start)) && shareEnd(one, other);
}

function mayEndAlike(one?: Segment, other?: Segment): boolean {
  return one?.kind !== "wildcard" || other?.kind !== "wildcard" || shareEnd(one, other);
}

function shareEnd(one: Segment, other: Segment): boolean {
  return one.end.endsWith(other.end) || other.end.endsWith(one.end);
}
