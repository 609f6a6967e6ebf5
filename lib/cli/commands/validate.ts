import { say } from "../../messages/catalogue.ts";
import { validate } from "../../runs/validate.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Check plans, results, roles and the project file",
  arguments: "[FILE...]",
  examples: ["team validate plan.yaml", "team validate"],
  async run({ args: files, team }) {
    const checked = await validate(await team(), { files });
    return { json: checked, text: () => say("validate.ok", { files: checked.files }) };
  },
});
