import { commitMsgHook, postCommit, preCommit } from "../../commands/judge-commit/commit-hooks.ts";
import { say } from "../../messages/catalogue.ts";
import { defineCommand, type Output } from "../command.ts";

const silent: Output = { json: {}, text: () => "" };

export const command = defineCommand({
  summary: "Do team's part of a git hook. The installed hooks call this",
  arguments: "HOOK [TREE] [MESSAGE_FILE]",
  examples: ['team git-hook pre-commit "$(git write-tree)"'],
  async run({ args: [hook = "", tree = "", file], team, usageError }) {
    const missing = (argument: string): never => usageError(say("usage.argumentMissing", { argument }));
    const staged = (): string => (/^[0-9a-f]{40,}$/.test(tree) ? tree : missing("TREE"));
    switch (hook) {
      case "pre-commit":
        await preCommit(await team(), staged());
        return silent;
      case "commit-msg": {
        const submitted = await commitMsgHook(await team(), staged(), file ?? missing("MESSAGE_FILE"));
        return { json: { submitted }, text: () => (submitted ? say("hooks.submitted") : "") };
      }
      case "post-commit": {
        const done = await postCommit(await team());
        return done ? (await import("../views/finish.ts")).finishedView(done) : silent;
      }
      case "pre-push": {
        const { text } = process.getBuiltinModule("node:stream/consumers");
        await (await import("../../commands/judge-commit/push.ts")).prePush(await team(), await text(process.stdin));
        return silent;
      }
      case "mend": {
        const { active } = await (await import("../../git-hooks/install.ts")).mendHooks(await team());
        return { json: { folder: active }, text: () => say("hooks.mended", { folder: active }) };
      }
      default:
        return usageError(say("hooks.unknownHook", { hook }));
    }
  },
});
