import { allow } from "../../commands/decide/control.ts";
import { say } from "../../messages/catalogue.ts";
import { defineCommand } from "../command.ts";
import { statusOutput } from "../views/status.ts";

export const command = defineCommand({
  group: "Decide",
  summary: "Let a task change more paths, or give it what it is asking for",
  arguments: "TASK [PATH...]",
  options: {
    quote: { value: "WORDS", help: "Why, in the person's words" },
    ref: { value: "WHERE", help: "Where they said so" },
  },
  examples: ["team allow TASK-api package.json", "team allow TASK-api"],
  async run({ args: [task = "", ...paths], flags, team }) {
    const note = paths.length > 0 ? say("allow.done", { task, paths }) : say("allow.granted", { task });
    return statusOutput(
      await allow(await team(), { ...flags, task, paths: paths.length > 0 ? paths : undefined }),
      note,
    );
  },
});
