import { readFileSync } from "node:fs";
import { currentLanguage } from "../messages/catalogue.ts";
import { sha256 } from "../protocol/pins.ts";
import { printable } from "../protocol/text.ts";
import { packagePath } from "../system/files.ts";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="#2456d6"><circle cx="8" cy="4" r="3"/><circle cx="3.5" cy="12" r="3"/><circle cx="12.5" cy="12" r="3"/></svg>`;

/** Text for an element or a quoted attribute, in HTML or XML. */
export function escapeMarkup(text: string): string {
  return printable(text)
    .replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export interface DocumentParts {
  title: string;
  /** A bundle in dist/page. Without one, no script can run. */
  script?: "dashboard" | "panel";
  /** What the script starts from. */
  data?: unknown;
  /** Markup that is safe already. */
  body?: string;
}

/** One HTML file that needs no other. Its policy lets nothing run or load but its own script and style. */
export function htmlDocument({ title, script: name, data, body = "" }: DocumentParts): string {
  const asset = (file: string): string => readFileSync(packagePath("dist", "page", file), "utf8");
  const source = (text: string): string => `'sha256-${Buffer.from(sha256(text), "hex").toString("base64")}'`;
  const style = asset("page.css");
  // Either sequence would change where the script element ends.
  const script = name && asset(`${name}.js`).replace(/<(?=\/script|!--)/gi, "\\x3c");
  const policy = [
    "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:",
    `style-src ${source(style)}`,
    script && `script-src ${source(script)}`,
    name === "dashboard" && "connect-src 'self'",
  ];
  return `<!doctype html>
<html lang="${currentLanguage() === "zh" ? "zh-Hans" : "en"}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy.filter(Boolean).join("; ")}">
<title>${escapeMarkup(title)}</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
<body>${body}${script ? `<div id="root" data-start="${escapeMarkup(asciiJson(data))}"></div><script>${script}</script>` : ""}</body>
</html>
`;
}

/** Escaping for markup replaces unprintable characters, so they travel as JSON escapes. */
function asciiJson(data: unknown): string {
  return JSON.stringify(data).replace(/[^ -~]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
