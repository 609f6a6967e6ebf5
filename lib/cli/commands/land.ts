import { land } from "../../commands/land/land.ts";
import { say } from "../../messages/catalogue.ts";
import { defineCommand } from "../command.ts";
import { keepHeapSmall } from "../heap.ts";
import { print, STDERR } from "../terminal.ts";
import { landedText } from "../views/landing.ts";
import { pullRequestOutput } from "../views/pull-request.ts";

export const command = defineCommand({
  group: "Finish",
  summary: "Check a complete run together with your branch, and merge it in",
  options: {
    squash: { help: "Land as one commit with one parent" },
    merge: { help: "Land as a merge, also where the project's habit is to squash" },
    message: {
      short: "m",
      value: "TEXT",
      multiple: true,
      help: "The landing commit's message. Each one is a paragraph",
    },
    "skip-check": {
      value: "COMMAND",
      multiple: true,
      help: "Leave out a check of the project, or of a run that landed meanwhile",
    },
    push: { value: "REMOTE", optional: true, help: "Push the run for a pull request, and write its description" },
    branch: { value: "NAME", help: "With --push: an ordinary branch that people can commit to" },
  },
  examples: ["team land", 'team land --squash -m "fix: accept an empty list"', "team land --push --branch rate-limit"],
  async run({ flags, team, usageError }) {
    keepHeapSmall();
    const { run, push, branch, merge, squash } = flags;
    const message = flags.message?.join("\n\n");
    if (squash && merge) usageError(say("usage.squashAndMerge"));
    if (message?.trim() === "") usageError(say("usage.valueMissing", { option: "--message" }));
    if (branch !== undefined && push === undefined) usageError(say("usage.branchNeedsPush"));
    if (push !== undefined && branch === undefined && (squash || message)) usageError(say("usage.pushNeedsBranch"));
    const onNotice = (text: string): void => print(STDERR, text);
    const options = { run, message, squash: merge ? false : squash, skipCheck: flags["skip-check"], onNotice };
    const opened = await team({ interruptible: true });
    if (push !== undefined) {
      const { pushForReview } = await import("../../commands/land/pull-request.ts");
      return pullRequestOutput(await pushForReview(opened, { ...options, remote: push, branch }));
    }
    const landed = await land(opened, options);
    return { json: landed, text: () => landedText(landed) };
  },
});
