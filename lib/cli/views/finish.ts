import type { KeptFiles } from "../../clone/ignored-files.ts";
import type { Finished } from "../../commands/attempt/finish.ts";
import { say } from "../../messages/catalogue.ts";
import { firstRows } from "../../messages/lists.ts";
import { block, lines } from "../../messages/text-layout.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Output } from "../command.ts";

const MOST_FILES = 40;

const fileList = (paths: string[] = []): string => firstRows(paths, MOST_FILES, (first) => first.join("\n"));

export function ignoredNote({ folder, paths }: KeptFiles): string {
  return block(say("finish.ignored", { folder }), fileList(paths));
}

export function finishedView(done: Finished): Output {
  const heading = `${done.task} #${done.attempt}: ${say(`outcome.${done.outcome}`)}`;
  return {
    json: done,
    text: () =>
      lines(
        block(heading, fileList(done.files)) || heading,
        done.unchanged && say("finish.unchanged", { summary: oneLine(done.unchanged, 200) }),
        done.ignored && ignoredNote(done.ignored),
        block(say("finish.leftByChecks"), fileList(done.leftByChecks)),
        done.reworked.length > 0 && say("finish.reworked", { tasks: done.reworked }),
        done.outcome !== "submitted" && say("finish.runState", { state: say(`run.${done.state}`), run: done.run }),
      ),
  };
}
