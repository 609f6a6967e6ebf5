import { stringify } from "yaml";
import { GENERATED_MARKER } from "../../project/roles/role-file.ts";
import { sha256 } from "../../protocol/pins.ts";

const STAMP = new RegExp(`^(?:#|<!--|//) ${GENERATED_MARKER} setup \\(([0-9a-f]{16})\\).*$`, "m");

/** It leaves out what git and formatters change: white space, quotes, and the marks of lists, tables and emphasis. */
function looseDigest(text: string): string {
  return sha256(text.replace(/[\s"'*_\\-]/g, "")).slice(0, 8);
}

/** A file's text with a comment that says whose it is, and from which an edit can be told. */
export function stamped(path: string, text: string): string {
  // The first half tells an edit, and the second whether the file is up to date.
  const stamp = looseDigest(text) + sha256(text).slice(0, 8);
  const note = `${GENERATED_MARKER} setup (${stamp}). Once edited, it is yours and is left alone.`;
  if (text.startsWith("---\n")) return `---\n# ${note}\n${text.slice("---\n".length)}`;
  return path.endsWith(".md") ? `<!-- ${note} -->\n\n${text}` : `${path.endsWith(".js") ? "//" : "#"} ${note}\n${text}`;
}

/** The stamp of a file that is as it was generated. Undefined for any other: it is the user's. */
export function intactStamp(text: string): string | undefined {
  const stamp = STAMP.exec(text)?.[1];
  return stamp?.startsWith(looseDigest(text.replace(STAMP, ""))) ? stamp : undefined;
}

/** Each value stays on one line, which is all that some hosts read of it. */
export function withFrontMatter(fields: Record<string, unknown>, body: string): string {
  return `---\n${stringify(fields, { lineWidth: 0 })}---\n\n${body.trim()}\n`;
}
