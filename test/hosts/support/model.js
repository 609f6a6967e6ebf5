// A model server on loopback that plays a script, in the wire formats of Anthropic, OpenAI and Google.
import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { text as readText } from "node:stream/consumers";

/** What every reply claims to have used. */
export const TOKENS = { input: 1000, output: 100 };

// A step is one reply of the model. It may also be a function from the request to a step, or to a promise of one.

/** Ends the turn with plain text. */
export const text = (words) => ({ text: words });
/** Ends the turn with a structured result. */
export const result = (value) => ({ result: value });
/** Calls a tool by the host's name for it. Codex groups an MCP server's tools in a `namespace`. */
export const call = (name, input, namespace) => ({ name, input, namespace });
/** Runs a command with the host's shell tool. */
export const shell = (command) => (request) => CALLS[request.api].shell(command);
/** Creates a file with the host's edit tool. The path is relative to the host's working directory. */
export const write = (path, content) => (request) => CALLS[request.api].write(path, content, request);
/** Answers with an HTTP error. With `always`, the script stays at this step. */
export const failure = (status, message, { always = false } = {}) => ({ status, message, always });
/** Calls one of the tools that `team` serves to its agents. */
export const teamTool =
  (name, input = {}) =>
  (request) =>
    CALLS[request.api].teamTool(name, input);
/** Answers once as a subscription does that is used up for so many seconds. */
export const usageLimit = (seconds) => (request) => {
  const reset = Math.ceil(Date.now() / 1000 + seconds);
  const limit = "anthropic-ratelimit-unified";
  return {
    ...failure(429, "The usage limit has been reached"),
    ...(request.api === "anthropic"
      ? {
          error: { type: "rate_limit_error" },
          headers: {
            [`${limit}-status`]: "rejected",
            [`${limit}-reset`]: reset,
            [`${limit}-representative-claim`]: "five_hour",
          },
        }
      : {
          error: { type: "usage_limit_reached", plan_type: "plus", resets_at: reset },
          headers: {
            "x-codex-primary-used-percent": 100,
            "x-codex-primary-window-minutes": 300,
            "x-codex-primary-reset-at": reset,
          },
        }),
  };
};
/** Drops the connection. */
export const hangUp = () => ({ hangUp: true, always: true });

/** Each host has its own names for its tools. */
const CALLS = {
  anthropic: {
    shell: (command) => call("Bash", { command }),
    write: (path, content) => call("Write", { file_path: path, content }),
    teamTool: (name, input) => call(`mcp__team__${name}`, input),
  },
  openai: {
    shell: (cmd) => call("exec_command", { cmd }),
    write(path, content) {
      const added = content.replace(/\n$/, "").replace(/^/gm, "+");
      return call("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n${added}\n*** End Patch\n`);
    },
    teamTool: (name, input) => call(name, input, "mcp__team"),
  },
  gemini: {
    shell: (command) => call("run_shell_command", { command }),
    write: (path, content) => call("write_file", { file_path: path, content }),
    teamTool: (name, input) => call(`mcp_team_${name}`, input),
  },
  opencode: {
    shell: (command) => call("bash", { command, description: "A step" }),
    write: (filePath, content) => call("write", { filePath, content }),
    teamTool: (name, input) => call(`team_${name}`, input),
  },
  qwen: {
    shell: (command) => call("run_shell_command", { command, is_background: false }),
    write(path, content, request) {
      const [, folder] = [...request.text.matchAll(/working in the directory: (.*)/g)].at(-1);
      return call("write_file", { file_path: resolve(folder, path), content });
    },
    teamTool: (name, input) => call(`mcp__team__${name}`, input),
  },
};

/**
 * `model.on(cue, ...steps)` adds a scene. A request gets the next step of the first unfinished scene whose cue, a string,
 * occurs in it; with no such scene, the text "Done.". `model.requests` lists the requests that offered tools, each as
 * `{ api, body, headers, text, tools, toolOutput }`, where `text` is every string in the body. `on` returns the scene's own.
 */
export async function scriptedModel(t) {
  const scenes = [];
  const requests = [];
  let serial = 0;

  async function nextStep(request) {
    // Hosts also ask for titles and summaries, without tools.
    if (request.tools.length === 0) return text("Done.");
    requests.push(request);
    const scene = scenes.find(({ cue, steps }) => steps.length > 0 && request.text.includes(cue));
    if (!scene) return text("Done.");
    scene.requests.push(request);
    let step = scene.steps[0].always ? scene.steps[0] : scene.steps.shift();
    while (typeof step === "function") step = await step(request);
    return step;
  }

  const server = createServer(async (incoming, response) => {
    const api = APIS[new URL(incoming.url, "http://127.0.0.1").pathname.replace(/.*:/, ":")];
    if (!api || incoming.method !== "POST") return response.writeHead(404).end();
    const body = JSON.parse(await readText(incoming));
    const request = { body, headers: incoming.headers, text: stringsIn(body).join("\n"), ...api.describe(body) };
    const step = await nextStep(request);
    if (step.hangUp) return response.destroy();
    if (step.status) {
      const error = { type: step.status >= 500 ? "api_error" : "invalid_request_error", message: step.message };
      response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
      return response.end(JSON.stringify({ type: "error", error: { ...error, ...step.error } }));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(step, ++serial, body))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    on(cue, ...steps) {
      scenes.push({ cue, steps, requests: [] });
      return scenes.at(-1).requests;
    },
    /** Drops what is left of the script. */
    clear: () => scenes.splice(0),
  };
}

function stringsIn(value) {
  return typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
}

/** A host with no structured output is asked to end its last message with the result. */
const wordsOf = (step) => step.text ?? `That is all.\n\n\`\`\`json\n${JSON.stringify(step.result)}\n\`\`\``;

const chatCompletions = (api) => ({
  describe: ({ tools = [], messages }) => ({
    api,
    tools: tools.map((tool) => tool.function.name),
    toolOutput: stringsIn(messages.findLast(({ role }) => role === "tool")?.content).join("\n"),
  }),
  events({ name, input, ...step }, serial, { model }) {
    const called = {
      index: 0,
      id: `call_${serial}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    };
    const delta = { role: "assistant", ...(name ? { tool_calls: [called] } : { content: wordsOf(step) }) };
    const usage = {
      prompt_tokens: TOKENS.input,
      completion_tokens: TOKENS.output,
      total_tokens: TOKENS.input + TOKENS.output,
    };
    const chunk = { id: `chat_${serial}`, object: "chat.completion.chunk", created: 1, model };
    return [
      { ...chunk, choices: [{ index: 0, delta }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: name ? "tool_calls" : "stop" }], usage },
    ];
  },
});

const APIS = {
  "/opencode/chat/completions": chatCompletions("opencode"),
  "/qwen/chat/completions": chatCompletions("qwen"),
  ":streamGenerateContent": {
    describe: ({ tools = [], contents }) => ({
      api: "gemini",
      tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
      toolOutput: stringsIn(
        contents.flatMap(({ parts }) => parts).findLast((part) => part.functionResponse)?.functionResponse.response,
      ).join("\n"),
    }),
    events({ name, input, ...step }) {
      const parts = [name ? { functionCall: { name, args: input } } : { text: wordsOf(step) }];
      const usageMetadata = { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output };
      return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
    },
  },
  "/v1/messages": {
    describe: ({ tools = [], messages }) => ({
      api: "anthropic",
      tools: tools.map(({ name }) => name),
      toolOutput: stringsIn(
        messages.flatMap(({ content }) => content).findLast(({ type }) => type === "tool_result")?.content,
      ).join("\n"),
    }),
    events(step, serial, { model }) {
      const { name, input } = step.result ? call("StructuredOutput", step.result) : step;
      const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
      const message = { id: `msg_${serial}`, type: "message", role: "assistant", model, content: [], usage };
      const [block, delta] = name
        ? [
            { type: "tool_use", id: `toolu_${serial}`, name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(input) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: step.text },
          ];
      return [
        { type: "message_start", message },
        { type: "content_block_start", index: 0, content_block: block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ];
    },
  },
  "/v1/responses": {
    describe: ({ tools = [], input }) => ({
      api: "openai",
      tools: tools.map(({ name, type }) => name ?? type),
      toolOutput: stringsIn(input.findLast(({ type }) => type?.endsWith("_call_output"))?.output).join("\n"),
    }),
    events({ name, input, namespace, ...step }, serial) {
      const id = `resp_${serial}`;
      const content = [{ type: "output_text", text: step.text ?? JSON.stringify(step.result) }];
      const called =
        typeof input === "string"
          ? { type: "custom_tool_call", input }
          : { type: "function_call", arguments: JSON.stringify(input), namespace };
      const item = name
        ? { ...called, name, call_id: `call_${serial}` }
        : { type: "message", role: "assistant", id: `msg_${serial}`, content };
      const usage = {
        input_tokens: TOKENS.input,
        output_tokens: TOKENS.output,
        total_tokens: TOKENS.input + TOKENS.output,
      };
      return [
        { type: "response.created", response: { id } },
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id, usage } },
      ];
    },
  },
};
