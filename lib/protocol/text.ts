// Control characters, and the overrides that make text read in another order than it is stored.
const UNPRINTABLE = /[^\n\t -~\xa0-\u2027\u202f-\u2065\u206a-\uffff]/g;
const UNTIDY = /[^ -~]|^ | $| {2}/;

/** Text from a person or an agent, made safe for a terminal or a commit message. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, "\ufffd");
}

export function oneLine(text: string, limit = Number.POSITIVE_INFINITY): string {
  const line = UNTIDY.test(text) ? printable(text).replace(/\s+/g, " ").trim() : text;
  return line.length > limit ? `${line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** Quoted, no line of it can pass for a trailer, a heading or a divider. */
export function quoted(text: string): string {
  return printable(text).trim().replace(/^/gm, "> ").replace(/ +$/gm, "");
}

/** The same for any two names that a case-insensitive file system takes for one. */
export function folded(name: string): string {
  return /^[ -~]*$/.test(name) ? name.toLowerCase() : name.normalize("NFC").toUpperCase().toLowerCase();
}
