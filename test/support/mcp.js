// The official MCP client, connected to `team mcp` in a sandbox.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** With `forms: false` the client cannot elicit. `mode` picks the protocol's era. */
export async function connect(t, folder, { forms = true, mode = "legacy", command = ["team", "mcp"] } = {}) {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: forms ? { elicitation: { form: {} } } : {}, versionNegotiation: { mode } },
  );
  const answers = [];
  const shown = [];
  if (forms) {
    client.setRequestHandler("elicitation/create", async ({ params }) => {
      shown.push(params);
      const answer = answers.shift();
      const content = typeof answer === "function" ? answer() : answer;
      return typeof content === "string" ? { action: content } : { action: "accept", content };
    });
  }
  const [program, ...args] = command;
  await client.connect(new StdioClientTransport({ command: program, args, cwd: folder.root, env: folder.env }));
  t.after(() => client.close());

  async function result(name, input) {
    const { isError = false, content, structuredContent } = await client.callTool({ name, arguments: input });
    assert.deepEqual(JSON.parse(content[0].text), structuredContent);
    return { isError, value: structuredContent };
  }
  return {
    client,
    /** The forms that the person has been shown. */
    shown,
    /** What the person does with the next form: its content, "decline", "cancel", or a function that gives one. */
    answers: (answer) => answers.push(answer),
    async call(name, input = {}) {
      const { isError, value } = await result(name, input);
      assert.ok(!isError, JSON.stringify(value));
      return value;
    },
    async refused(code, name, input = {}) {
      const { isError, value } = await result(name, input);
      assert.deepEqual([isError, value.error?.code], [true, code], JSON.stringify(value));
      return value.error;
    },
  };
}
