import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  McpServer,
  type ServerContext,
  type StandardSchemaWithJSON,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { openTeam, type Team } from "../clone/team.ts";
import { asTeamError, TeamError } from "../messages/errors.ts";
import { sha256 } from "../protocol/pins.ts";
import { printable } from "../protocol/text.ts";
import { stopRuns } from "./run.ts";
import { Form, parseWith, type Tool } from "./tool.ts";
import { tools } from "./tools.ts";

const INSTRUCTIONS = `team records a task graph in git; you are its Manager. run does a whole job. Or start a plan, then for each \
ready task in status: claim it, have its role work from the sheet in the worktree, and finish it. A claim is not a result. Gates, \
questions and landing are the person's: use ask. Name the run if several are open. An error's action is the next step.`;

const HEARTBEAT_MS = 5000;
/** A person may read a long diff before answering. */
const ANSWER_PATIENCE_MS = 3600_000;

/** Serves until the client closes the input. */
export function serve(version: string): void {
  let opened: Team | undefined;
  // Opened at the first call, so that outside a repository the client gets an error and not a dead server.
  const open = async (): Promise<Team> => (opened ??= await openTeam());
  const connection = serveStdio(() => createServer(open, version));
  // Closing aborts the calls in flight, which stops their checks.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.once(signal, () => {
      stopRuns();
      connection.close();
    });
  process.stdin.once("close", stopRuns);
}

function createServer(open: () => Promise<Team>, version: string): McpServer {
  const server = new McpServer(
    { name: "team", version },
    { instructions: INSTRUCTIONS, inputRequired: { roundTimeoutMs: ANSWER_PATIENCE_MS } },
  );
  for (const [name, tool] of Object.entries(tools)) {
    const { description, readOnly } = tool;
    const definition = { description, inputSchema: listedOnly(tool), annotations: readOnly && { readOnlyHint: true } };
    server.registerTool(name, definition, async (input, context) => {
      const heartbeat = startHeartbeat(context);
      try {
        const team = { ...(await open()), signal: context.mcpReq.signal };
        const value = await tool.call(team, parseWith(tool.input, input));
        return value instanceof Form ? await putToPerson(server, context, value) : reply(value);
      } catch (cause) {
        return { ...reply({ error: asTeamError(cause) }), isError: true };
      } finally {
        clearInterval(heartbeat);
      }
    });
  }
  return server;
}

/** The SDK lists the schema but does not check it, so that bad arguments get a code like any other error. */
function listedOnly({ input }: Tool): StandardSchemaWithJSON {
  const { $schema, ...listed } = z.toJSONSchema(input, { io: "input" });
  const jsonSchema = { input: () => listed, output: () => listed };
  return { "~standard": { version: 1, vendor: "team", validate: (value) => ({ value }), jsonSchema } };
}

function reply(value: object): CallToolResult {
  const text = JSON.stringify(value);
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text) };
}

/** Checks and set-up commands can outlast a client's time-out, which progress resets. */
function startHeartbeat({ mcpReq }: ServerContext): NodeJS.Timeout | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return setInterval(() => {
    // A client that has gone needs no progress.
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress } })
      .catch(() => {});
  }, HEARTBEAT_MS);
}

/** The tool is called twice: to ask, and again with the answer, which counts only if the form is still the same. */
async function putToPerson(
  server: McpServer,
  context: ServerContext,
  { message, fields, command, act }: Form,
): Promise<CallToolResult | InputRequiredResult> {
  const { inputResponses, requestState } = context.mcpReq;
  const shown = sha256(message + command);
  const response = inputResponse(inputResponses, "answer");
  if (response.kind !== "elicit") {
    if (!canShowForms(server, context)) throw atTerminal(new TeamError("CANNOT_ASK", {}, { detail: message }), command);
    const answer = inputRequired.elicit({ message: printable(message), requestedSchema: fields });
    return inputRequired({ inputRequests: { answer }, requestState: shown });
  }
  const isAccepted = response.action === "accept";
  if (isAccepted && requestState() !== shown) throw new TeamError("ANSWER_OUTDATED", {});
  // A field that was left alone may come back empty.
  const entered = Object.fromEntries(Object.entries(response.content ?? {}).filter(([, value]) => value !== ""));
  const done = isAccepted && (await act(parseWith(fields, entered), "a form in the MCP client"));
  if (!done) throw atTerminal(new TeamError("NOT_DECIDED", {}), command);
  return reply(done);
}

/** A catalogue value would be quoted as one word, and this is a whole command line. */
function atTerminal(error: TeamError, command: string): TeamError {
  return Object.assign(error, { action: `${error.action} ${command}` });
}

function canShowForms({ server }: McpServer, { mcpReq }: ServerContext): boolean {
  const envelope = mcpReq.envelope as Record<string, ClientCapabilities> | undefined;
  const { elicitation } = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities() ?? {};
  // Clients from before elicitation had modes declare it empty, and mean forms.
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}
