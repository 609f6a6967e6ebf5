import type { Cleaned } from "../../commands/attempt/clean.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { block, lines, table } from "../../messages/text-layout.ts";

export function keptList(kept: Cleaned["kept"]): string {
  const rows = kept.map(({ task, attempt, why, worktree = "", branch = "" }) => [
    `${task} #${attempt}`,
    say(`clean.${why}`),
    branch,
    worktree,
  ]);
  const drops = kept
    .filter(({ why }) => why === "undelivered")
    .map(({ worktree, branch }) =>
      [worktree && `git worktree remove --force ${shellWord(worktree)}`, branch && `git branch -D ${shellWord(branch)}`]
        .filter(Boolean)
        .join(" && "),
    );
  return lines(block(say("clean.kept"), table(rows)), block(say("clean.drop"), lines(...drops)));
}
