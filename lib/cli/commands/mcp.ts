import { version } from "../../generated/commands.ts";
import { defineCommand } from "../command.ts";

export const command = defineCommand({
  group: "Set up",
  summary: "Serve this project to an MCP client, on standard input and output",
  examples: ["team mcp"],
  async run() {
    (await import("../../mcp/server.ts")).serve(version);
    return undefined;
  },
});
