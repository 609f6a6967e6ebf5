import assert from "node:assert/strict";
import { test } from "node:test";
import { project, until, work } from "../support/sandbox.js";
import { exec, exits, withHosts } from "./support/hosts.js";
import { result, shell, usageLimit, write } from "./support/model.js";

const DONE = result({ summary: "Done" });

for (const host of ["claude", "codex"]) {
  test(`${host}: a usage limit is waited out in the same session, and the wait uses no retry and no time`, async (t) => {
    const repo = project(t, { config: { limits: { retries: 0 } } });
    const model = await withHosts(t, repo, [host]);
    repo.start([work("api")]);
    const times = [];
    const timed = (step) => () => times.push(Date.now()) && step;
    const seen = model.on("# TASK-api", write("api/a.js", "marker\n"), timed(usageLimit(4)), timed(DONE));
    const startedAt = Date.now();
    const { status, stdout, stderr } = await exec(repo, "team", ["run", "--json"]);
    assert.equal(status, 0, stdout + stderr);
    assert.match(stderr, /usage limit; waiting until \d{4}-\d\d-\d\d \d\d:\d\d\n/);
    assert.ok(times[1] - times[0] >= 4000);
    assert.match(seen[2].text, /marker/);
    assert.ok(JSON.parse(stdout).usage.ms <= Date.now() - startedAt - 2000);
  });

  test(`${host}: a wait of days says until when, and a pause ends it with the work kept`, async (t) => {
    const repo = project(t);
    const model = await withHosts(t, repo, [host]);
    repo.env.TZ = "Asia/Shanghai";
    repo.start([work("api")]);
    const seconds = (Date.parse("2040-03-02T05:30:20Z") - Date.now()) / 1000;
    model.on("# TASK-api", write("api/a.js", "1\n"), usageLimit(seconds));
    const running = repo.spawn("run");
    await until(() => /waiting until|trying again|failed/.test(running.output.stderr));
    repo.team("pause");
    assert.match((await running.ended).stderr, /waiting until 2040-03-02 13:30/);
    repo.team("resume");
    model.on("# TASK-api", DONE);
    assert.equal((await exits(repo, 0, "run")).files[0].path, "api/a.js");
  });
}

test("what Codex refuses is reported", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["codex"]);
  repo.start([work("api")]);
  model.on("# TASK-api", shell("rm -rf api"), write(repo.path("stray.js"), "1\n"), write("api/a.js", "1\n"), DONE);
  const { denied } = await exits(repo, 0, "run");
  assert.match(denied.map(({ call }) => call).join("\n"), /^.*rm -rf api.*\npatch rejected.*$/);
});

test("an agent that is stopped inside Claude Code's sandbox leaves only its own files", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"]);
  repo.start([work("api")]);
  model.on("# TASK-api", shell("mkdir api; echo 1 > api/a.js; sleep 100"));
  const running = exits(repo, 3, "run");
  await until(() => repo.has(`../app.team/${repo.id}/TASK-api.1/api/a.js`));
  repo.team("pause");
  await running;
  assert.deepEqual(
    repo.git("show", "--format=", "--name-only", repo.git("branch", "--list", "--format=%(refname)", "*TASK-api*")),
    "api/a.js",
  );
});

test("a command that the user's settings take out of the sandbox is not allowed wholesale", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"]);
  repo.at(repo.env.HOME).write({ ".claude/settings.json": '{ "sandbox": { "excludedCommands": ["touch *"] } }' });
  repo.start([work("api")]);
  const outside = `touch ${repo.path("stray.js")}`;
  model.on("# TASK-api", shell(outside), shell("mkdir api && echo 1 > api/a.js"), DONE);
  const { denied, files } = await exits(repo, 0, "run");
  assert.deepEqual([denied.length, files.length, repo.has("stray.js")], [1, 1, false]);
});

test("where bubblewrap is there but cannot start, agents get the list, and the person is told once", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"], { sandboxed: false });
  const broken = "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n";
  repo.at(repo.env.PATH).write({ bwrap: broken, socat: broken });
  repo.start([work("a"), work("b", { needs: ["TASK-a"] })]);
  const seen = model.on("# TASK-a", shell("node -p 6*7"), write("a/a.js", "1\n"), DONE);
  model.on("# TASK-b", write("b/b.js", "1\n"), DONE);
  const { status, stderr } = await exec(repo, "team", ["run"]);
  assert.equal(status, 0);
  assert.equal(stderr.match(/SANDBOX_FAILED.*\n.*No permissions/g).length, 1);
  assert.match(seen[0].text, /cargo build/);
  assert.equal(seen[1].toolOutput, "42");
});

test("Codex takes a key from the environment, as on a build server, and does not store it", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["codex"]);
  const home = repo.at(repo.env.HOME);
  home.write({
    ".codex/config.toml": home.read(".codex/config.toml").replace(/env_key.*/, "requires_openai_auth = true"),
  });
  repo.env.CODEX_API_KEY = "dummy-of-the-server";
  repo.start([work("api")]);
  const seen = model.on("# TASK-api", DONE);
  await exits(repo, 0, "run");
  assert.equal(seen[0].headers.authorization, "Bearer dummy-of-the-server");
  assert.ok(!home.has(".codex/auth.json"));
});
