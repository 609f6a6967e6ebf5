import { land } from "../../commands/land/land.ts";
import { say } from "../../messages/catalogue.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { keptList } from "../views/clean.ts";
import { pullRequestOutput } from "../views/pull-request.ts";

export const command = defineCommand({
  group: "Finish",
  summary: "Merge a complete run into your branch",
  options: {
    squash: { help: "Land as one commit with one parent" },
    push: {
      value: "REMOTE",
      optional: true,
      help: "Push the run's branch for a pull request, and write its description",
    },
  },
  examples: ["team land", "team land --squash", "team land --push"],
  async run({ flags, team, usageError }) {
    if (flags.push !== undefined) {
      if (flags.squash) usageError(say("usage.pushAndSquash"));
      const { pushForReview } = await import("../../commands/land/pull-request.ts");
      return pullRequestOutput(await pushForReview(await team(), { run: flags.run, remote: flags.push }));
    }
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
