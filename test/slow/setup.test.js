import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { connect } from "../support/mcp.js";
import { project, repository, started, TEAM, work } from "../support/sandbox.js";

const HOSTS = ["claude", "codex", "gemini", "opencode"];
const ROLES = ".team-orchestrator/roles";

/** Every file and folder outside .git, with its bytes. */
function contents(repo) {
  const paths = readdirSync(repo.root, { recursive: true }).filter((path) => !/^\.git(\/|$)/.test(path));
  const read = (path) => (lstatSync(repo.path(path)).isFile() ? readFileSync(repo.path(path), "latin1") : null);
  return Object.fromEntries(paths.map((path) => [path, read(path)]));
}

const frontMatter = (repo, path) => parseYaml(repo.read(path).split(/^---$/m)[1]);
const codes = ({ notes }) => notes.map(({ code, file }) => `${code} ${file}`);

function json(repo, path) {
  const errors = [];
  const value = parseJsonc(repo.read(path).replace(/^\ufeff/, ""), errors, { allowTrailingComma: true });
  assert.deepEqual(errors, [], repo.read(path));
  return value;
}

test("a second set-up changes nothing, and removing every host leaves no trace", (t) => {
  const repo = project(t);
  const before = contents(repo);
  const planned = repo.team("setup", "claude", "--dry-run").changes;
  assert.deepEqual(contents(repo), before);
  assert.deepEqual(repo.team("setup", "claude").changes, planned);
  for (const host of HOSTS.slice(1)) assert.deepEqual(repo.team("setup", host).notes, []);
  for (const host of HOSTS) assert.deepEqual(repo.team("setup", host), { host, changes: [], notes: [] });
  assert.deepEqual(Object.keys(json(repo, "opencode.json")), ["$schema", "mcp"]);
  assert.equal(repo.read("AGENTS.md").split("## Working with team").length, 2);

  for (const host of HOSTS.slice(0, 3)) repo.team("setup", host, "--remove");
  assert.ok(repo.has(".agents/skills/team-manager/SKILL.md") && repo.has("AGENTS.md"), "opencode still needs these");
  repo.team("setup", "opencode", "--remove");
  assert.deepEqual(contents(repo), before);
  assert.deepEqual(repo.team("setup", "opencode", "--remove").changes, []);
});

test("WorkBuddy gets the skills and the MCP server, and loses them again", async (t) => {
  const repo = repository(t);
  repo.team("init", "--template", "review");
  const before = contents(repo);
  assert.match(repo.sh("team setup workbuddy"), /Open this folder in WorkBuddy/);
  for (const name of ["team-manager", "review", "change"])
    assert.equal(frontMatter(repo, `.workbuddy/skills/${name}/SKILL.md`).name, name);
  assert.deepEqual(json(repo, ".workbuddy/mcp.json"), { mcpServers: { team: { command: "team", args: ["mcp"] } } });
  repo.team("setup", "workbuddy", "--remove");
  assert.deepEqual(contents(repo), before);
});

test("each host can call review by name, unless a step of the project has that name", (t) => {
  const repo = project(t);
  for (const host of HOSTS) repo.team("setup", host);
  for (const folder of [".claude", ".agents"])
    assert.match(repo.read(`${folder}/skills/review/SKILL.md`), /`team review`/);
  assert.match(parseToml(repo.read(".gemini/commands/review.toml")).prompt, /`review` skill.*\{\{args\}\}/s);
  assert.match(repo.read(".opencode/commands/review.md"), /`review` skill.*\$ARGUMENTS/s);

  repo.write({ ".team-orchestrator/steps/review.yaml": "description: Our own review\n" });
  for (const host of ["claude", "codex"]) repo.team("setup", host);
  assert.ok(!repo.has(".claude/skills/review"));
  for (const path of [".claude/commands/review.md", ".agents/skills/review/SKILL.md"])
    assert.match(repo.read(path), /`team do review`/);
});

const THEIRS = { matcher: "Bash", hooks: [{ type: "command", command: "./audit.sh" }] };
const SETTINGS = { theme: "dark", mcpServers: { db: { command: "db" } }, hooks: { BeforeTool: [THEIRS] } };
const JSON_FORMS = {
  "four spaces": `${JSON.stringify(SETTINGS, null, 4)}\n`,
  "tabs, CRLF and a BOM": `\ufeff${JSON.stringify(SETTINGS, null, "\t").replaceAll("\n", "\r\n")}`,
  "one line": JSON.stringify(SETTINGS),
  "spaced braces": '{ "mcpServers": { "db": { "command": "db" } } }\n',
  comments:
    '// mine\n{\n  "mcpServers": {\n    // none yet\n  },\n  "theme": "dark" // last, with a comma\n}\n/* end */\n',
  "trailing commas": '{\n  "mcpServers": {\n    "db": { "command": "db", },\n  },\n}\n',
  "empty containers": '{\n  "mcpServers": {},\n  "hooks": { "BeforeTool": [ ] }\n}\n',
  "hugging brackets": '{"hooks": {"BeforeTool": [{\n  "matcher": "Bash"\n}]}}',
  "an empty object": "{\n}\n",
  "an empty file": "",
};

test("JSON settings keep their values, comments and layout, and come back byte for byte", (t) => {
  const repo = project(t);
  const file = ".gemini/settings.json";
  for (const [form, text] of Object.entries(JSON_FORMS)) {
    repo.write({ [file]: text });
    const before = text ? json(repo, file) : {};
    repo.team("setup", "gemini");
    const { mcpServers, hooks, ...rest } = json(repo, file);
    const { team, ...servers } = mcpServers;
    assert.deepEqual([team.command, hooks.BeforeTool.pop().hooks[0].command], ["team", "team guard"], form);
    assert.deepEqual(
      [servers, hooks.BeforeTool, rest.theme],
      [before.mcpServers ?? {}, before.hooks?.BeforeTool ?? [], before.theme],
      form,
    );
    for (const comment of text.match(/\/[/*].*/g) ?? []) assert.ok(repo.read(file).includes(comment), form);
    if (text.includes("\r")) assert.doesNotMatch(repo.read(file), /[^\r]\n/);
    repo.team("setup", "gemini", "--remove");
    assert.equal(repo.read(file), text, form);
  }
});

test("TOML settings and AGENTS.md come back byte for byte", (t) => {
  const repo = project(t);
  const forms = [
    "",
    "# Mine\n",
    "# No line end",
    "\ufeff# Windows\r\n\r\n",
    '[mcp_servers.db] # mine\ncommand = "db"\n',
  ];
  for (const text of forms) {
    repo.write({ "AGENTS.md": text, ".codex/config.toml": text });
    repo.team("setup", "codex");
    assert.deepEqual(parseToml(repo.read(".codex/config.toml").replace(/^\ufeff/, "")).mcp_servers.team.args, ["mcp"]);
    assert.ok(repo.read("AGENTS.md").startsWith(text));
    repo.team("setup", "codex", "--remove");
    assert.deepEqual([repo.read("AGENTS.md"), repo.read(".codex/config.toml")], [text, text]);
  }
});

test("what the user adds later survives another set-up, and removal in a CRLF clone", (t) => {
  const repo = project(t);
  for (const host of ["claude", "codex"]) repo.team("setup", host);
  const { mcpServers } = json(repo, ".mcp.json");
  const mine = { db: { command: "db" } };
  const table = '[mcp_servers.db]\ncommand = "db"\n';
  repo.write({
    ".mcp.json": JSON.stringify({ mcpServers: { team: { ...mcpServers.team, env: { A: "1" } }, ...mine } }, null, 2),
    ".codex/config.toml": `${repo.read(".codex/config.toml")}\n[mcp_servers.team.env]\nA = "1"\n\n${table}`,
    "AGENTS.md": `# Above\n\n${repo.read("AGENTS.md")}\n# Below\n`,
  });
  for (const host of ["claude", "codex"]) assert.deepEqual(repo.team("setup", host).changes, []);
  repo.sh("git add -A && git commit -qm setup && git clone -q -c core.autocrlf=true . ../clone");

  const clone = repo.at("../clone");
  for (const host of ["claude", "codex"]) assert.deepEqual(clone.team("setup", host), { host, changes: [], notes: [] });
  for (const host of ["claude", "codex"]) clone.team("setup", host, "--remove");
  assert.deepEqual(json(clone, ".mcp.json"), { mcpServers: mine });
  assert.equal(clone.read(".codex/config.toml").trim(), table.trim().replaceAll("\n", "\r\n"));
  assert.equal(clone.read("AGENTS.md"), "# Above\r\n\r\n# Below\r\n");
  assert.ok(!clone.has(".claude"));
});

test("a settings file that cannot be read is refused with its line, and nothing is written", (t) => {
  const repo = project(t);
  const cases = [
    ["claude", ".claude/settings.json", '{\n  "hooks": {\n    "a" 1\n}', 3, "SETTINGS_SYNTAX"],
    ["claude", ".claude/settings.json", '{\n  "hooks": { "PreToolUse": {} }\n}', 2, "SETTINGS_SHAPE"],
    ["claude", ".mcp.json", '{ "mcpServers": {},\n"mcpServers": {} }', 2, "SETTINGS_KEY_TWICE"],
    ["opencode", "opencode.jsonc", "[]", 1, "SETTINGS_SHAPE"],
    ["codex", ".codex/config.toml", 'a = 1\nb = "open\n', 2, "SETTINGS_SYNTAX"],
    ["gemini", ".gemini/settings.json", Buffer.from("\ufeff{}", "utf16le"), undefined, "NOT_UTF8"],
    ["gemini", "AGENTS.md", "<!-- team setup: begin -->\nMy own text\n", undefined, "MARKERS_UNPAIRED"],
  ];
  for (const [host, file, text, line, code] of cases) {
    const before = contents(repo.write({ [file]: text }));
    const [found] = repo.refused("SETTINGS_UNREADABLE", "setup", host).problems;
    assert.deepEqual([found.file, found.line, found.code], [file, line, code]);
    assert.deepEqual(contents(repo), before);
    repo.write({ [file]: null });
  }
  repo.write({ ".codex/config.toml": 'mcp_servers = { db = { command = "db" } }\n' });
  assert.match(repo.refused("TOML_BY_HAND", "setup", "codex").detail, /command = "team"/);
});

test("the user's own agents and entries are neither overwritten, copied nor removed", (t) => {
  const files = {
    ".claude/agents/security.md": "---\nname: security\ndescription: Mine\ntools: Read\n---\nLook for holes.\n",
    ".claude/agents/team-planner.md": "---\nname: my-planner\ndescription: Mine\n---\nPlan.\n",
    ".claude/agents/deep/other.md": "---\nname: team-verifier\ndescription: Mine\n---\nVerify.\n",
    ".mcp.json": '{ "mcpServers": { "team": { "command": "mine" } } }',
  };
  const repo = project(t, { files });
  const names = () => repo.team("roles").roles.map(({ name }) => name);
  const [before, roles] = [contents(repo), names()];
  assert.deepEqual(codes(repo.team("setup", "claude")), [
    "FILE_KEPT .claude/agents/team-planner.md",
    "ENTRY_KEPT .mcp.json",
  ]);
  assert.deepEqual(readdirSync(repo.path(".claude/agents")).sort(), [
    "deep",
    "security.md",
    "team-implementer.md",
    "team-planner.md",
    "team-reviewer.md",
  ]);
  assert.deepEqual(names(), roles);
  repo.team("setup", "codex");
  assert.match(parseToml(repo.read(".codex/agents/team-security.toml")).developer_instructions, /Look for holes/);
  for (const host of ["claude", "codex"]) repo.team("setup", host, "--remove");
  assert.deepEqual(contents(repo), before);
});

test("generated agents follow their roles, until the user edits one", (t) => {
  const repo = project(t);
  repo.team("setup", "claude");
  const edited = `${repo.read(".claude/agents/team-planner.md")}My own rule.\n`;
  repo.write({
    ".claude/agents/team-planner.md": edited,
    // A formatter's work is no edit.
    ".claude/agents/team-reviewer.md": repo
      .read(".claude/agents/team-reviewer.md")
      .replace("name: team-reviewer", 'name:  "team-reviewer"'),
    [`${ROLES}/reviewer.md`]: `${repo.read(`${ROLES}/reviewer.md`)}Check the licence.\n`,
    [`${ROLES}/verifier.md`]: null,
  });
  assert.deepEqual(codes(repo.team("setup", "claude")), ["FILE_KEPT .claude/agents/team-planner.md"]);
  assert.match(repo.read(".claude/agents/team-reviewer.md"), /Check the licence/);
  assert.ok(!repo.has(".claude/agents/team-verifier.md"));
  repo.team("setup", "claude", "--remove");
  assert.deepEqual(readdirSync(repo.path(".claude"), { recursive: true }), ["agents", "agents/team-planner.md"]);
  assert.equal(repo.read(".claude/agents/team-planner.md"), edited);
});

test("no host's agent gets more than its role's class and tools both allow", (t) => {
  const role = (fields) => `---\ndescription: "Judges: #1"\n${fields}\n---\nA prompt with """ and \\.\n`;
  const repo = project(t).write({
    [`${ROLES}/greedy.md`]: role("role: reviewer\ntools: Read, Write, Bash, mcp__db__query\nmodel: opus\nhost: claude"),
    [`${ROLES}/limited.md`]: role("role: implementer\ntools: Read, Edit, Bash(git log *)"),
    [`${ROLES}/none.md`]: role("tools: []"),
    [`${ROLES}/zh.md`]: role("name: 安全审查员\nrole: reviewer"),
    [`${ROLES}/broken.md`]: "---\nname: broken\n",
  });
  for (const host of HOSTS)
    assert.deepEqual(codes(repo.team("setup", host)), [`FRONT_MATTER_UNCLOSED ${ROLES}/broken.md`]);
  const agent = (host, name) => frontMatter(repo, `.${host}/agents/team-${name}.md`);
  const codex = (name) => parseToml(repo.read(`.codex/agents/team-${name}.toml`));
  const denied = (name) =>
    ["read", "edit", "bash", "task"].filter((key) => agent("opencode", name).permission[key] === "deny");
  const names = ["greedy", "limited", "none"];
  assert.deepEqual(
    names.map((name) => agent("claude", name).tools),
    ["Read", "Read, Edit", []],
  );
  assert.deepEqual(
    names.map((name) => agent("gemini", name).tools),
    [["read_file"], ["read_file", "replace"], []],
  );
  assert.deepEqual(
    names.map((name) => codex(name).sandbox_mode),
    ["read-only", undefined, "read-only"],
  );
  assert.deepEqual(names.map(denied), [
    ["edit", "bash", "task"],
    ["bash", "task"],
    ["read", "edit", "bash", "task"],
  ]);
  assert.deepEqual([agent("claude", "greedy").model, codex("greedy").model], ["opus", undefined]);
  assert.ok(codex("greedy").developer_instructions.startsWith('A prompt with """ and \\.'));
  const unnamed = readdirSync(repo.path(".gemini/agents")).find((name) => /^team-[0-9a-f]{6}\.md$/.test(name));
  assert.match(frontMatter(repo, `.gemini/agents/${unnamed}`).description, /安全审查员.*Judges: #1/);
});

test("links and file modes survive, and a link out of the project is refused", (t) => {
  const repo = project(t, {
    files: { "CLAUDE.md": "# Rules\n", ".agents/skills/mine/SKILL.md": "Mine\n", ".claude/settings.json": "{}" },
  });
  symlinkSync("CLAUDE.md", repo.path("AGENTS.md"));
  symlinkSync("../.agents/skills", repo.path(".claude/skills"));
  chmodSync(repo.path(".claude/settings.json"), 0o600);
  const before = contents(repo);
  for (const host of ["claude", "codex"]) repo.team("setup", host);
  assert.ok(lstatSync(repo.path("AGENTS.md")).isSymbolicLink());
  assert.match(repo.read("CLAUDE.md"), /Working with team/);
  assert.equal(statSync(repo.path(".claude/settings.json")).mode & 0o777, 0o600);
  repo.team("setup", "claude", "--remove");
  assert.ok(repo.has(".agents/skills/team-manager/SKILL.md"));
  repo.team("setup", "codex", "--remove");
  assert.deepEqual(contents(repo), before);

  symlinkSync(repo.env.HOME, repo.path(".gemini"));
  repo.refused("SETUP_OUTSIDE", "setup", "gemini");
  assert.deepEqual(readdirSync(repo.env.HOME), [".gitconfig"]);
});

test("a project's own copy of team serves MCP, and guards worktrees that have no node_modules", async (t) => {
  const repo = started(t, [work("api")]);
  const worktree = repo.claim("TASK-api");
  assert.equal(repo.team("setup", "claude", "--program", "absent").notes[0].code, "PROGRAM_NOT_FOUND");
  repo.team("setup", "claude", "--remove");
  repo.sh(`mkdir -p node_modules/.bin && ln -s ${TEAM} node_modules/.bin/team`);
  repo.team("setup", "claude");

  const { command, args } = json(repo, ".mcp.json").mcpServers.team;
  assert.equal(command, "./node_modules/.bin/team");
  assert.equal((await (await connect(t, repo, { command: [command, ...args] })).call("status")).run, repo.id);
  const hooks = () => json(repo, ".claude/settings.json").hooks.PreToolUse.map((each) => each.hooks[0].command);
  const input = JSON.stringify({ cwd: worktree.root, tool_input: { file_path: "README.md" } });
  assert.match(worktree.exec("sh", ["-c", hooks()[0]], { input }).stdout, /"deny"/);
  repo.team("setup", "claude", "--program", "team");
  assert.deepEqual(hooks(), ["team guard"]);
});

test("a template's steps become each host's commands", (t) => {
  const repo = repository(t);
  repo.paste(repo.refused("NOT_INITIALISED", "setup", "claude"));
  repo.write({
    ".team-orchestrator/steps/tidy.yaml":
      "description: Tidy the code\ntasks:\n  - { id: TASK-tidy, role: implementer, goal: Tidy }\n",
  });
  for (const host of HOSTS) repo.team("setup", host);
  const texts = [
    [repo.read(".claude/commands/tidy.md"), "$ARGUMENTS"],
    [repo.read(".opencode/commands/tidy.md"), "$ARGUMENTS"],
    [repo.read(".agents/skills/tidy/SKILL.md"), "$tidy"],
    [parseToml(repo.read(".gemini/commands/tidy.toml")).prompt, "{{args}}"],
  ];
  for (const [text, request] of texts) assert.ok(text.includes("`team do tidy`") && text.includes(request), text);
  assert.equal(frontMatter(repo, ".claude/commands/tidy.md").description, "Tidy the code");
});

test("an agent cannot set up or remove a host", (t) => {
  started(t, [work("api")])
    .claim("TASK-api")
    .refused("PERSON_ONLY", "setup", "claude", "--remove");
});
