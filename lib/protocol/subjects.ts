// Commit subjects in the conventional form, as commitlint's preset wants them and changelog generators read them.

import { oneLine } from "./text.ts";

const SUBJECT_LENGTH = 72;
const CONVENTIONAL = /^(feat|fix|docs|test|refactor|perf|build|ci|chore|style|revert)(?:\(([^)]+)\))?(!?): (\S.*)/i;

/** What a request's words say of its kind. The first that matches counts. */
const WORDS: [type: string, words: RegExp][] = [
  ["feat", /^(add|allow|create|implement|introduce|support)(s|ed)?\b|^(添加|新增|实现|支持)/i],
  ["docs", /^document(s|ed)?\b/i],
  ["refactor", /^(refactor|rename|extract|simplify|tidy|clean up|reorgani[sz]e)|^重构/i],
  ["perf", /^(speed up|optimi[sz]e)/i],
  ["fix", /^(repair|correct|prevent|stop|resolve)|\b(fix(e[sd])?|bugs?|crash(es)?|regression|typos?)\b|修复|修正/i],
];

export interface Subject {
  type: string;
  scope?: string;
  isBreaking?: boolean;
  text: string;
}

/** Undefined unless the line begins with a conventional type. */
export function parseSubject(line: string): Subject | undefined {
  const [, type, scope, mark, text = ""] = CONVENTIONAL.exec(oneLine(line)) ?? [];
  return type ? { type: type.toLowerCase(), scope, isBreaking: mark === "!", text } : undefined;
}

/** The type that the first telling text suggests. */
export function typeSuggestedBy(...texts: string[]): string | undefined {
  return texts
    .map((text) => parseSubject(text)?.type ?? WORDS.find(([, words]) => words.test(text))?.[0])
    .find(Boolean);
}

function prefixOf({ type, scope, isBreaking }: Subject): string {
  return `${type}${scope && scope.length <= 30 ? `(${scope})` : ""}${isBreaking ? "!" : ""}: `;
}

/** The text may not begin with a capital, nor end with a full stop. A name such as API keeps its capitals, in quotes. */
function styled(text: string): string {
  const line = oneLine(text).replace(/[.。\s]+$/, "") || "change";
  // The first test spares most subjects a pattern that takes a millisecond to compile.
  if (/^[a-z]/.test(line) || !/^[\p{Lu}\p{Lt}]/u.test(line)) return line;
  const isPlainWord = /^\p{Lu}[\p{Ll}-]*(?=[\s,:;]|$)/u.test(line);
  return isPlainWord ? line.replace(/^./u, (first) => first.toLowerCase()) : line.replace(/^\S+/, "`$&`");
}

export function fitsSubject(subject: Subject): boolean {
  return (prefixOf(subject) + styled(subject.text)).length <= SUBJECT_LENGTH;
}

/** What does not fit is cut after a whole word. */
export function formatSubject(subject: Subject): string {
  const [prefix, text] = [prefixOf(subject), styled(subject.text)];
  const cut = oneLine(text, SUBJECT_LENGTH - prefix.length);
  return prefix + (cut === text ? text : cut.replace(/[,;:]? \S{0,20}…$/, "…"));
}

/** For a commit that keeps records and changes nothing for the project's users. */
export function ownSubject(text: string): Subject {
  return { type: "chore", scope: "team", text };
}
