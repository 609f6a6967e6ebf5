// The ACP adapter with an agent that a project names itself. The real agents are in test/hosts/.
import assert from "node:assert/strict";
import { exec } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { continueRun, openTeam } from "team-orchestrator";
import { PACKAGE, project, started, until, work } from "../support/sandbox.js";

const AGENT = join(PACKAGE, "test/support/acp-agent.js");

function withAgent(t, manner, task) {
  const hosts = { mine: { type: "acp", command: "node", args: [AGENT, manner] } };
  return started(t, [work("api", task)], { config: { host: "mine", hosts } });
}
const heard = (repo) => repo.at(repo.env.HOME).read("heard").split("\n=====\n");

test("only what the role allows is granted, never for always, and an agent that then gives up is told why", (t) => {
  const repo = withAgent(t, "asks", { model: "large" });
  const { state, denied } = repo.team("run");
  const [model, , ...rest] = heard(repo);
  assert.deepEqual([state, model, denied.length], ["complete", "which=large", 5]);
  assert.deepEqual(rest.slice(0, 6), ["allow_once", ...Array(5).fill("reject_once")]);
  assert.match(rest[6], /other.js is outside the scope/);
});

test("an agent that has lost its session is told everything again", (t) => {
  const repo = withAgent(t, "forgets", { checks: ["test -f api/a.js"] });
  assert.equal(repo.team("run").state, "complete");
  assert.match(heard(repo)[1], /# TASK-api[\s\S]*was refused/);
});

test("status shows the question that an agent waits on, and its next command answers it", async (t) => {
  const repo = withAgent(t, "is-unsure");
  const running = continueRun(await openTeam({ cwd: repo.root, env: repo.env }), { attended: true, patience: 60 });
  await until(() => repo.team("status").asking.length > 0);
  const { state, asking, next } = repo.team("status");
  const shown = repo.sh("team status");
  // The dispatcher is in this process, and must be free to let go of the run's lock.
  await promisify(exec)(next, { cwd: repo.root, env: repo.env });
  assert.deepEqual([state, asking[0].task, asking[0].text], ["active", "TASK-api", "Per user?"]);
  assert.match(shown, /^TASK-api asks: Per user\?\nNext: team tell .* --task TASK-api$/m);
  const ended = await running;
  assert.deepEqual([ended.state, ended.asking, ended.tasks[0].attempt], ["complete", [], 1]);
});

for (const [manner, message, task] of [
  ["crashes", /exited with 7/],
  ["refuses", /stopped early: refusal/],
  ["is-logged-out", /not logged in/],
  ["has-one-model", /no choice of model, so large/, { model: "large" }],
]) {
  test(`an agent that ${manner.replaceAll("-", " ")} pauses the run, which says so`, (t) => {
    assert.match(withAgent(t, manner, task).exits(3, "run").question.text, message);
  });
}

test("an agent of the table is found on PATH, and started as its row says", (t) => {
  const repo = started(t, [work("api")]);
  repo.at(repo.env.PATH).write({ "cursor-agent": `#!/bin/sh\ntest "$*" = acp && exec node "${AGENT}"\n` });
  assert.equal(repo.team("run").files[0].path, "api/a.js");
});

test("a program that only has an agent's name fails at once", (t) => {
  const repo = started(t, [work("api")]);
  repo.at(repo.env.PATH).write({ goose: "#!/bin/sh\necho 'Usage: goose DRIVER DBSTRING'\n" });
  assert.match(repo.exits(3, "run").question.text, /goose exited before/);
});

test("Gemini CLI is not started in a checkout that its user has not trusted", (t) => {
  const repo = project(t, { config: { host: "gemini" } });
  const home = repo.at(repo.env.HOME);
  repo.at(repo.env.PATH).write({ gemini: `#!/bin/sh\ntest "$GEMINI_CLI_TRUST_WORKSPACE" && exec node "${AGENT}"\n` });
  const trust = (levels) => home.write({ ".gemini/trustedFolders.json": JSON.stringify(levels) });
  trust({ [repo.path("..")]: "TRUST_FOLDER", [repo.root]: "DO_NOT_TRUST" });
  assert.match(repo.exec("team", ["doctor", "--json"]).stdout, /HOST_UNTRUSTED/);
  repo.start([work("api")]);
  assert.match(repo.exits(3, "run").question.text, /does not trust.*Start it once/);
  trust({ [repo.path("../sibling")]: "TRUST_PARENT" });
  repo.team("resume");
  assert.equal(repo.team("run").state, "complete");
});
