// The real hosts, as a person starts them in a project after `team setup`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { gate, project, work } from "../support/sandbox.js";
import { exec, exits, withHosts } from "./support/hosts.js";
import { call, result, shell, text, write } from "./support/model.js";

const STEP = "description: Tidy the code\ntasks:\n  - { id: TASK-tidy, role: implementer, goal: Tidy }\n";

async function setUp(t, host) {
  const repo = project(t);
  const model = await withHosts(t, repo, [host]);
  repo.write({
    ".team-orchestrator/steps/tidy.yaml": STEP,
    ".team-orchestrator/roles/mute.md": "---\ntools: []\n---\nThink without tools.\n",
  });
  repo.team("setup", host);
  repo.sh("git add -A && git commit -qm 'Set up the host'");
  repo.start([work("api"), gate("ship", ["api"])]);
  return { repo, model };
}

async function succeed(folder, program, args, prompt) {
  const { status, stdout, stderr } = await exec(folder, program, args, prompt);
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}

const claude = (folder, prompt, ...args) => succeed(folder, "claude", ["-p", ...args], prompt);
const codex = (folder, prompt, ...args) =>
  succeed(folder, "codex", ["exec", "--sandbox", "workspace-write", ...args, "-"], prompt);

function includesAll(haystack, ...needles) {
  for (const needle of needles) assert.ok(haystack.includes(needle), `${needle} is not in: ${haystack.slice(-500)}`);
}

test("Claude Code loads the skill, the agents and AGENTS.md, and calls the MCP server", async (t) => {
  const { repo, model } = await setUp(t, "claude");
  repo.deliver("TASK-api", { "api/a.js": "one\n" });
  const seen = model.on(
    "what is open?",
    call("mcp__team__status", {}),
    call("mcp__team__ask", { about: "gate" }),
    text("Done."),
  );
  await claude(repo, "/team-manager what is open?", "--permission-mode", "dontAsk", "--allowedTools", "mcp__team");
  includesAll(seen[0].text, "Claim before you dispatch", "Working with team", "team-reviewer", "team-implementer");
  includesAll(seen[1].toolOutput, repo.id, "TASK-ship");
  assert.match(seen[2].toolOutput, /NOT_DECIDED|CANNOT_ASK/);
  assert.equal(repo.states().ship, "waiting");

  const toolsOf = async (agent) => {
    const before = model.requests.length;
    await claude(repo, "Hello", "--agent", agent);
    return model.requests
      .slice(before)
      .flatMap(({ tools }) => tools)
      .filter((name) => name !== "DeferredToolPlaceholder")
      .sort();
  };
  assert.deepEqual(await toolsOf("team-reviewer"), ["Glob", "Grep", "Read"]);
  assert.deepEqual(await toolsOf("team-mute"), []);
  await claude(repo, "/tidy the parser");
  includesAll(model.requests.at(-1).text, "`team do tidy`", "Their request:\n\nthe parser");
});

test("Claude Code is denied an out-of-scope edit that its own permissions allow", async (t) => {
  const { repo, model } = await setUp(t, "claude");
  const api = repo.claim("TASK-api");
  const edits = (root) => [write(`${root}/stray.js`, "x\n"), write(`${root}/api/a.js`, "x\n"), text("Done.")];
  // In the worktree, and from the checkout as a Manager's subagent would.
  for (const folder of [api, repo]) {
    const seen = model.on("Build it", ...edits(api.root));
    await claude(folder, "Build it", "--permission-mode", "acceptEdits", "--add-dir", api.root);
    assert.match(seen[1].toolOutput, /stray\.js is outside the scope of TASK-api/);
    assert.deepEqual([api.has("stray.js"), api.has("api/a.js")], [false, true]);
    api.write({ api: null });
  }
  model.on("Build it", ...edits(repo.root));
  await claude(repo, "Build it", "--permission-mode", "acceptEdits");
  assert.ok(repo.has("stray.js"));
});

/** Does in the scratch home what a person does at Codex's trust prompt and in /hooks. */
async function trustInCodex(repo) {
  const config = `${repo.env.HOME}/.codex/config.toml`;
  appendFileSync(config, `\n[projects."${repo.root}"]\ntrust_level = "trusted"\n`);
  const server = spawn("codex", ["app-server"], { cwd: repo.root, env: repo.env, stdio: ["pipe", "pipe", "ignore"] });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  send({ id: 2, method: "hooks/list", params: { cwds: [repo.root] } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks)
      appendFileSync(config, `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
    break;
  }
  server.stdin.end();
  server.stdout.resume();
  await once(server, "close");
}

test("Codex loads the skills and AGENTS.md, and calls the MCP server", async (t) => {
  const { repo, model } = await setUp(t, "codex");
  await trustInCodex(repo);
  repo.deliver("TASK-api", { "api/a.js": "one\n" });
  const seen = model.on(
    "what is open?",
    call("status", {}, "mcp__team"),
    call("ask", { about: "gate" }, "mcp__team"),
    call("pause", { question: "Which limit?" }, "mcp__team"),
    text("Done."),
  );
  // Codex waits for a server only if it is required, and `codex exec` has nobody to approve a call.
  const settings = ["required=true", "startup_timeout_sec=120", 'default_tools_approval_mode="approve"'];
  await codex(repo, "$team-manager what is open?", ...settings.flatMap((each) => ["-c", `mcp_servers.team.${each}`]));
  includesAll(seen[0].text, "Claim before you dispatch", "Working with team");
  includesAll(seen[1].toolOutput, repo.id, "TASK-ship");
  assert.match(seen[2].toolOutput, /NOT_DECIDED|CANNOT_ASK/);
  assert.deepEqual(repo.events().slice(-2), ["gate TASK-ship", "pause"]);
  await codex(repo, "$tidy the parser");
  includesAll(model.requests.at(-1).text, "`team do tidy`");
});

test("Codex is denied an out-of-scope patch that its sandbox allows", async (t) => {
  const { repo, model } = await setUp(t, "codex");
  await trustInCodex(repo);
  const api = repo.claim("TASK-api");
  const seen = model.on("Build it", write("stray.js", "x\n"), write("api/a.js", "x\n"), text("Done."));
  await codex(api, "Build it");
  assert.match(seen[1].toolOutput, /stray\.js is outside the scope of TASK-api/);
  assert.deepEqual([api.has("stray.js"), api.has("api/a.js")], [false, true]);
});

test("Codex starts the roles as subagents, and a reviewer cannot patch although it inherits the sandbox", async (t) => {
  const { repo, model } = await setUp(t, "codex");
  await trustInCodex(repo);
  const agents = (name, input) => call(name, input, "multi_agent_v1");
  const delegate = (role) => [
    agents("spawn_agent", { agent_type: `team-${role}`, message: "Go ahead" }),
    ({ toolOutput }) => agents("wait_agent", { targets: [JSON.parse(toolOutput).agent_id] }),
  ];
  const reviewer = model.on("Give the verdict rework only", write("reviewer.js", "x\n"), text("Done."));
  model.on("Make the change that your sheet asks for", write("implementer.js", "x\n"), text("Done."));
  model.on("Delegate", ...delegate("reviewer"), ...delegate("implementer"), text("Done."));
  await codex(repo, "Delegate");
  assert.match(reviewer[1].toolOutput, /The role of team-reviewer changes no file/);
  assert.deepEqual([repo.has("reviewer.js"), repo.has("implementer.js")], [false, true]);
});

for (const host of ["claude", "codex"]) {
  test(`team run still delivers with ${host} once its set-up is committed`, async (t) => {
    const { repo, model } = await setUp(t, host);
    if (host === "codex") await trustInCodex(repo);
    model.on("Build api", write("api/a.js", "one\n"), result({ summary: "Add the API" }));
    const { state, files } = await exits(repo, 3, "run");
    assert.deepEqual([state, files.map(({ path }) => path)], ["waiting", ["api/a.js"]]);
  });
}

test("a Manager in Claude Code dispatches with team run, which starts Claude Code again", async (t) => {
  const { repo, model } = await setUp(t, "claude");
  // Claude Code keeps a subscription's token from the commands that it runs.
  Object.assign(repo.env, { CLAUDE_CODE_OAUTH_TOKEN: undefined, ANTHROPIC_API_KEY: "dummy" });
  const manager = model.on("carry on", shell("team run"), text("It waits for you."));
  model.on("Build api", write("api/a.js", "one\n"), result({ summary: "Add the API" }));
  await claude(repo, "/team-manager carry on", "--permission-mode", "dontAsk", "--allowedTools", "Bash(team run)");
  assert.match(manager[1].toolOutput, /team approve TASK-ship/);
  assert.deepEqual(repo.states(), { api: "done", ship: "waiting" });
});
