import { clean } from "../../commands/attempt/clean.ts";
import { say } from "../../messages/catalogue.ts";
import { block, lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { keptList } from "../views/clean.ts";

export const command = defineCommand({
  group: "Finish",
  summary: "Remove the worktrees and branches whose work was delivered; keep all others",
  options: { pool: { help: "Also empty the pool, which keeps dependencies and files for the next worktrees" } },
  examples: ["team clean", "team clean --pool"],
  async run({ flags, team }) {
    const cleaned = await clean(await team(), flags);
    return {
      json: cleaned,
      text: () =>
        lines(
          block(say("clean.removed"), cleaned.removed.join("\n")),
          cleaned.logs && say("clean.logs", { runs: cleaned.logs }),
          keptList(cleaned.kept),
        ) || say("clean.nothing"),
    };
  },
});
