import { say, shellWord } from "../../messages/catalogue.ts";
import { init } from "../../runs/init.ts";
import { defineCommand } from "../command.ts";
import { block, lines } from "../layout.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Add the project file and roles to this repository, in one commit",
  options: {
    template: { value: "NAME", help: "The roles and plans to start with" },
    setup: { value: "COMMAND", help: "What makes a new worktree ready, such as npm ci" },
  },
  examples: ["team init", "team init --setup 'npm ci'"],
  async run({ flags, team }) {
    const done = await init(await team(), flags);
    const { project, files, suggestedSetup: setup } = done;
    return {
      json: done,
      text: () =>
        lines(
          files.length > 0
            ? block(say("init.committed", { project }), files.join("\n"))
            : say("init.unchanged", { project }),
          setup &&
            say("init.suggestSetup", {
              lockFile: setup.lockFile,
              command: `team init --setup ${shellWord(setup.command)}`,
            }),
          say("init.next"),
        ),
    };
  },
});
