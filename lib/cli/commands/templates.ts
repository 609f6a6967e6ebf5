import { say } from "../../messages/catalogue.ts";
import { paragraphs, table } from "../../messages/text-layout.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "List the teams and workflows that init can start from",
  examples: ["team templates"],
  async run() {
    const templates = (await import("../../project/templates.ts")).listTemplates();
    return {
      json: { templates },
      text: () =>
        paragraphs(table(templates.map(({ name, description }) => [name, description])), say("workflow.useTemplate")),
    };
  },
});
