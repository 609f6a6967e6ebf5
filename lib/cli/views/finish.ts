import type { Finished } from "../../commands/attempt/finish.ts";
import { say } from "../../messages/catalogue.ts";
import { block, lines } from "../../messages/text-layout.ts";
import type { Output } from "../command.ts";

export function finishedView(done: Finished): Output {
  const heading = `${done.task} #${done.attempt}: ${say(`outcome.${done.outcome}`)}`;
  return {
    json: done,
    text: () =>
      lines(
        block(heading, done.files.join("\n")) || heading,
        done.reworked.length > 0 && say("finish.reworked", { tasks: done.reworked }),
        done.outcome !== "submitted" && say("finish.runState", { state: say(`run.${done.state}`), run: done.run }),
      ),
  };
}
