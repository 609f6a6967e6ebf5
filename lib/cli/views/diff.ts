import type { ChangedFile } from "../../commands/show/file-changes.ts";
import { changeInBrief, nameOfChange } from "../../commands/show/file-words.ts";
import { say } from "../../messages/catalogue.ts";
import { lines, table } from "../../messages/text-layout.ts";

export function statText(files: ChangedFile[]): string {
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file[side], 0);
  const count = new Set(files.map(({ path }) => path)).size;
  return lines(
    table(files.map((file) => [nameOfChange(file), changeInBrief(file)])),
    count > 0 && say("stat.total", { count, added: total("added"), removed: total("removed") }),
  );
}
