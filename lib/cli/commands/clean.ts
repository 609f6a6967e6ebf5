import { clean } from "../../commands/attempt/clean.ts";
import { say } from "../../messages/catalogue.ts";
import { block, lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { keptList } from "../views/clean.ts";

export const command = defineCommand({
  group: "Finish",
  summary: "Remove the worktrees and branches whose work was delivered; keep all others",
  examples: ["team clean"],
  async run({ flags, team }) {
    const cleaned = await clean(await team(), flags);
    return {
      json: cleaned,
      text: () =>
        lines(block(say("clean.removed"), cleaned.removed.join("\n")), keptList(cleaned.kept)) || say("clean.nothing"),
    };
  },
});
