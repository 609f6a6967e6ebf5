import { say } from "../../messages/catalogue.ts";
import { commitMessage, postCommit, preCommit } from "../../runs/hooks/run-hook.ts";
import { defineCommand, type Output } from "../command.ts";

const silent: Output = { json: {}, text: () => "" };

export const command = defineCommand({
  summary: "Do team's part of a git hook. The installed hooks call this",
  arguments: "HOOK [FILE]",
  examples: ["team git-hook pre-commit"],
  async run({ args: [hook = "", file], team, usageError }) {
    const index = process.env.GIT_INDEX_FILE;
    switch (hook) {
      case "pre-commit":
        await preCommit(await team(), index);
        return silent;
      case "commit-msg": {
        const message = file ?? usageError(say("usage.argumentMissing", { argument: "FILE" }));
        const submitted = await commitMessage(await team(), message, index);
        return { json: { submitted }, text: () => (submitted ? say("hooks.submitted") : "") };
      }
      case "post-commit": {
        const done = await postCommit(await team());
        return done ? (await import("../finish-view.ts")).finishedView(done) : silent;
      }
      case "pre-push": {
        const { text } = process.getBuiltinModule("node:stream/consumers");
        await (await import("../../runs/hooks/push.ts")).prePush(await team(), await text(process.stdin));
        return silent;
      }
      case "mend": {
        const { active } = await (await import("../../runs/hooks/install.ts")).mendHooks(await team());
        return { json: { folder: active }, text: () => say("hooks.mended", { folder: active }) };
      }
      default:
        return usageError(say("hooks.unknownHook", { hook }));
    }
  },
});
