// The one parser of mentions. The role picker runs it in a browser, so it imports nothing.

/** Chinese keyboards give the full-width signs. */
const AT = "[@＠]";
const NAME = String.raw`[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*`;
/** Not in an address or a path. A dash that starts a list item, and the slash of `@a/@b`, may come first. */
const START = String.raw`(?:(?<![\w@＠./\\-])|(?<=(?<![\w-])-)|(?<=(?:${AT}${NAME}|[}｝])/))${AT}`;
const BRACED = String.raw`[{｛](?<braced>[^{}｛｝\n]+)[}｝]`;
/** A package such as `@types/node` is no mention, and neither is any shorter part of it. */
const WORD = String.raw`(?=(?<word>${NAME}))\k<word>(?!/(?!${AT}))`;
/** Code in backticks is matched only to be passed over. */
const MENTION = new RegExp(`\`[^\`]*\`|(?=${AT})${START}(?:${BRACED}|${WORD})`, "gu");
const UNFINISHED = new RegExp(String.raw`${AT}(?:[{｛]([^}｝\n]*)|([^\s@＠{｛]*))$`);

export interface Mention {
  index: number;
  /** The whole name, from `@{full name}`. */
  braced?: string;
  /** What follows the sign. The name is at its start. */
  word?: string;
}

export function mentionsIn(text: string): Mention[] {
  return Array.from(text.matchAll(MENTION), ({ index, groups }): Mention => ({ index, ...groups })).filter(
    ({ braced, word }) => braced ?? word,
  );
}

/** Whether a name that replaced this part of the text would count as a mention. */
export function takesMention(text: string, from: number, to: number): boolean {
  return mentionsIn(`${text.slice(0, from)}@name ${text.slice(to)}`).some(({ index }) => index === from);
}

/** The mention that is being typed at the caret. */
export function unfinishedMention(text: string, caret: number): { index: number; query: string } | undefined {
  const found = UNFINISHED.exec(text.slice(0, caret));
  if (!found || !takesMention(text, found.index, caret)) return undefined;
  return { index: found.index, query: found[1] ?? found[2] ?? "" };
}
