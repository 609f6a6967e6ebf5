import assert from "node:assert/strict";
import { test } from "node:test";
import { project, until, work } from "../support/sandbox.js";
import { exec, exits, withHosts } from "./support/hosts.js";
import { failure, hangUp, result, shell, TOKENS, text, write } from "./support/model.js";

const DONE = result({ summary: "Done" });
const never = () => new Promise(() => {});

async function setUp(t, host, tasks = [work("api")], config) {
  const repo = project(t, { config });
  const model = await withHosts(t, repo, [host]);
  repo.start(tasks);
  return { repo, model };
}

for (const host of ["claude", "codex"]) {
  test(`${host}: exit 0 with no result is sent back twice, then pauses, and the work is kept`, async (t) => {
    const { repo, model } = await setUp(t, host);
    model.on("# TASK-api", write("api/a.js", "1\n"), text("All done!"));
    const { question, files } = await exits(repo, 3, "run");
    assert.match(question.text, /ended without a result/);
    assert.deepEqual(files, []);
    assert.equal(model.requests.at(-1).text.match(/Your result was refused/g).length, 2);

    repo.team("resume");
    model.on("# TASK-api, attempt 2", DONE);
    assert.equal((await exits(repo, 0, "run")).files[0].path, "api/a.js");
  });

  test(`${host}: a failing check goes back with its output, at most twice`, async (t) => {
    const { repo, model } = await setUp(t, host, [work("api", { checks: ["echo got $((6*7)); false"] })]);
    const seen = model.on("# TASK-api", DONE, DONE, DONE, DONE);
    assert.match((await exits(repo, 3, "run")).question.text, /got 42/);
    assert.equal(seen.length, 3);
    assert.match(seen[1].text, /got 42/);
    assert.equal(repo.states().api, "claimed");
  });

  test(`${host}: an API error pauses with the host's message`, async (t) => {
    const { repo, model } = await setUp(t, host);
    model.on("# TASK-api", failure(400, "Your credit has run out", { always: true }));
    const { status, stdout, stderr } = await exec(repo, "team", ["run"]);
    assert.equal(status, 3);
    assert.match(stdout, /Your credit has run out\nNext: team resume/);
    assert.doesNotMatch(stderr, /trying again/);
  });

  test(`${host}: a transient error is retried in the same session, as often as the project says`, async (t) => {
    const tasks = [work("api"), work("web", { needs: ["TASK-api"] })];
    const { repo, model } = await setUp(t, host, tasks, { limits: { retries: 1 } });
    const seen = model.on("# TASK-api", write("api/a.js", "marker\n"), failure(503, "Back soon"), DONE);
    model.on("# TASK-web", failure(503, "Still down", { always: true }));
    const { stdout, stderr } = await exec(repo, "team", ["run", "--json"]);
    assert.match(seen[2].text, /marker[\s\S]*An error cut your last turn short/);
    assert.deepEqual(stderr.match(/\S+ #1: trying again in 2 s/g), [
      "TASK-api #1: trying again in 2 s",
      "TASK-web #1: trying again in 2 s",
    ]);
    assert.match(JSON.parse(stdout).question.text, /Still down/);
    assert.equal(repo.states().api, "done");
  });

  test(`${host}: a lost connection counts as transient`, async (t) => {
    const { repo, model } = await setUp(t, host, [work("api")], { limits: { retries: 1 } });
    model.on("# TASK-api", hangUp());
    const { status, stderr } = await exec(repo, "team", ["run"]);
    assert.equal(status, 3);
    assert.match(stderr, /trying again in 2 s/);
  });

  test(`${host}: an agent that is stopped has its work and its tokens counted`, async (t) => {
    const { repo, model } = await setUp(t, host);
    const seen = model.on("# TASK-api", write("api/a.js", "1\n"), never);
    const running = exits(repo, 3, "run");
    await until(() => seen.length === 2);
    repo.team("pause");
    assert.equal((await running).usage.inputTokens, TOKENS.input);
    repo.team("resume");
    model.on("# TASK-api", DONE);
    assert.equal((await exits(repo, 0, "run")).files[0].path, "api/a.js");
  });
}

test("--budget stops an agent in the middle of its task, and a larger one goes on", async (t) => {
  const { repo, model } = await setUp(t, "claude");
  const seen = model.on("# TASK-api", write("api/a.js", "1\n"), ...Array(50).fill(shell("pwd")));
  const { question, usage } = await exits(repo, 3, "run", "--budget", "0.02");
  assert.equal(question.reason, "budget");
  const perReply = usage.costUsd / seen.length;
  assert.ok(usage.costUsd >= 0.02 && usage.costUsd < 0.02 + perReply, `${usage.costUsd}`);

  repo.team("resume");
  const asked = model.requests.length;
  assert.equal((await exits(repo, 3, "run", "--budget", "0.02")).question.reason, "budget");
  assert.equal(model.requests.length, asked);

  repo.team("resume");
  model.clear();
  model.on("# TASK-api", DONE);
  assert.equal((await exits(repo, 0, "run", "--budget", "1")).files[0].path, "api/a.js");
});

test("agents in parallel share one budget, and what one leaves goes to another", async (t) => {
  const tasks = [
    work("a"),
    work("b"),
    work("c"),
    work("end", { write: [], run: "true", needs: ["TASK-a", "TASK-b", "TASK-c"] }),
  ];
  const { repo, model } = await setUp(t, "claude", tasks);
  model.on("# TASK-a", DONE);
  for (const id of ["b", "c"]) model.on(`# TASK-${id}`, ...Array(50).fill(shell("pwd")));
  const { question, usage } = await exits(repo, 3, "run", "--budget", "0.12");
  const perReply = usage.costUsd / (usage.inputTokens / TOKENS.input);
  assert.equal(question.reason, "budget");
  assert.ok(usage.costUsd >= 0.1199 && usage.costUsd <= 0.12 + 3 * perReply, `${usage.costUsd}`);
  assert.equal(repo.states().a, "done");
});

test("Codex reports no cost, which is said, and a budget of tokens stops it", async (t) => {
  const tasks = [work("a"), work("b", { needs: ["TASK-a"] }), work("c", { needs: ["TASK-b"] })];
  const { repo, model } = await setUp(t, "codex", tasks);
  model.on("# TASK-", DONE, DONE, DONE);
  const { question } = await exits(repo, 3, "run", "--token-budget", "2000");
  assert.deepEqual([question.reason, question.text], ["budget", "Agents have used 2200 of 2000 tokens."]);
  repo.team("resume");
  const { status, stderr } = await exec(repo, "team", ["run", "--budget", "1"]);
  assert.equal(status, 0);
  assert.match(stderr, /codex reports no cost/);
});
