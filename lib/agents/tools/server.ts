// Serves tools over MCP from this process, so that they share its locks and can reach the person.

import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { z } from "zod";
import { asTeamError } from "../../messages/errors.ts";
import { lines } from "../../messages/text-layout.ts";
import { type AgentTool, SERVER_NAME } from "./tool.ts";

/** Every host can start a server as a program. This one only joins its standard streams to our socket. */
const RELAY =
  "process.stdin.pipe(require('node:net').connect(process.argv[1])).on('close', () => process.exit()).pipe(process.stdout)";
/** A socket's whole path must fit in about 100 bytes. */
const LONGEST_FOLDER = 70;

/** How a host starts the server. */
export interface ServerCommand {
  command: string;
  args: string[];
}

/** Serves the tools while `use` runs. When it has ended, no call is under way and none can be made. */
export async function withToolServer<Value>(
  tools: AgentTool[],
  use: (server: ServerCommand) => Promise<Value>,
): Promise<Value> {
  // Only this user can enter the folder.
  const folder = mkdtempSync(join(Buffer.byteLength(tmpdir()) > LONGEST_FOLDER ? "/tmp" : tmpdir(), "team-"));
  const path = join(folder, "tools");
  const ended = new AbortController();
  const sockets: Socket[] = [];
  let queue: Promise<unknown> = Promise.resolve();

  // One call at a time: an install must not run under the checks.
  function answer(tool: AgentTool, input: Record<string, unknown>, cancelled: AbortSignal): Promise<CallToolResult> {
    const reply = queue.then(() => replyOf(tool, input, AbortSignal.any([ended.signal, cancelled])));
    queue = reply;
    return reply;
  }

  function mcpServer(): McpServer {
    const server = new McpServer({ name: SERVER_NAME, version: "1" });
    for (const tool of tools) {
      const definition = { description: tool.description, inputSchema: tool.input as z.ZodObject };
      server.registerTool(tool.name, definition, (input, { mcpReq }) => answer(tool, input, mcpReq.signal));
    }
    return server;
  }

  const listener = createServer((socket) => {
    // A host that is stopped leaves without a word.
    sockets.push(socket.on("error", () => {}));
    serveStdio(mcpServer, { transport: new StdioServerTransport(socket, socket) });
  });
  try {
    await once(listener.listen(path), "listening");
    return await use({ command: process.execPath, args: ["-e", RELAY, path] });
  } finally {
    ended.abort();
    listener.close();
    for (const socket of sockets) socket.destroy();
    await queue;
    rmSync(folder, { recursive: true, force: true });
  }
}

async function replyOf(tool: AgentTool, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
  try {
    signal.throwIfAborted();
    return { content: [{ type: "text", text: await tool.call(input, signal) }] };
  } catch (cause) {
    // An error's next step is for a person, so it is left out.
    const { message, detail } = asTeamError(cause);
    return { content: [{ type: "text", text: lines(message, detail) }], isError: true };
  }
}
