// Stands in for Claude Code. A builder says the text of $HOME/script.json, makes its calls to team's tools, and keeps the replies.
import { spawn } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const { HOME, TEAM_TASK } = process.env;
const option = (name) => process.argv.find((each) => each.startsWith(`--${name}=`))?.slice(name.length + 3);
const send = (stream, message) => stream.write(`${JSON.stringify(message)}\n`);

async function callTools(calls) {
  const [{ command, args }] = Object.values(JSON.parse(option("mcp-config")).mcpServers);
  const server = spawn(command, args);
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  let id = 0;
  const request = async (method, params) => {
    send(server.stdin, { jsonrpc: "2.0", id: ++id, method, params });
    return JSON.parse((await replies.next()).value).result;
  };
  const clientInfo = { name: "stand-in", version: "1" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  send(server.stdin, { jsonrpc: "2.0", method: "notifications/initialized" });
  for (const [name, input] of calls) {
    const { content } = await request("tools/call", { name, arguments: input });
    appendFileSync(`${HOME}/replies`, `${JSON.stringify(content[0].text)}\n`);
  }
  server.kill();
}

if (TEAM_TASK) {
  await text(process.stdin);
  const { says, calls = [], costUSD = 0 } = JSON.parse(readFileSync(`${HOME}/script.json`, "utf8"));
  const isReview = process.argv.some((each) => each.includes('"pass"'));
  if (!isReview) {
    send(process.stdout, { type: "assistant", message: { content: [{ text: says }] } });
    await callTools(calls);
    mkdirSync("api", { recursive: true });
    writeFileSync("api/a.js", "one\n");
  }
  const tokens = { inputTokens: 10, outputTokens: 5, cacheReadInputTokens: 0, cacheCreationInputTokens: 0 };
  send(process.stdout, {
    type: "result",
    structured_output: { summary: "Done", ...(isReview && { verdict: "pass" }) },
    modelUsage: { model: { ...tokens, costUSD } },
  });
}
