// A small ACP agent with faults that no pinned one has. It keeps no session, and writes each prompt to HOME.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";

const [, , manner] = process.argv;
const OPTIONS = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
const MODEL = { id: "which", name: "Model", category: "model", type: "select", currentValue: "a", options: [] };
const note = (text) => appendFileSync(join(process.env.HOME, "heard"), `${text}\n=====\n`);

async function prompt({
  params: {
    sessionId,
    prompt: [{ text }],
  },
  client,
}) {
  note(text);
  if (manner === "crashes") process.exit(7);
  if (manner === "refuses") return { stopReason: "refusal" };
  const ask = async (toolCall) => {
    const request = { sessionId, options: OPTIONS, toolCall: { toolCallId: JSON.stringify(toolCall), ...toolCall } };
    return (await client.request("session/request_permission", request)).outcome.optionId;
  };
  if (manner === "asks" && !text.includes("outside the scope of")) {
    const calls = [
      { kind: "other", title: "mcp__team__run_checks" },
      { kind: "other", title: "mcp__mine__run_checks" },
      { kind: "edit", title: "Somewhere" },
      { kind: "read", locations: [{ path: "/etc/hosts" }] },
      { kind: "fetch", title: "A page" },
      { kind: "move", locations: [{ path: "api/a.js" }, { path: "other.js" }] },
    ];
    for (const call of calls) note(await ask(call));
    return { stopReason: "end_turn" };
  }
  if (manner === "is-unsure" && !text.includes("Use your own judgement")) {
    const answer = JSON.stringify({ summary: "Unsure", verdict: "blocked", questions: ["Per user?"] });
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: answer } };
    await client.notify("session/update", { sessionId, update });
    return { stopReason: "end_turn" };
  }
  if (manner !== "forgets" || text.includes("was refused")) {
    mkdirSync("api", { recursive: true });
    writeFileSync("api/a.js", "1\n");
  }
  const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: '{"summary":"Done"}' } };
  await client.notify("session/update", { sessionId, update });
  return { stopReason: "end_turn" };
}

acp
  .agent({ name: "small" })
  .onRequest("initialize", () => ({ protocolVersion: 1, agentCapabilities: { loadSession: manner === "forgets" } }))
  .onRequest("session/new", () => {
    if (manner === "is-logged-out") throw acp.RequestError.authRequired();
    return { sessionId: "one", configOptions: manner === "asks" ? [MODEL] : [] };
  })
  .onRequest("session/load", () => ({}))
  .onRequest("session/set_config_option", ({ params }) => {
    note(`${params.configId}=${params.value}`);
    return { configOptions: [] };
  })
  .onRequest("session/prompt", prompt)
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
