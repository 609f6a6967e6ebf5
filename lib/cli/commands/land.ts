import { say } from "../../messages/catalogue.ts";
import { land } from "../../runs/land.ts";
import { keptList } from "../clean-view.ts";
import { defineCommand } from "../command.ts";
import { lines } from "../layout.ts";

export const command = defineCommand({
  group: "Finish",
  summary: "Merge a complete run into your branch",
  options: { squash: { help: "Land as one commit with one parent" } },
  examples: ["team land", "team land --squash"],
  async run({ flags, team }) {
    const landed = await land(await team(), flags);
    const { run, branch = "HEAD", commit, kept } = landed;
    return {
      json: landed,
      text: () =>
        lines(
          commit ? say("land.done", { run, branch, commit: commit.slice(0, 8) }) : say("land.already", { run }),
          keptList(kept),
        ),
    };
  },
});
