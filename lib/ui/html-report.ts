import type { RunOption, Team } from "../clone/team.ts";
import { diff } from "../commands/show/diff.ts";
import { type ReportTable, report } from "../commands/show/report.ts";
import { say } from "../messages/catalogue.ts";
import { oneLine } from "../protocol/text.ts";
import { escapeMarkup, htmlDocument } from "./html-document.ts";
import { filesOfPatch, type PatchFile } from "./patch.ts";
import { svgOf } from "./svg.ts";

/** Files start open until this many lines show. */
const OPEN_LINES = 2000;

const element = (tag: string, text: string, name = ""): string =>
  `<${tag}${name && ` class="${name}"`}>${escapeMarkup(text)}</${tag}>`;

function table({ title, columns, rows }: ReportTable): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => element(tag, cell)).join("")}</tr>\n`;
  return `<section>${element("h2", title)}<div class="panel scroll"><table>
<thead>${row("th", columns)}</thead><tbody>${rows.map((cells) => row("td", cells)).join("")}</tbody></table></div></section>`;
}

function changes(files: PatchFile[]): string {
  let shown = 0;
  const blocks = files.map(({ path, notes, added, removed, lines }) => {
    shown += lines.length;
    const heading = [
      element("span", path, "path"),
      ...notes.map((note) => element("span", note, "tag")),
      added > 0 ? element("span", `+${added}`, "plus") : "",
      removed > 0 ? element("span", `−${removed}`, "minus") : "",
    ];
    const rows = lines.map(
      ({ kind, text, before = "", after = "" }) =>
        `<div class="line ${kind}"><i>${before}</i><i>${after}</i>${element("code", text)}</div>`,
    );
    return `<details class="file"${shown <= OPEN_LINES ? " open" : ""}><summary>${heading.join("")}</summary>${rows.join("\n")}</details>`;
  });
  return `<section>${element("h2", say("heading.changes"))}<div class="panel">${blocks.join("\n")}</div></section>`;
}

/** The run as one page without scripts, to keep or to send. */
export async function htmlReport(team: Team, options: RunOption = {}): Promise<string> {
  const { graph, instruction, facts, tables } = await report(team, options);
  const files = filesOfPatch((await diff(team, { run: graph.run })).patch);
  const parts = [
    `<header>${element("h1", oneLine(graph.goal))}${element("p", facts.join(" · "), "meta")}`,
    `${instruction ? element("blockquote", instruction, "words") : ""}</header>`,
    `<figure class="panel">${svgOf(graph)}</figure>`,
    ...tables.map(table),
    files.length > 0 ? changes(files) : "",
    `<p class="meta">${say("ui.checkRecord")} ${element("code", `team verify --run ${graph.run}`)}</p>`,
  ];
  return htmlDocument({ title: oneLine(graph.goal), body: `<main class="report">${parts.join("\n")}</main>` });
}
