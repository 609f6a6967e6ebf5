const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]/g;

/** Columns on a terminal, where East Asian characters take two. */
export function widthOf(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0);
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

/** A column at a time, since a table of thousands of rows is done before V8 would optimise a loop over its cells. */
export function table(rows: readonly (readonly string[])[]): string {
  const last = rows.reduce((most, row) => Math.max(most, row.length), 0) - 1;
  let texts = rows.map(() => "");
  // One long last cell would otherwise cost its width in every row.
  for (let column = 0; column < last; column++) {
    const cells = padded(rows.map((row) => row[column] ?? ""));
    texts = texts.map((text, index) => text + cells[index]);
  }
  return rows.map((row, index) => (texts[index] + (row[last] ?? "")).trimEnd()).join("\n");
}

function padded(cells: string[]): string[] {
  const isNarrow = !/[^ -~]/.test(cells.join("")) || cells.join("").search(WIDE) < 0;
  const widths = cells.map(isNarrow ? (cell) => cell.length : widthOf);
  const full = widths.reduce((most, width) => Math.max(most, width), 0) + 2;
  return cells.map((cell, index) => cell.padEnd(cell.length + full - (widths[index] as number)));
}

/** A place in a file, as editors and compilers write it. */
export function pathAndLine(path: string, line?: number): string {
  return line ? `${path}:${line}` : path;
}

type Part = string | false | undefined;

export function lines(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n");
}

export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** A heading over an indented body; nothing if the body is empty. */
export function block(heading: string, body: string): string {
  return body && `${heading}\n${indent(body)}`;
}
