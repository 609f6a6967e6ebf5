import { hookStatus, installHooks, uninstallHooks } from "../../git-hooks/install.ts";
import { say } from "../../messages/catalogue.ts";
import { block, indent, lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { describeHooks, hookTable } from "../views/hooks.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Install, remove or show team's git hooks, beside the project's own",
  arguments: "[install|uninstall|status]",
  examples: ["team hooks status", "team hooks install", "team hooks uninstall"],
  async run({ args: [action = "status"], team, usageError }) {
    if (action === "status") {
      const status = await hookStatus(await team());
      return { json: status, text: () => lines(describeHooks(status), indent(hookTable(status))) };
    }
    if (action !== "install" && action !== "uninstall") return usageError(say("hooks.unknownAction", { action }));
    const done = await (action === "install" ? installHooks : uninstallHooks)(await team());
    return {
      json: done,
      text: () =>
        lines(
          action === "install" ? describeHooks(done) : say("hooks.removed"),
          block(say("hooks.toCommit"), done.files.join("\n")),
        ),
    };
  },
});
