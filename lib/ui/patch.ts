import { parsePatch, type StructuredPatch } from "diff";
import { say } from "../messages/catalogue.ts";
import { printable } from "../protocol/text.ts";

export interface PatchLine {
  kind: "added" | "removed" | "kept" | "note";
  /** With its sign, so that colour is not needed to read it. */
  text: string;
  before?: number;
  after?: number;
}

export interface PatchFile {
  path: string;
  /** What its lines do not tell: new, deleted, binary, a change of mode. */
  notes: string[];
  added: number;
  removed: number;
  lines: PatchLine[];
}

const KINDS: Record<string, PatchLine["kind"]> = { "+": "added", "-": "removed", " ": "kept" };

/** Nothing that a person approves may be invisible, so carriage returns and zero-width marks get a sign. */
export function visible(line: string): string {
  return printable(line.replace(/\r$/, "␍")).replace(/[\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu, "\ufffd");
}

/** A file's name may also hold line breaks and tabs. */
export function visibleName(path: string): string {
  return visible(path).replace(/[\n\t]/g, "\ufffd");
}

export function filesOfPatch(patch: string): PatchFile[] {
  return (patch ? parsePatch(patch) : []).map((file) => {
    const lines = file.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }): PatchLine[] => {
      let [before, after] = [oldStart, newStart];
      const numbered = lines.map((line): PatchLine => {
        const kind = KINDS[line[0] ?? " "] ?? "note";
        return {
          kind,
          text: visible(line),
          before: kind === "removed" || kind === "kept" ? before++ : undefined,
          after: kind === "added" || kind === "kept" ? after++ : undefined,
        };
      });
      const heading: PatchLine = { kind: "note", text: `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@` };
      return newStart > 1 ? [heading, ...numbered] : numbered;
    });
    const count = (kind: PatchLine["kind"]): number => lines.filter((line) => line.kind === kind).length;
    const name = (file.isDelete ? file.oldFileName : file.newFileName) ?? "";
    return {
      path: visible(name.slice("a/".length)),
      notes: notesOn(file),
      added: count("added"),
      removed: count("removed"),
      lines,
    };
  });
}

function notesOn({ isCreate, isDelete, isBinary, oldMode, newMode }: StructuredPatch): string[] {
  return [
    isCreate && say("diff.added"),
    isDelete && say("report.deleted"),
    isBinary && say("diff.binary"),
    newMode === "120000" && say("diff.link"),
    newMode === "100755" && say("diff.executable"),
    oldMode === "100755" && newMode === "100644" && say("diff.notExecutable"),
  ].filter((note) => typeof note === "string");
}
