import { say } from "../../messages/catalogue.ts";
import { block, table } from "../../messages/text-layout.ts";
import type { Cleaned } from "../../runs/attempts/clean.ts";

export function keptList(kept: Cleaned["kept"]): string {
  const rows = kept.map(({ task, attempt, why, worktree = "", branch = "" }) => [
    `${task} #${attempt}`,
    say(`clean.${why}`),
    branch,
    worktree,
  ]);
  return block(say("clean.kept"), table(rows));
}
