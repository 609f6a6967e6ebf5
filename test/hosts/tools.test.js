// The tools that team serves to its agents, and scopes that grow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project, review, work } from "../support/sandbox.js";
import { exec, exits, withHosts } from "./support/hosts.js";
import { result, shell, teamTool, write } from "./support/model.js";

const DONE = result({ summary: "Done" });
const BLOCKED = result({ summary: "Stuck", verdict: "blocked" });
const LISTEN = `node -e "const s = require('net').createServer().listen(0, '127.0.0.1', () => s.close())"`;

/** Nobody is there, so a question becomes a pause at once. */
const UNATTENDED = { config: { limits: { patience: 0 } } };

const paths = ({ files }) => files.map(({ path }) => path);
const request = (...wanted) => teamTool("request_paths", { paths: wanted, reason: "The route is registered there" });
const allowCommandIn = (text) => /team allow .*/.exec(text)[0];

for (const host of ["claude", "codex"]) {
  test(`${host}: checks and the install run outside the sandbox, and take no command`, async (t) => {
    const install = 'echo installed >> "$HOME/installs"';
    const repo = project(t, { config: { worktrees: { install } } });
    const model = await withHosts(t, repo, [host]);
    repo.start([work("api", { checks: [LISTEN, "cat api/a.js"] })]);
    const home = repo.at(repo.env.HOME);
    const installs = [];
    const counted = (step) => () => installs.push(home.read("installs").split("\n").length) && step;
    const seen = model.on(
      "TASK-api",
      teamTool("run_checks"),
      write("api/a.js", "1\n"),
      teamTool("run_checks"),
      counted(teamTool("install_dependencies")),
      counted(teamTool("run_checks", { command: `touch ${home.path("mine")}` })),
      teamTool("install_dependencies", { command: `touch ${home.path("mine")}` }),
      DONE,
    );

    assert.deepEqual(paths(await exits(repo, 0, "run")), ["api/a.js"]);
    assert.match(seen[1].toolOutput, /Passed: node -e.*\nFailed: cat api\/a.js\n[\s\S]*No such file/);
    assert.match(seen[3].toolOutput, /Passed: cat api\/a.js/);
    assert.match(seen[4].toolOutput, /dependencies are installed/);
    assert.equal(installs[1], installs[0] + 1);
    for (const { toolOutput } of seen.slice(5)) assert.match(toolOutput, /command/);
    assert.ok(!home.has("mine"));
  });

  test(`${host}: a drafted scope grows in the session and at the handoff, but not into another task's`, async (t) => {
    const repo = project(t, UNATTENDED);
    const model = await withHosts(t, repo, [host]);
    const later = work("web", { needs: ["TASK-api"], run: "mkdir web; echo 1 > web/a.js" });
    repo.start([work("api"), later, review("check", ["api", "web"])], { drafted: true });
    const seen = model.on(
      "# TASK-api",
      request("routes.js", "web/a.js", "AGENTS.md", "../outside.js"),
      write("routes.js", "1\n"),
      write("unasked.js", "1\n"),
      DONE,
    );
    const judge = model.on("# TASK-check", result({ summary: "Sound", verdict: "pass" }));

    assert.deepEqual(paths(await exits(repo, 0, "run")), ["routes.js", "unasked.js", "web/a.js"]);
    assert.match(seen[1].toolOutput, /You may now change: routes.js\n.*outside the project/);
    assert.match(seen[1].toolOutput, /The person has been asked about web\/a.js, AGENTS.md/);
    assert.equal(repo.events("--event", "allow").length, 2);
    assert.match(judge[0].text, /The route is registered there/);
    repo.team("verify");
  });

  test(`${host}: in a person's plan the person is asked, and the printed commands lead on`, async (t) => {
    const repo = project(t, UNATTENDED);
    const model = await withHosts(t, repo, [host]);
    repo.start([work("api")]);
    model.on("# TASK-api, attempt 1", write("api/a.js", "1\n"), request("my routes.js"), BLOCKED);
    const { question } = await exits(repo, 3, "run");
    assert.match(question.text, /The route is registered there/);
    repo.sh(allowCommandIn(question.text));
    repo.team("resume");

    const ask = teamTool("ask_person", { question: "Which port?" });
    model.on("# TASK-api, attempt 2", write("my routes.js", "1\n"), ask, DONE);
    assert.equal((await exits(repo, 3, "run")).question.text, "Which port?");
    repo.team("resume", "--answer", "Port 8123");

    const seen = model.on("# TASK-api, attempt 3", DONE);
    assert.deepEqual(paths(await exits(repo, 0, "run")), ["api/a.js", "my routes.js"]);
    assert.match(seen[0].text, /Port 8123/);
  });

  test(`${host}: a reviewer tries something out, and none of it is delivered or checked`, async (t) => {
    const repo = project(t);
    const model = await withHosts(t, repo, [host]);
    const checks = ["grep -x 1 api/a.js"];
    repo.start([work("api", { run: "mkdir api; echo 1 > api/a.js", checks }), review("check", ["api"], { checks })]);
    const seen = model.on(
      "# TASK-check",
      shell("echo 2 > api/a.js && echo 'console.log(6 * 7)' > try.js && node try.js"),
      teamTool("run_checks"),
      result({ summary: "Sound", verdict: "pass" }),
    );
    assert.deepEqual(paths(await exits(repo, 0, "run")), ["api/a.js"]);
    assert.match(seen[1].toolOutput, /42/);
    assert.match(seen[2].toolOutput, /Failed: grep/);
    assert.doesNotMatch(seen[2].toolOutput, /scope/);
    assert.equal(repo.git("show", `${repo.branch}:api/a.js`), "1");
  });
}

test("what a person allows holds at once in Claude Code's session, and its denials are reported", async (t) => {
  const repo = project(t, { files: { "routes.js": "old\n", "secret.txt": "1\n" } });
  const model = await withHosts(t, repo, ["claude"]);
  repo.start([work("api", { isolate: true, write: ["api", ".vscode/tasks.json"] })]);
  const allow = () => repo.team("allow", "TASK-api", "routes.js", "new.js") && request("routes.js");
  const seen = model.on(
    "# TASK-api",
    write("new.js", "1\n"),
    allow,
    shell("cat routes.js; ls"),
    write("new.js", "1\n"),
    write(".vscode/tasks.json", "{}\n"),
    DONE,
  );
  const { status, stdout } = await exec(repo, "team", ["run"]);
  assert.equal(status, 0, stdout);
  assert.match(seen[1].toolOutput, /new.js is outside the scope[\s\S]*request_paths/);
  assert.match(seen[3].toolOutput, /^old\n/);
  assert.doesNotMatch(seen[3].toolOutput, /secret/);
  assert.match(stdout, /\.vscode\/tasks.json +TASK-api\n +new.js +TASK-api/);
  assert.match(stdout, /were denied:\n +TASK-api #1 +Write new.js\n/);
});

test("work that only waits for paths that were asked for is not sent back", async (t) => {
  const repo = project(t, UNATTENDED);
  const model = await withHosts(t, repo, ["codex"]);
  repo.start([work("api")]);
  model.on("# TASK-api", request("routes.js"), write("routes.js", "1\n"), DONE);
  const { stdout, stderr } = await exec(repo, "team", ["run"]);
  assert.equal(model.requests.length, 3);
  assert.equal(allowCommandIn(stderr), `${allowCommandIn(stdout)} --run ${repo.id}`);
  repo.sh(`${allowCommandIn(stdout)} && team resume`);
  assert.deepEqual(paths(await exits(repo, 0, "run")), ["routes.js"]);
});
