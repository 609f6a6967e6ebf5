import { validate } from "../../commands/configure/validate.ts";
import { say } from "../../messages/catalogue.ts";
import { lines } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Check plans, results, roles, artifacts and the project file; skip any other",
  arguments: "[FILE...]",
  options: { plan: { help: "Check each file as a plan, whatever its name and content" } },
  examples: ["team validate plan.yaml", "team validate"],
  async run({ args: files, flags, team }) {
    const checked = await validate(await team(), { files, ...flags });
    return {
      json: checked,
      text: () =>
        lines(
          checked.files.length > 0 && say("validate.ok", { files: checked.files }),
          checked.skipped.length > 0 && say("validate.skipped", { files: checked.skipped }),
        ),
    };
  },
});
