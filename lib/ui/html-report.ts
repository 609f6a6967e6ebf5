import type { RunOption, Team } from "../clone/team.ts";
import { type ChangedFile, type Comparison, withPatches } from "../commands/show/file-changes.ts";
import { changeInBrief, nameOfChange } from "../commands/show/file-words.ts";
import { type ReportTable, report } from "../commands/show/report.ts";
import { say } from "../messages/catalogue.ts";
import { oneLine } from "../protocol/text.ts";
import { escapeMarkup, htmlDocument } from "./html-document.ts";
import { type Line, linesOf, SIGNS } from "./patch.ts";
import { svgOf } from "./svg.ts";

/** Files start open until this many lines show. */
const OPEN_LINES = 2000;
/** Lines are shown until this many are changed, or the files hold this much. The others are only listed. */
const MOST_LINES = 60_000;
const MOST_BYTES = 16 * 1024 * 1024;

const element = (tag: string, text: string, name = ""): string =>
  `<${tag}${name && ` class="${name}"`}>${escapeMarkup(text)}</${tag}>`;

function table({ title, columns, rows }: ReportTable): string {
  // On a narrow screen a row is stacked, and each cell shows its column's name.
  const cell = (text: string, index: number): string =>
    `<td data-label="${escapeMarkup(columns[index] ?? "")}">${escapeMarkup(text)}</td>`;
  const body = rows.map((cells) => `<tr>${cells.map(cell).join("")}</tr>\n`).join("");
  return `<section>${element("h2", title)}<div class="panel scroll"><table>
<thead><tr>${columns.map((name) => element("th", name)).join("")}</tr></thead><tbody>${body}</tbody></table></div></section>`;
}

/** The files whose lines the page has room for. */
function fitting(files: ChangedFile[]): ChangedFile[] {
  let [lines, bytes] = [MOST_LINES, MOST_BYTES];
  return files.filter(({ kind, added, removed, before, after }) => {
    const size = (before?.size ?? 0) + (after?.size ?? 0);
    if (kind === "binary" || kind === "large" || added + removed > lines || size > bytes) return false;
    lines -= added + removed;
    bytes -= size;
    return true;
  });
}

function row({ kind, text, before, after, at, heading, lacksNewline }: Line): string {
  const line = (name: string, content: string, numbers = ["", ""]): string =>
    `<div class="line ${name}">${numbers.map((number) => `<i>${number}</i>`).join("")}${element("code", content)}</div>`;
  return [
    heading !== undefined && at > 1 ? line("note", `⋯ ${heading}`) : "",
    line(kind, SIGNS[kind] + text, [String(before ?? ""), String(after ?? "")]),
    lacksNewline ? line("note", say("diff.noNewline")) : "",
  ].join("");
}

async function changes(team: Team, run: string, change: Comparison): Promise<string> {
  const patches = await withPatches(team, { ...change, files: fitting(change.files) });
  const byPath = new Map(patches.map(({ path, patch }) => [path, patch]));
  let shown = 0;
  const blocks = change.files.map((file) => {
    const patch = byPath.get(file.path);
    const rows = linesOf(patch ?? "").map(row);
    shown += rows.length;
    const heading = element("span", nameOfChange(file), "path") + element("span", changeInBrief(file), "tag");
    const isLeftOut = patch === undefined && file.kind !== "binary";
    const body = isLeftOut ? element("p", say("stat.leftOut", { run }), "blank") : rows.join("\n");
    const isOpen = file.kind === "source" && shown <= OPEN_LINES;
    return `<details class="file"${isOpen ? " open" : ""}><summary>${heading}</summary>${body}</details>`;
  });
  return `<section>${element("h2", say("heading.changes"))}<div class="panel">${blocks.join("\n")}</div></section>`;
}

/** The run as one page without scripts, to keep or to send. */
export async function htmlReport(team: Team, options: RunOption = {}): Promise<string> {
  const { graph, instruction, facts, tables, change } = await report(team, options);
  const parts = [
    `<header>${element("h1", oneLine(graph.goal))}${element("p", facts.join(" · "), "meta")}`,
    `${instruction ? element("blockquote", instruction, "words") : ""}</header>`,
    `<figure class="panel">${svgOf(graph)}</figure>`,
    ...tables.map(table),
    change?.files.length ? await changes(team, graph.run, change) : "",
    `<p class="meta">${say("ui.checkRecord")} ${element("code", `team verify --run ${graph.run}`)}</p>`,
  ];
  return htmlDocument({ title: oneLine(graph.goal), body: `<main class="report">${parts.join("\n")}</main>` });
}
