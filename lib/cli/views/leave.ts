import type { Left } from "../../agents/leave.ts";
import { say } from "../../messages/catalogue.ts";
import { describeProblem } from "../../messages/errors.ts";
import { block, lines, paragraphs, table } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { keptList } from "./clean.ts";

export function describeLeaving({ removed, files, notes, kept, keptRuns, keptFolders }: Left): string {
  return paragraphs(
    lines(say("leave.done"), block(say("clean.removed"), removed.join("\n"))),
    lines(block(say("hooks.toCommit"), files.join("\n")), ...notes.map(describeProblem)),
    keptList(kept),
    block(say("leave.keptRuns"), table(keptRuns.map(({ branch, goal }) => [branch, oneLine(goal, 60)]))),
    block(say("leave.keptFolders"), keptFolders.join("\n")),
    say("leave.history"),
  );
}
