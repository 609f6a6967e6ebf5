import { init } from "../../commands/configure/init.ts";
import { say, shellWord } from "../../messages/catalogue.ts";
import { block, lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { describeHooks } from "../views/hooks.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Add the project file and roles in one commit, and install the git hooks",
  options: {
    template: { value: "NAME", help: "A template's name (see team templates), or a folder" },
    setup: { value: "COMMAND", help: "What makes a new worktree ready, such as npm ci" },
    "no-hooks": { help: "Do not install the git hooks" },
  },
  examples: ["team init", "team init --setup 'npm ci'"],
  async run({ flags, team }) {
    const done = await init(await team(), { ...flags, hooks: !flags["no-hooks"] });
    const { project, files, suggestedSetup: setup } = done;
    return {
      json: done,
      text: () =>
        lines(
          files.length > 0
            ? block(say("init.committed", { project }), files.join("\n"))
            : say("init.unchanged", { project }),
          describeHooks(done.hooks),
          setup &&
            say("init.suggestSetup", {
              lockFile: setup.lockFile,
              command: `team init --setup ${shellWord(setup.command)}`,
            }),
          done.steps.length > 0 ? say("cli.next", { command: "team do" }) : say("init.next"),
        ),
    };
  },
});
