// Puts the pinned hosts into a sandbox, with a dummy key and a scripted model as their only server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onPath } from "../../support/sandbox.js";
import { scriptedModel } from "./model.js";

const PINNED = join(import.meta.dirname, "..", "node_modules", ".bin");

const codexConfig = (url) => `model = "gpt-5.5"
model_provider = "scripted"
# A login shell would bring back the PATH of this machine.
allow_login_shell = false
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
# The whole sandbox lies in /tmp, which a real checkout does not.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;

/** For each ACP agent, its settings files in HOME and its variables. */
const ACP_AGENTS = {
  gemini: (url, { root }) => ({
    files: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-pro" },
        general: { enableAutoUpdate: false, maxAttempts: 1 },
        privacy: { usageStatisticsEnabled: false },
      },
      ".gemini/trustedFolders.json": { [root]: "TRUST_FOLDER" },
    },
    // It would start itself a second time, with more memory.
    env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: "true" },
  }),
  opencode: (url) => ({
    files: {
      ".config/opencode/opencode.json": {
        model: "scripted/usual",
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/opencode`, apiKey: "dummy" },
            models: Object.fromEntries(
              ["usual", "chosen"].map((name) => [
                name,
                { cost: { input: 1, output: 10 }, limit: { context: 200_000, output: 8000 } },
              ]),
            ),
          },
        },
      },
    },
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    },
  }),
  qwen: (url) => ({
    files: {
      ".qwen/settings.json": {
        security: { auth: { selectedType: "openai", apiKey: "dummy", baseUrl: `${url}/qwen` } },
        model: { name: "usual" },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
      },
    },
    env: { QWEN_CODE_NO_RELAUNCH: "true", QWEN_CODE_DISABLE_PRECONNECT: "1" },
  }),
};

/**
 * Installs `hosts` in the sandbox of `folder`, whose environment it changes. Returns their model.
 * With `sandboxed: false`, Claude Code lacks the programs that its own sandbox needs on Linux.
 */
export async function withHosts(t, folder, hosts = ["claude", "codex"], { sandboxed = true } = {}) {
  const model = await scriptedModel(t);
  const { PATH, HOME } = folder.env;
  for (const host of hosts) symlinkSync(join(PINNED, host), join(PATH, host));
  for (const program of sandboxed && process.platform === "linux" ? ["bwrap", "socat"] : []) {
    assert.ok(onPath(program), "These tests need bubblewrap and socat.");
    if (!existsSync(join(PATH, program))) symlinkSync(onPath(program), join(PATH, program));
  }
  folder.at(HOME).write({ ".codex/config.toml": codexConfig(model.url) });
  Object.assign(folder.env, {
    // Codex wants its home outside the temporary folder.
    TMPDIR: join(HOME, "..", "tmp"),
    SHELL: join(PATH, "bash"),
    SCRIPTED_KEY: "dummy",
    ANTHROPIC_BASE_URL: model.url,
    // Only a subscription has usage limits with a known end.
    CLAUDE_CODE_OAUTH_TOKEN: "dummy",
    npm_config_update_notifier: "false",
    CLAUDE_CODE_MAX_RETRIES: "0",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
  });
  for (const host of hosts) {
    const { files = {}, env } = ACP_AGENTS[host]?.(model.url, folder) ?? {};
    for (const [path, settings] of Object.entries(files)) folder.at(HOME).write({ [path]: JSON.stringify(settings) });
    Object.assign(folder.env, env);
  }
  mkdirSync(folder.env.TMPDIR);
  return model;
}

/** Like `folder.exec`, but the model, which lives in this process, can answer meanwhile. */
export async function exec(folder, program, args, input = "") {
  const child = spawn(program, args, { cwd: folder.root, env: folder.env, timeout: 300_000 });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** The JSON of a `team` command that starts hosts and must end with this exit code. */
export async function exits(folder, code, ...args) {
  const { status, stdout, stderr } = await exec(folder, "team", [...args, "--json"]);
  assert.equal(status, code, `team ${args.join(" ")}\n${stdout}${stderr}`);
  return JSON.parse(stdout);
}

/** Waits for something that a command under way brings about. Hosts can take long to start on a busy machine. */
export async function meanwhile(running, holds) {
  let hasEnded = false;
  const ended = running.finally(() => {
    hasEnded = true;
  });
  while (!holds()) {
    await Promise.race([ended, sleep(100)]);
    assert.ok(!hasEnded || holds(), `The command ended before ${holds}`);
  }
}
