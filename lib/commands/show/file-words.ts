import { say } from "../../messages/catalogue.ts";
import { oneLine } from "../../protocol/text.ts";
import type { ChangedFile } from "./file-changes.ts";

export function nameOfChange({ path, oldPath }: ChangedFile): string {
  return oneLine(oldPath === undefined ? path : `${oldPath} → ${path}`);
}

/** Such as "renamed, +1 −1" or "new, binary, 12 KB". */
export function changeInBrief({ status, kind, added, removed, before, after }: ChangedFile): string {
  const sizes = [before, after].flatMap((side) => (side ? sizeInBrief(side.size) : []));
  const counts = [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join(" ");
  return [
    status !== "modified" && say(`stat.${status}`),
    kind !== "source" && say(`stat.${kind}`),
    before && after && before.mode !== after.mode && say("stat.mode", { before: before.mode, after: after.mode }),
    kind === "binary" || kind === "large" ? sizes.join(" → ") : counts,
  ]
    .filter(Boolean)
    .join(", ");
}

export function sizeInBrief(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}
