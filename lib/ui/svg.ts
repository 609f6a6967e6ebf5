import { STATE_COLOURS } from "../commands/show/mermaid.ts";
import type { TaskStatus } from "../commands/show/status.ts";
import type { TaskGraph } from "../commands/show/task-graph.ts";
import { say } from "../messages/catalogue.ts";
import { STATE_MARKS } from "../messages/figures.ts";
import { widthOf } from "../messages/text-layout.ts";
import { oneLine } from "../protocol/text.ts";
import { type Box, layOut } from "./graph-layout.ts";
import { escapeMarkup } from "./html-document.ts";

const WIDTH = 1100;
const MARGIN = 20;
const PIXELS_PER_COLUMN = 6.6;
const KEPT_END = 8;
const [INK, MUTED, LINE, REWORK] = ["#1b1d22", "#5d6370", "#9aa0ab", "#b4372d"];

function text(content: string, x: number, y: number, attributes: string): string {
  return `<text x="${Math.round(x)}" y="${Math.round(y)}" ${attributes}>${escapeMarkup(content)}</text>`;
}

/** SVG cannot cut text short by itself. */
function fitted(content: string, pixels: number): string {
  const columns = Math.floor(pixels / PIXELS_PER_COLUMN);
  let limit = columns;
  while (widthOf(oneLine(content, limit)) > columns) limit--;
  return oneLine(content, limit);
}

/** Long ids often differ only at their end, so the middle gives way. */
function fittedId(id: string, pixels: number): string {
  const name = id.replace(/^TASK-(?=.)/, "");
  if (fitted(id, pixels) === id) return id;
  if (fitted(name, pixels) === name) return name;
  const end = [...name].slice(-KEPT_END).join("");
  return fitted(name, pixels - widthOf(end) * PIXELS_PER_COLUMN) + end;
}

function node(task: TaskStatus, { x, y, width, height }: Box, isTile: boolean): string {
  const { id, state, goal, needs, wait, hasFailed, role = say("status.person") } = task;
  const [fill, stroke] = hasFailed ? ["#fbeceb", REWORK] : STATE_COLOURS[state];
  const standing = `${say(hasFailed ? "graph.failed" : `task.${state}`)} · ${role}`;
  const row = (content: string, top: number, attributes: string): string =>
    text(fitted(content, width - 24), x + 12, y + top, attributes);
  const rows = [
    row(
      `${hasFailed ? "✗" : STATE_MARKS[state]} ${fittedId(id, width - 24 - 3 * PIXELS_PER_COLUMN)}`,
      isTile ? 19 : 22,
      `fill="${INK}" font-weight="600"`,
    ),
    ...(isTile ? [] : [goal, standing, wait?.reason ?? ""]).map((content, index) =>
      row(content, 42 + index * 18, `fill="${index === 0 ? INK : MUTED}"`),
    ),
  ];
  const title = escapeMarkup(
    oneLine([id, standing, goal, needs.length > 0 && say("wait.needs", { tasks: needs })].filter(Boolean).join(" · ")),
  );
  const shape = `x="${Math.round(x)}" y="${y}" width="${Math.round(width)}" height="${height}" rx="8"`;
  return `<g><title>${title}</title><rect ${shape} fill="${fill}" stroke="${stroke}"/>${rows.join("")}</g>`;
}

export function svgOf({ goal, tasks, rework }: TaskGraph): string {
  const { boxes, lines, stages, ...size } = layOut(tasks, rework, WIDTH);
  const [width, height] = [Math.ceil(size.width) + 2 * MARGIN, Math.ceil(size.height) + 2 * MARGIN];
  const rounds = new Map(rework.map(({ from, to, rounds }) => [`${to} ${from}`, rounds]));
  const arrow = (id: string, colour: string): string =>
    `<marker id="${id}" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto-start-reverse"><path d="M0,0L8,4L0,8z" fill="${colour}"/></marker>`;
  // Between tiles, lines would be a tangle. There, a tile's tooltip names its needs.
  const drawn = stages ? lines.filter(({ isRework }) => isRework) : lines;
  const edges = drawn.map(({ from, to, path, middle, isRework }) => {
    if (!isRework) return `<path d="${path}" fill="none" stroke="${LINE}" marker-end="url(#needs)"/>`;
    const count = rounds.get(`${from} ${to}`);
    const halo = `fill="${REWORK}" stroke="#fff" stroke-width="4" paint-order="stroke" text-anchor="middle" font-size="11"`;
    const label = count && !stages ? text(`×${count}`, middle.x, middle.y + 14, halo) : "";
    return `<path d="${path}" fill="none" stroke="${REWORK}" stroke-dasharray="4 3" marker-start="url(#rework)"/>${label}`;
  });
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}" font-family="system-ui, sans-serif" font-size="12">`,
    `<title>${escapeMarkup(oneLine(goal))}</title>`,
    `<defs>${arrow("needs", LINE)}${arrow("rework", REWORK)}</defs>`,
    `<rect x="${-MARGIN}" y="${-MARGIN}" width="${width}" height="${height}" rx="10" fill="#fff"/>`,
    ...edges,
    ...(stages ?? []).map(({ number, y }) => text(say("graph.stage", { number }), 0, y + 20, `fill="${MUTED}"`)),
    ...tasks.map((task) => node(task, boxes.get(task.id) as Box, stages !== undefined)),
    "</svg>",
  ].join("\n")}\n`;
}
