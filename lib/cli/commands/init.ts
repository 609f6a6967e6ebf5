import { type Initialised, init } from "../../commands/configure/init.ts";
import { say } from "../../messages/catalogue.ts";
import { block, lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";
import { describeHooks } from "../views/hooks.ts";

function describeDetected({ tools, install, checks }: NonNullable<Initialised["detected"]>): string {
  const found = lines(
    install && say("init.install", { command: install }),
    ...checks.map((command) => say("init.check", { command })),
    checks.length === 0 && say("init.noChecks"),
  );
  return block(say("init.detected", { tools }), found);
}

export const command = defineCommand({
  group: "Set up",
  summary: "Add the project file and roles in one commit, and install the git hooks",
  options: {
    template: { value: "NAME", help: "A template's name (see team templates), or a folder" },
    setup: { value: "COMMAND", help: "What a new worktree needs beyond its dependencies, such as generated code" },
    "no-hooks": { help: "Do not install the git hooks" },
    remove: { help: "Take out the hooks, host set-up, worktrees and local state. Undelivered work and history stay" },
  },
  examples: ["team init", "team init --setup 'make generate'", "team init --remove"],
  async run({ flags, team, usageError }) {
    if (flags.remove) {
      if (flags.template || flags.setup || flags["no-hooks"] || flags.run) usageError(say("usage.removeAlone"));
      const left = await (await import("../../agents/leave.ts")).removeTeam(await team());
      const { describeLeaving } = await import("../views/leave.ts");
      return { json: left, text: () => describeLeaving(left) };
    }
    const done = await init(await team(), { ...flags, hooks: !flags["no-hooks"] });
    const { project, files, detected } = done;
    return {
      json: done,
      text: () =>
        lines(
          files.length > 0
            ? block(say("init.committed", { project }), files.join("\n"))
            : say("init.unchanged", { project }),
          describeHooks(done.hooks),
          detected && describeDetected(detected),
          done.suggestedLanding && say("init.linearHistory"),
          done.steps.length > 0 ? say("cli.next", { command: "team do" }) : say("init.next"),
        ),
    };
  },
});
