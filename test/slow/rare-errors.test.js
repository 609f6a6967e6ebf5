// Refusals that few people meet, each brought about the way it comes about in use.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { background, HOLD } from "../support/agents.js";
import { guardedServer } from "../support/forgery.js";
import { connect } from "../support/mcp.js";
import { PACKAGE, project, review, sandbox, started, until, work } from "../support/sandbox.js";

/** A project whose host gives these answers in turn, as Claude Code would. `prompt(turn)` is what it was told. */
function answering(t, answers) {
  const script = `#!/usr/bin/env node
    const fs = require("node:fs");
    process.stdin.once("data", (prompt) => {
      process.chdir(process.env.HOME);
      const turn = fs.readdirSync(".").filter((name) => name.startsWith("prompt")).length;
      fs.writeFileSync("prompt-" + turn, prompt);
      console.log(JSON.stringify({ type: "result", session_id: "s", structured_output: ${JSON.stringify(answers)}[turn] }));
    });`;
  const repo = project(t).write({ "../host.cjs": script });
  repo.configure({ host: "mock", hosts: { mock: { type: "claude", command: repo.path("../host.cjs") } } });
  return Object.assign(repo, { prompt: (turn) => repo.read(`../home/prompt-${turn}`) });
}

test("an answer that cannot be stored goes back to its agent with the reasons", (t) => {
  const document = (path) => ({ path, content: "Text\n" });
  const pass = { summary: "Sound", verdict: "pass" };
  const repo = answering(t, [
    { words: "No summary" },
    { summary: "Planned", documents: [{ path: "docs/empty.md" }, document("docs/a"), document("docs/a/b")] },
    { summary: "Planned", documents: [document("docs/a")] },
    { ...pass, documents: [document("docs/review.md")] },
    pass,
  ]);
  repo.start([work("notes", { role: "planner", write: ["docs/**"] }), review("check", ["notes"])]);
  assert.equal(repo.team("run").state, "complete");
  assert.match(repo.prompt(1), /ended without a result/, "ANSWER_MISSING");
  assert.match(repo.prompt(2), /needs a path and its content/, "DOCUMENT_FORM");
  assert.match(repo.prompt(2), /docs\/a\/b cannot be written/, "DOCUMENT_PLACE");
  assert.match(repo.prompt(4), /takes no documents.*docs\/review\.md/, "DOCUMENT_UNASKED");
  assert.equal(repo.git("ls-tree", "-r", "--name-only", repo.branch, "docs"), "docs/a");
});

test("a budget in money warns of a host that reports no cost", (t) => {
  const repo = project(t, { config: { host: "codex" } }).write({ "../bin/codex": "#!/bin/sh\nexit 1\n" });
  assert.match(
    repo.exec("team", ["plan", "add a limit", "--budget", "5"]).stderr,
    /codex reports no cost.*COST_UNKNOWN/,
  );
});

test("a draft from a task list must name its items and usable hosts, and a finished list starts nothing", (t) => {
  const tasks = [work("a"), work("b", { needs: ["TASK-a"], source: "Second", host: "nowhere" })];
  const repo = answering(t, [{ plan: { goal: "Both", tasks } }, { nothingOpen: "Both are ticked" }]);
  repo.write({ "../todo.md": "- [x] First\n- [x] Second\n" });
  repo.refused("LIST_NOT_QUICK", "run", "../todo.md", "--quick");
  assert.match(repo.refused("NOTHING_OPEN", "run", "../todo.md").detail, /Both are ticked/);
  assert.match(repo.prompt(1), /TASK-a has no source/, "DRAFT_SOURCE");
  assert.match(repo.prompt(1), /TASK-b names a host that cannot be used/, "DRAFT_HOST");
  assert.equal(repo.git("branch", "--list", "team/*"), "");
});

test("Ctrl-C while a goal is planned leaves no run and no worktree", async (t) => {
  const repo = project(t, {
    config: { host: "slow", hosts: { slow: { command: `touch "$HOME/planning"; ${HOLD}` } } },
  });
  const { pid, report } = background(t, repo, "plan", "add a limit");
  await until(() => repo.has("../home/planning"));
  process.kill(pid, "SIGINT");
  const { status, error } = await report;
  assert.deepEqual([status, error.code], [130, "INTERRUPTED"]);
  assert.deepEqual([repo.git("branch", "--list", "team/*"), repo.has("../app.team")], ["", false]);
});

test("a Python that cannot make an environment is named, and the task is still claimed", (t) => {
  const repo = started(t, [work("a")], { files: { "pyproject.toml": '[project]\nname = "demo"\n' } });
  repo.write({ "../bin/python3": "#!/bin/sh\necho No module named venv >&2; exit 1\n" });
  assert.match(repo.sh("team claim TASK-a 2>&1"), /no Python environment of its own/, "NO_VIRTUAL_ENV");
  assert.deepEqual(repo.states(), { a: "claimed" });
});

test("a person is not shown a gate while none waits", async (t) => {
  const { refused, shown } = await connect(t, started(t, [work("a")]));
  await refused("NO_GATE_WAITING", "ask", { about: "gate" });
  assert.deepEqual(shown, []);
});

test("a push that another has overtaken is refused by the server", (t) => {
  const repo = started(t, [work("a")]);
  const server = guardedServer(repo);
  const before = repo.git("rev-parse", repo.branch);
  repo.deliver("TASK-a", { "a/file": "1" });
  repo.git("push", "-q", "origin", repo.branch);
  const input = `${before} ${repo.git("rev-parse", `${repo.branch}~`)} refs/heads/${repo.branch}\n`;
  const { status, stderr } = server.exec("team", ["verify", "--pre-receive"], { input });
  assert.deepEqual([status, /RUN_MOVED/.test(stderr)], [1, true], stderr);
});

test("a branch with no history in common, a malformed tree and a missing object are each named", (t) => {
  const repo = started(t, [work("a")]);
  const unrelated = repo.git("commit-tree", "-m", "Alone", "HEAD^{tree}");
  repo.refused("NO_COMMON_HISTORY", "verify", repo.branch, "--base", unrelated);

  const store = (type, input) =>
    repo.exec("git", ["hash-object", "-w", "--literally", "-t", type, "--stdin"], { input }).stdout.trim();
  const entry = Buffer.concat([Buffer.from("100644 twice\0"), Buffer.from(store("blob", "1"), "hex")]);
  const malformed = repo.git("commit-tree", "-m", "Twice", store("tree", Buffer.concat([entry, entry])));
  repo.refused("BAD_OBJECT", "verify", malformed);

  const state = repo.git("rev-parse", `${repo.branch}:.team-orchestrator/runs/${repo.id}/state.json`);
  repo.write({ [`.git/objects/${state.slice(0, 2)}/${state.slice(2)}`]: null });
  assert.match(repo.refused("OBJECT_MISSING", "status", "--run", repo.id).summary, new RegExp(state));
});

test("a run of the first rules refuses a base that has dropped commits, until the old base is merged into it", (t) => {
  const corpus = join(PACKAGE, "test/fixtures/rules-1");
  const { run } = JSON.parse(readFileSync(join(corpus, "index.json"), "utf8")).default.complete;
  const box = sandbox(t);
  box.git("clone", "-q", "--branch", "main", join(corpus, "default.bundle"), "app");
  const repo = box.at("app");
  repo.git("branch", `team/run/${run}`, `origin/team/run/${run}`);
  repo.git("switch", "-qc", "rewritten", repo.git("rev-list", "--max-parents=0", "main"));
  repo.commit({ "other.txt": "1\n" });
  const sync = ["sync", "--run", run, "--base", "rewritten"];
  repo.paste(repo.refused("BASE_REWRITTEN", ...sync));
  assert.equal(repo.team(...sync).merged, true);
});
