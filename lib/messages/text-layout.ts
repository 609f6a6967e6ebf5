const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]/g;

/** Columns on a terminal, where East Asian characters take two. */
export function widthOf(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0);
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

export function table(rows: readonly (readonly string[])[]): string {
  const measure = rows.join().search(WIDE) < 0 ? (cell: string): number => cell.length : widthOf;
  const widths: number[] = [];
  for (const row of rows)
    for (let column = 0; column < row.length; column++)
      widths[column] = Math.max(widths[column] ?? 0, measure(row[column] as string));
  // One long last cell would otherwise cost its width in every row.
  const pad = (cell: string, column: number, row: readonly string[]): string =>
    column === row.length - 1 ? cell : cell.padEnd((widths[column] ?? 0) - measure(cell) + cell.length);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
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
