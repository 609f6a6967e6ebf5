import { say } from "../../messages/catalogue.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Copy an outside file into the project and commit it, so that it can be an input",
  arguments: "FILE",
  options: { as: { value: "PATH", help: "Where the copy goes. Default: docs/imports/, under its own name" } },
  examples: ["team import ~/Downloads/brief.pdf", "team import ../spec.md --as docs/spec.md"],
  async run({ args: [file = ""], flags, team }) {
    const imported = await (await import("../../commands/configure/import.ts")).importFile(await team(), {
      file,
      as: flags.as,
    });
    const values = { path: imported.path, sha256: imported.sha256 ?? "" };
    return { json: imported, text: () => say(imported.created ? "import.done" : "import.present", values) };
  },
});
