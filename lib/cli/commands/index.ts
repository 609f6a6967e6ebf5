import { say } from "../../messages/catalogue.ts";
import { INDEX_FILE } from "../../protocol/artifact-index.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Finish",
  summary: "Add the landed runs that docs/artifacts/INDEX.md lacks",
  examples: ["team index"],
  async run({ team }) {
    const done = await (await import("../../commands/land/artifact-index.ts")).updateIndex(await team());
    return {
      json: done,
      text: () =>
        done.files.length > 0
          ? say("workflow.indexWritten", { path: done.files })
          : say("workflow.indexCurrent", { path: INDEX_FILE }),
    };
  },
});
