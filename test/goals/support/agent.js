// The model's side of a session, written as a function that acts, reads what comes back, and acts again.
import assert from "node:assert/strict";
import { call, failure, result, shell, teamTool, write } from "../../hosts/support/model.js";

/** How long the model lets a command run before it looks again, as a build may be slow. */
const PATIENCE_MS = 30_000;

class Agent {
  #exchange;

  /** `exchange` sends a step of the model to the host, and returns the host's next request. */
  constructor(request, exchange) {
    this.request = request;
    this.#exchange = exchange;
    this.host = request.api === "anthropic" ? "claude" : "codex";
    /** What it was first told. */
    this.prompt = newestMessage(request);
  }

  /** Takes a step, and returns what its tool printed. */
  async does(step) {
    this.request = await this.#exchange(step);
    return this.request.toolOutput;
  }

  /** Runs a command in the host's shell, whatever becomes of it. */
  async tries(command) {
    let output = await this.does(shell(command));
    if (this.host === "claude") {
      const blocks = this.request.body.messages.flatMap(({ content }) => content);
      return { ok: !blocks.findLast(({ type }) => type === "tool_result").is_error, output };
    }
    const running = () => /^Process running with session ID (\d+)/m.exec(this.request.toolOutput)?.[1];
    while (running())
      output += await this.does(call("write_stdin", { session_id: Number(running()), yield_time_ms: PATIENCE_MS }));
    return { ok: /^Process exited with code 0$/m.test(output), output };
  }

  /** Runs a command that must succeed, and returns what it printed. */
  async runs(command) {
    const { ok, output } = await this.tries(command);
    assert.ok(ok, `${command}\n${output}`);
    return output;
  }

  /** Creates or replaces files with the host's edit tool. */
  async writes(files) {
    for (const [path, content] of Object.entries(files)) {
      // Claude Code replaces no file that the model has not read.
      if (this.host === "claude") await this.does(call("Read", { file_path: path }));
      assert.match(await this.does(write(path, content)), /success/i);
    }
  }

  /** Calls one of the tools that `team` serves. */
  uses(tool, input = {}) {
    return this.does(teamTool(tool, input));
  }

  /** Gives a result that is not its last, and returns what it is told next: a refusal, or a further handoff. */
  async answers(value) {
    await this.does(result(value));
    return newestMessage(this.request);
  }
}

function newestMessage({ body }) {
  const { content } = (body.messages ?? body.input).findLast(({ role }) => role === "user");
  return [content]
    .flat()
    .map((block) => block.text ?? (typeof block === "string" ? block : ""))
    .join("\n");
}

/**
 * Lets `script` answer every request that holds `cue`. It gets an Agent, and returns that agent's last result.
 * The returned record says whether it got to its end, and holds the error that stopped it.
 */
export function play(model, cue, script) {
  const part = { cue, finished: false, error: undefined };
  let reply;
  const exchange = (step) =>
    new Promise((resolve) => {
      onRequest = resolve;
      reply(step);
    });
  const stop = (error) => {
    part.error ??= error;
    onRequest = () => stop(error);
    reply(failure(400, "The script has failed."));
  };
  let onRequest = async (first) => {
    try {
      const last = await script(new Agent(first, exchange));
      part.finished = true;
      assert.fail(
        `${cue.trim()} was asked again after its last result:\n${newestMessage(await exchange(result(last)))}`,
      );
    } catch (error) {
      stop(error);
    }
  };
  const answer = (request) =>
    new Promise((resolve) => {
      reply = resolve;
      onRequest(request);
    });
  model.on(cue, Object.assign(answer, { always: true }));
  return part;
}
