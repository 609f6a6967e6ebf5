import assert from "node:assert/strict";
import { test } from "node:test";
import { atGate, gate, project, review, started, work } from "../support/sandbox.js";

const tried = (repo) => repo.at(repo.team("try").worktree);
const atTip = (repo, path) => repo.git("show", `${repo.branch}:${path}`);
const LINES = "1\n2\n3\n4\n5\n6\n7\n";

test("the worktree is ready, follows the run, and runs a command with its own exit code", (t) => {
  const repo = project(t, { config: { worktrees: { setup: "echo made > built.txt" } } });
  repo.start([work("api"), work("web", { needs: ["TASK-api"] })]);
  repo.deliver("TASK-api", { "api/a": "one" });
  assert.equal(repo.sh('cd "$(team try)" && cat api/a built.txt'), "onemade");
  repo.deliver("TASK-web", { "web/a": "two" });
  const ran = repo.exec("team", ["try", "--", "sh", "-c", "cat web/a; exit 7", "--json"]);
  assert.deepEqual([ran.status, ran.stdout], [7, "two"]);
  assert.equal(repo.sh("team try -- 'echo $TEAM_RUN'"), repo.id);
  assert.match(repo.exec("team", ["try", "--", "no-such-program", "x"]).stderr, /CANNOT_TRY/);
  repo.paste(repo.refused("NOTHING_EDITED", "finish"));

  const folder = tried(repo);
  repo.team("land");
  assert.ok(!folder.has("."));
  assert.ok(!repo.has("built.txt"));
});

test("edits lapse what they touch, are reviewed and approved, and are named as the person's", (t) => {
  const repo = started(t, [work("api"), review("check", ["api"]), gate("ship", ["check"])]);
  repo.deliver("TASK-api", { "api/a": "one" });
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  const folder = tried(repo);
  folder.commit({ "NOTES.md": "mine" }, "Add notes");
  assert.deepEqual(folder.team("finish").files, ["NOTES.md"]);
  assert.deepEqual(repo.states(), { "by-hand-1": "done", api: "done", check: "ready", ship: "pending" });
  assert.equal(folder.git("status", "--porcelain"), "");
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  repo.approve("TASK-ship", "--pins", repo.team("diff", "TASK-ship").pins);

  folder.write({ "api/a": "two" });
  assert.equal(repo.team("finish", "--summary", "Say two").state, "active");
  repo.refused("RUN_UNFINISHED", "land");
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  repo.approve("TASK-ship");
  assert.deepEqual(repo.team("diff", "TASK-by-hand-2").files, ["api/a"]);
  folder.team("land", "--squash");
  assert.deepEqual([repo.read("api/a"), repo.read("NOTES.md")], ["two", "mine"]);
  for (const [path, summary] of [
    ["NOTES.md", "Add notes"],
    ["api/a", "Say two"],
  ]) {
    const { written, reviews, approvals } = repo.team("why", path);
    assert.deepEqual([written.summary, written.role], [summary, undefined]);
    assert.match(written.by, /Test User/);
    assert.deepEqual([reviews.at(-1).task, approvals.at(-1).task], ["TASK-check", "TASK-ship"]);
  }
  repo.team("verify");
});

test("rework does not throw a person's edit away", (t) => {
  const tasks = [work("api"), work("web", { needs: ["TASK-api"] }), gate("ship", ["web"], { reworkTo: "TASK-api" })];
  const repo = started(t, tasks);
  repo.deliver("TASK-api", { "api/a": "one" });
  repo.deliver("TASK-web", { "web/a": "one", "web/b": "one" });
  tried(repo).write({ "api/a": "mine", "web/a": "mine" }).team("finish");
  const { pins } = repo.team("diff", "TASK-ship");
  const rejection = ["reject", "TASK-ship", "--quote", "Again", "--ref", "test", "--pins", pins];
  repo.refused("BAD_TARGET", ...rejection, "--to", "TASK-by-hand-1");
  assert.equal(repo.team(...rejection).question.reason, "contested");
  repo.team("resume");
  const again = repo.claim("TASK-api");
  assert.deepEqual([again.read("api/a"), again.read("web/a"), again.has("web/b")], ["mine", "mine", false]);
  assert.match(again.at("/").read(again.claim.sheet), /Keep those edits.*\n+- `api\/a`/);
});

test("edits are merged with what the run has done since, and a conflict becomes a task", (t) => {
  const repo = started(t, [work("api"), work("web", { write: ["api/**"], needs: ["TASK-api"] })]);
  repo.deliver("TASK-api", { "api/a": LINES, "api/b": "one\n" });
  const folder = tried(repo).write({ "api/a": LINES.replace("1", "mine"), "api/b": "mine\n" });
  repo.deliver("TASK-web", { "api/a": LINES.replace("7", "theirs"), "api/b": "theirs\n" });
  const { behind, edits } = repo.team("try");
  assert.deepEqual([behind, edits, folder.read("api/b")], [true, ["api/a", "api/b"], "mine\n"]);
  assert.deepEqual(folder.team("finish").conflicts, ["api/b"]);
  assert.match(atTip(repo, "api/a"), /^mine\n.*theirs$/s);
  assert.match(atTip(repo, "api/b"), /theirs\n=======\nmine/);
  assert.match(repo.team("next").tasks[0].id, /^TASK-sync-/);
  repo.team("verify");
});

test("edits that are not handed in survive landing and cleaning", (t) => {
  const repo = atGate(t);
  const folder = tried(repo).write({ "api/a.js": "mine\n" });
  folder.git("init", "-q", "nested");
  repo.refused("EDITS_UNREADABLE", "finish");
  folder.write({ nested: null });
  repo.approve("TASK-ship");
  assert.deepEqual(
    repo.team("land").kept.map(({ why, worktree }) => [why, worktree]),
    [["undelivered", folder.root]],
  );
  repo.team("clean");
  assert.equal(folder.read("api/a.js"), "mine\n");
});

test("an agent can neither try a run nor hand in edits as the person", (t) => {
  const repo = started(t, [work("api")]);
  const api = repo.claim("TASK-api");
  api.refused("PERSON_ONLY", "try");
  const folder = tried(repo).write({ "outside.js": "1" });
  folder.at(".", { TEAM_TASK: "TASK-api" }).refused("PERSON_ONLY", "finish");
  folder.write({ ".team-orchestrator/project.json": `${folder.read(".team-orchestrator/project.json")}\n` });
  assert.deepEqual(folder.refused("CHANGE_REFUSED", "finish").codes, ["PROTOCOL_PATH"]);
  assert.deepEqual(repo.events(), ["start", "claim TASK-api"]);
});

test("the report lists a person's edits as theirs, and doctor knows their worktree", (t) => {
  const repo = started(t, [work("api")]);
  repo.deliver("TASK-api", { "api/a": "one", "api/b": "one" });
  tried(repo).write({ "api/a": "two", "NOTES.md": "mine" }).team("finish");
  assert.deepEqual(
    repo.team("run").files.map(({ path, task }) => [path, task]),
    [
      ["NOTES.md", "TASK-by-hand-1"],
      ["api/a", "TASK-by-hand-1"],
      ["api/b", "TASK-api"],
    ],
  );
  const { findings } = JSON.parse(repo.exec("team", ["doctor", "--json"]).stdout);
  assert.ok(!findings.some(({ code }) => code === "UNKNOWN_WORKTREE"));
});

test("an edit that breaks the run's checks does not land", (t) => {
  const repo = started(t, [work("api", { checks: ["grep -q one api/a"] })]);
  repo.deliver("TASK-api", { "api/a": "one" });
  tried(repo).write({ "api/a": "two" }).exec("team", ["finish"]);
  assert.equal(repo.team("status").state, "paused");
  assert.notEqual(repo.exec("team", ["land"]).status, 0);
  assert.ok(!repo.has("api/a"));
});

test("a file that the person wrote and git ignores outlives the worktree, and the set-up's does not", (t) => {
  const config = { worktrees: { setup: "echo made > setup.local" } };
  const repo = started(t, [work("api")], { config, files: { ".gitignore": "*.local\n" } });
  repo.deliver("TASK-api", { "api/a": "one" });
  const folder = tried(repo).write({ "notes.local": "mine" });
  repo.team("land");
  repo.team("clean");
  assert.ok(!folder.has("."));
  assert.equal(repo.sh(`cd .git/team/ignored/${repo.id}/try.1 && ls && cat *`), "notes.local\nmine");
});
