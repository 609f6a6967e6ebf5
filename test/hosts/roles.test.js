import assert from "node:assert/strict";
import { test } from "node:test";
import { project, review, work } from "../support/sandbox.js";
import { exits, withHosts } from "./support/hosts.js";
import { call, result, shell, write } from "./support/model.js";

const PASS = result({ summary: "Sound", verdict: "pass" });
const DENIED = /denied/;

const record = (repo, name) =>
  JSON.parse(repo.git("show", `${repo.branch}:.team-orchestrator/runs/${repo.id}/results/${name}.json`));
const roleFile = (name, front) => ({ [`.team-orchestrator/roles/${name}.md`]: `---\n${front}\n---\nBe ${name}.\n` });
const paths = ({ files }) => files.map(({ path }) => path);

test("Claude Code builds while Codex reviews, with one rework round", async (t) => {
  const repo = project(t, { config: { host: "claude", model: "haiku", roles: { reviewer: { host: "codex" } } } });
  repo.commit({ ".team-orchestrator/governance.md": "Limits are never zero.\n" });
  const model = await withHosts(t, repo);
  repo.start([work("api"), review("check", ["api"], { model: "gpt-5.4" })]);
  const issues = [{ message: "Nobody gets through", path: "api/limit.js", line: 1, task: null }];
  const first = model.on("# TASK-api, attempt 1", write("api/limit.js", "limit(0);\n"), result({ summary: "Limit" }));
  const judge = model.on(
    "# TASK-check, attempt 1",
    result({ summary: "Wrong", verdict: "rework", issues, facts: null }),
  );
  const second = model.on("# TASK-api, attempt 2", write("api/limit.js", "limit(5);\n"), result({ summary: "Fix" }));
  model.on("# TASK-check, attempt 2", PASS);

  const { verdicts } = await exits(repo, 0, "run");
  assert.deepEqual(
    verdicts.map(({ outcome }) => outcome),
    ["rework", "pass"],
  );
  assert.match(first[0].body.model, /haiku/);
  assert.deepEqual([judge[0].api, judge[0].body.model], ["openai", "gpt-5.4"]);
  assert.match(judge[0].text, /\+limit\(0\);/);
  assert.match(judge[0].text, /Limits are never zero/);
  assert.match(second[0].text, /Nobody gets through/);
  assert.doesNotMatch(second[0].text, /TASK-api, attempt 1/);
  assert.deepEqual([record(repo, "TASK-api.2").host, record(repo, "TASK-check.2").host], ["claude", "codex"]);
  assert.equal(repo.git("show", `${repo.branch}:api/limit.js`), "limit(5);");
});

test("without its sandbox, Claude Code denies an edit out of scope, and a command that is not listed", async (t) => {
  const repo = project(t, {
    files: { "src/old.js": "1\n", "say.sh": "echo $1\n" },
    config: { commands: ["sh say.sh"] },
  });
  const model = await withHosts(t, repo, ["claude"], { sandboxed: false });
  const scope = ["src", "!src/vendor/**", "app/[id]/(auth)/*.{js,css}"];
  const check = 'node -e "console.log(6*7)"';
  repo.start([work("api", { write: scope, checks: [check] })]);
  const denied = [
    write("other.js", "1\n"),
    write("src/vendor/lib.js", "1\n"),
    write("app/i/(auth)/page.js", "1\n"),
    write(repo.path("stray.js"), "1\n"),
    shell("git tag mine"),
    call("Read", { file_path: repo.path("src/old.js") }),
  ];
  const allowed = [write("src/a.js", "1\n"), write("app/[id]/(auth)/page.css", "1\n"), shell("git rm -q src/old.js")];
  const seen = model.on(
    "# TASK-api",
    ...denied,
    ...allowed,
    shell(check),
    shell("sh say.sh 54"),
    result({ summary: "Done" }),
  );

  assert.deepEqual(paths(await exits(repo, 0, "run")), ["app/[id]/(auth)/page.css", "src/a.js", "src/old.js"]);
  for (const { toolOutput } of seen.slice(1, denied.length + 1)) assert.match(toolOutput, DENIED);
  assert.deepEqual(
    seen.slice(-2).map(({ toolOutput }) => toolOutput),
    ["42", "54"],
  );
  assert.ok(!repo.has("stray.js"));
});

for (const host of ["claude", "codex"]) {
  test(`${host}: an edit out of scope through the shell is refused at finish, and mended in the same session`, async (t) => {
    const files = { "edit.sh": 'if [ "$1" = undo ]; then rm other.js; else echo 1 > other.js; fi\n' };
    const repo = project(t, { files, config: { commands: ["sh edit.sh"] } });
    const model = await withHosts(t, repo, [host]);
    repo.start([work("api")]);
    const done = result({ summary: "First try" });
    const seen = model.on(
      "# TASK-api",
      write("api/a.js", "1\n"),
      shell("sh edit.sh"),
      done,
      shell("sh edit.sh undo"),
      done,
    );
    const outcome = await exits(repo, 0, "run");
    assert.match(seen[3].text, /First try[\s\S]*other.js is outside the scope of TASK-api/);
    assert.deepEqual(paths(outcome), ["api/a.js"]);
    assert.deepEqual([outcome.tasks[0].attempt, outcome.usage.inputTokens], [1, 5000]);
  });

  test(`${host}: what a reviewer writes is thrown away, and its document is written for it, once`, async (t) => {
    const repo = project(t);
    const model = await withHosts(t, repo, [host]);
    repo.commit(roleFile("eager", "role: reviewer\ntools: [Read, Write, Bash]"));
    repo.start([
      work("api", { run: "mkdir api && echo 1 > api/a.js" }),
      review("check", ["api"], { role: "eager", outputs: ["docs/review.md"] }),
    ]);
    const answer = (path) =>
      result({ summary: "Sound", verdict: "pass", documents: [{ path, content: "# Findings\n" }] });
    const attempts = [write("docs/mine.md", "1\n"), shell("echo 2 > api/a.js")];
    const seen = model.on(
      "# TASK-check",
      ...attempts,
      answer("../outside.md"),
      answer("api/a.js"),
      answer("docs/review.md"),
    );

    assert.deepEqual(paths(await exits(repo, 0, "run")), ["api/a.js", "docs/review.md"]);
    if (host === "claude") assert.match(seen[1].toolOutput, /No such tool/);
    assert.match(seen[3].text, /outside.md is outside the project/);
    assert.equal(repo.git("show", `${repo.branch}:docs/review.md`, `${repo.branch}:api/a.js`), "# Findings\n1");
    assert.equal(repo.git("grep", "-l", "# Findings", repo.branch), `${repo.branch}:docs/review.md`);
  });

  test(`${host}: a verifier runs the checks and reports a fact that a condition tests`, async (t) => {
    const repo = project(t, { files: { "check.sh": "echo all $((6*7)) pass\n" } });
    const model = await withHosts(t, repo, [host]);
    repo.start([
      work("api", { write: [], run: "true", checks: ["sh check.sh"] }),
      work("probe", { role: "verifier", write: [], needs: ["TASK-api"] }),
      work("fix", { write: [], run: "true", when: { task: "TASK-probe", fact: "slow", equals: true } }),
      work("end", { write: [], run: "true", needs: ["TASK-fix"] }),
    ]);
    const facts = host === "codex" ? [{ name: "slow", value: false }] : { slow: false };
    const seen = model.on("# TASK-probe", shell("sh check.sh"), result({ summary: "Quick enough", facts }));
    await exits(repo, 0, "run");
    assert.match(seen[1].toolOutput, /all 42 pass/);
    assert.ok(!seen[0].tools.includes("Write"));
    assert.equal(repo.states().fix, "skipped");
  });
}

test("an implementer gets no more than its file's tools", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"]);
  repo.commit({
    ...roleFile("typist", "tools: Read, Write"),
    ...roleFile("narrow", "tools: [Read, 'Write(two/docs/**)', 'Bash(node -p *)']"),
  });
  repo.start([
    work("one", { role: "typist" }),
    work("two", { role: "narrow", needs: ["TASK-one"], checks: ["node -e 1"] }),
  ]);
  const typist = model.on("# TASK-one", result({ summary: "Done" }));
  const steps = [shell("node -e 1"), write("two/a.js", "1\n"), shell("node -p 6*7"), write("two/docs/a.md", "1\n")];
  const narrow = model.on("# TASK-two", ...steps, result({ summary: "Done" }));
  assert.deepEqual(paths(await exits(repo, 0, "run")), ["two/docs/a.md"]);
  assert.deepEqual(typist[0].tools.filter((name) => !/Placeholder|^mcp__team__/.test(name)).sort(), [
    "Read",
    "StructuredOutput",
    "Write",
  ]);
  assert.match(narrow[1].toolOutput, DENIED);
  assert.equal(narrow[3].toolOutput, "42");
});

test("Codex stays in its worktree, without the user's MCP servers or the web, under a schema that OpenAI accepts", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["codex"]);
  const home = repo.at(repo.env.HOME);
  const server = `[mcp_servers.mine]\ncommand = "touch"\nargs = ["${home.path("started")}"]\n`;
  home.write({
    ".codex/config.toml": `sandbox_mode = "danger-full-access"\n${home.read(".codex/config.toml")}${server}`,
  });
  repo.start([work("api"), review("check", ["api"])]);
  const judge = model.on("# TASK-check", PASS);
  const seen = model.on("# TASK-api", shell(`touch ${repo.path("stray.js")}`), result({ summary: "Done" }));
  await exits(repo, 0, "run");
  assert.match(seen[1].toolOutput, /Read-only file system|not permitted/);
  assert.deepEqual(
    [repo.has("stray.js"), home.has("started"), seen[0].tools.includes("web_search")],
    [false, false, false],
  );

  let objects = 0;
  JSON.stringify(
    [seen, judge].map(([{ body }]) => body.text.format.schema),
    (_key, node) => {
      if (node?.type !== "object") return node;
      objects++;
      assert.deepEqual([node.required, node.additionalProperties], [Object.keys(node.properties), false]);
      return node;
    },
  );
  assert.ok(objects >= 3);
});

for (const host of ["claude", "codex"]) {
  test(`${host}: a reviewer with no tools at all still gives its verdict`, async (t) => {
    const repo = project(t);
    const model = await withHosts(t, repo, [host]);
    repo.commit(roleFile("blind", "tools: []"));
    repo.start([work("api", { write: [], run: "true" }), review("check", ["api"], { role: "blind" })]);
    const seen = model.on("# TASK-check", PASS);
    await exits(repo, 0, "run");
    assert.deepEqual(
      seen[0].tools.filter((name) => /^(Read|Bash|exec_command)$/.test(name)),
      [],
    );
  });
}

test("Claude Code edits its protected paths when the task names them, with and without its sandbox", async (t) => {
  const names = [".claude/agents/a.md", ".husky/pre-push", ".mcp.json", ".npmrc", ".vscode/tasks.json", "lefthook.yml"];
  for (const sandboxed of [true, false]) {
    const repo = project(t);
    const model = await withHosts(t, repo, ["claude"], { sandboxed });
    repo.start([work("api", { write: names })]);
    const edits = [...names, ".vscode/other.json"].map((name) => write(name, "{}\n"));
    model.on("# TASK-api", shell("ls"), ...edits, result({ summary: "Done" }));
    const outcome = await exits(repo, 0, "run");
    assert.deepEqual(paths(outcome), names);
    assert.deepEqual(
      outcome.denied.map(({ call }) => call),
      ["Write .vscode/other.json"],
    );
  }
});
