import type { Landed, LandingStyle } from "../../commands/land/land.ts";
import { say } from "../../messages/catalogue.ts";
import { firstNames } from "../../messages/lists.ts";
import { lines } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import { keptList } from "./clean.ts";

export function squashNote({ squashedFor }: Partial<LandingStyle>): string | undefined {
  return squashedFor && say(`land.${squashedFor}`);
}

export function landedText(landed: Landed): string {
  const { run, branch = "HEAD", commit, checks, rebaseWouldConflict, dependencyFiles, kept } = landed;
  const listed = (commands: string[]) => ({ commands: commands.map((command) => oneLine(command, 60)) });
  return lines(
    commit ? say("land.done", { run, branch, commit: commit.slice(0, 8) }) : say("land.already", { run }),
    checks && checks.passed.length > 0 && say("land.checked", listed(checks.passed)),
    checks && checks.failingBefore.length > 0 && say("land.failingBefore", listed(checks.failingBefore)),
    squashNote(landed),
    rebaseWouldConflict && say("land.keepMerge"),
    dependencyFiles && say("land.install", { paths: firstNames(dependencyFiles, 4).map((path) => oneLine(path)) }),
    keptList(kept),
  );
}
