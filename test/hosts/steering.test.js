// A person steers agents that run on the real hosts: with words, answers and pauses.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../support/mcp.js";
import { onPath, project, until, work } from "../support/sandbox.js";
import { exits, withHosts } from "./support/hosts.js";
import { failure, result, shell, TOKENS, teamTool, write } from "./support/model.js";

const DONE = result({ summary: "Done" });
const PASS = result({ summary: "Sound", verdict: "pass" });
const paths = ({ files }) => files.map(({ path }) => path);
const ask = (question) => teamTool("ask_person", { question });
const count = (events, event) => events.filter((each) => each === event).length;
/** A reply that the model never finishes. */
const never = () => new Promise(() => {});

/** Waits without blocking the model, which lives in this process. */
async function statusWhen(repo, holds) {
  let status;
  await until(async () => {
    await sleep(200);
    status = await exits(repo, 0, "status");
    return holds(status);
  });
  return status;
}

const stateOf = ({ tasks }, id) => tasks.find((task) => task.id === id).state;

/** `team run` on a terminal. */
function onTerminal(t, repo) {
  const child = spawn(onPath("socat"), ["-", "EXEC:team run,pty,stderr,setsid,ctty"], {
    cwd: repo.root,
    env: repo.env,
  });
  t.after(() => child.kill());
  const terminal = { shown: "", ended: once(child, "close") };
  child.stdout.on("data", (chunk) => (terminal.shown += chunk));
  terminal.answer = async (prompt, words) => {
    await until(() => terminal.shown.includes(prompt), `${prompt} in ${terminal.shown}`);
    terminal.shown = "";
    child.stdin.write(`${words}\r`);
  };
  return terminal;
}

for (const host of ["claude", "codex"]) {
  test(`${host}: words told in mid-turn are in the model's next request`, async (t) => {
    const repo = project(t);
    const model = await withHosts(t, repo, [host]);
    repo.start([work("api")]);
    const tellMeanwhile = async () => {
      await exits(repo, 0, "tell", "Count per user");
      // The dispatcher hears of it through the run's branch, while this tool runs.
      return shell("sleep 5");
    };
    const seen = model.on("# TASK-api", write("api/a.js", "1\n"), tellMeanwhile, write("api/b.js", "1\n"), DONE);
    assert.deepEqual(paths(await exits(repo, 0, "run")), ["api/a.js", "api/b.js"]);
    assert.doesNotMatch(seen[1].text, /Count per user/);
    assert.match(seen[2].text, /> Count per user/);
    assert.equal(count(repo.events(), "claim TASK-api"), 1);
  });

  test(`${host}: words told during the last reply get a turn of their own`, async (t) => {
    const repo = project(t);
    const model = await withHosts(t, repo, [host]);
    repo.start([work("api")]);
    const feed = `.git/team/runs/${repo.id}/logs/TASK-api.1.log.activity/0.jsonl`;
    const tellMeanwhile = async () => {
      await exits(repo, 0, "tell", 'Add "b" too, for $(id) and \\n');
      await until(() => repo.read(feed).includes('"told"'));
      return DONE;
    };
    const seen = model.on("# TASK-api", write("api/a.js", "1\n"), tellMeanwhile, write("api/b.js", "1\n"), DONE);
    assert.deepEqual(paths(await exits(repo, 0, "run")), ["api/a.js", "api/b.js"]);
    assert.ok(seen[2].text.includes('Add "b" too, for $(id) and \\n'));
  });

  test(`${host}: words told while the checks run are heard before the handoff`, async (t) => {
    const repo = project(t);
    const model = await withHosts(t, repo, [host]);
    const [checking, go] = [repo.path("../checking"), repo.path("../go")];
    repo.start([work("api", { checks: [`touch ${checking}; until test -e ${go}; do sleep 0.1; done`] })]);
    const seen = model.on("# TASK-api", write("api/a.js", "1\n"), DONE, write("api/b.js", "1\n"), DONE);
    const running = exits(repo, 0, "run");
    await until(() => repo.has("../checking"));
    await exits(repo, 0, "tell", "Add b too", "--task", "TASK-api");
    repo.write({ "../go": "" });
    assert.deepEqual(paths(await running), ["api/a.js", "api/b.js"]);
    assert.match(seen[2].text, /> Add b too/);
  });

  test(`${host}: a question is answered in its session, while a sibling finishes`, async (t) => {
    const repo = project(t);
    const model = await withHosts(t, repo, [host]);
    repo.start([work("api"), work("web"), work("end", { needs: ["TASK-api", "TASK-web"], write: [], run: "true" })]);
    const wanted = (path) => teamTool("request_paths", { paths: [path], reason: "It is registered there" });
    const seen = model.on(
      "# TASK-api",
      ...[ask("Which port?"), wanted("routes.js"), wanted("secret.js"), write("routes.js", "1\n"), DONE],
    );
    model.on("# TASK-web", write("web/a.js", "1\n"), DONE);
    // With one place, the sibling can only run because an agent that waits takes none.
    const running = exits(repo, 0, "run", "--jobs", "1");

    const { state, asking } = await statusWhen(repo, (status) => stateOf(status, "TASK-web") === "done");
    assert.deepEqual([state, asking.map(({ task, text }) => [task, text])], ["active", [["TASK-api", "Which port?"]]]);
    assert.equal((await exits(repo, 0, "tell", "Port 8123", "--task", "TASK-api")).told.answered, "TASK-api");
    await statusWhen(repo, (status) => status.asking?.[0]?.paths?.[0] === "routes.js");
    await exits(repo, 0, "allow", "TASK-api");
    await statusWhen(repo, (status) => status.asking?.[0]?.paths?.[0] === "secret.js");
    await exits(repo, 0, "resume", "--answer", "Leave that alone");

    assert.deepEqual(paths(await running).sort(), ["routes.js", "web/a.js"]);
    assert.match(seen[1].toolOutput, /The person answers:\nPort 8123/);
    assert.match(seen[2].toolOutput, /You may now change: routes.js/);
    assert.match(seen[3].toolOutput, /does not allow it.*\nLeave that alone/);
    const events = repo.events();
    assert.deepEqual([count(events, "claim TASK-api"), events.some((each) => each.startsWith("pause"))], [1, false]);
    repo.team("verify");
  });

  test(`${host}: a question that nobody answers becomes a pause, after which both go on in their sessions`, async (t) => {
    const repo = project(t, { config: { limits: { patience: 1 } } });
    const model = await withHosts(t, repo, [host]);
    repo.start([work("api"), work("web"), work("end", { needs: ["TASK-api", "TASK-web"], write: [], run: "true" })]);
    const web = model.on("# TASK-web", write("web/a.js", "what web wrote first\n"), never);
    const onceWebWaits = () => until(() => web.length === 2).then(() => ask("Which port?"));
    model.on("# TASK-api", write("api/a.js", "what api wrote first\n"), onceWebWaits, DONE);
    const { question } = await exits(repo, 3, "run");
    assert.deepEqual([question.reason, question.text], ["blocked", "Which port?"]);

    repo.team("resume", "--answer", "Port 8123");
    const later = ["api", "web"].map((name) => model.on(`# TASK-${name}, attempt 2`, shell(`cat ${name}/a.js`), DONE));
    assert.deepEqual(paths(await exits(repo, 0, "run")), ["api/a.js", "web/a.js"]);
    for (const [index, name] of ["api", "web"].entries()) {
      const [first, second] = later[index];
      assert.match(first.text, new RegExp(`# TASK-${name}, attempt 1[\\s\\S]*what ${name} wrote first`));
      assert.match(second.toolOutput, new RegExp(`what ${name} wrote first`));
    }
    assert.match(later[0][0].text, /Port 8123/);
  });
}

test("on a terminal, team run asks a live question and that of a pause, and goes on by itself", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"]);
  repo.start([work("api")]);
  const blocked = result({ summary: "Stuck", verdict: "blocked", questions: ["Which name?"] });
  const steps = [ask("Which port?"), blocked, write("api/a.js", "1\n"), failure(400, "Out of order")];
  const first = model.on("# TASK-api, attempt 1", ...steps);
  const second = model.on("# TASK-api, attempt 2", DONE);
  const terminal = onTerminal(t, repo);
  await terminal.answer("Your answer:", "Port 8123");
  await terminal.answer("Your answer:", "Call it gate");
  await terminal.answer("stay paused:", "It is mended");
  await terminal.ended;
  assert.equal(repo.team("status").state, "complete", terminal.shown);
  assert.match(first[1].toolOutput, /Port 8123/);
  assert.match(first[2].text, /Call it gate/);
  assert.match(second[0].text, /It is mended/);
});

test("on a terminal, a call that no rule allows is put to the person", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"], { sandboxed: false });
  repo.start([work("api")]);
  const steps = [shell("ssh-keygen -q -N '' -f api/one"), shell("ssh-keygen -q -N '' -f api/two")];
  const seen = model.on("# TASK-api", write("api/a.js", "1\n"), ...steps, shell("ls api"), DONE);
  const terminal = onTerminal(t, repo);
  await terminal.answer("y to allow it", "y");
  await terminal.answer("y to allow it", "One key is enough");
  await until(() => seen.length === 5);
  assert.match(seen[3].toolOutput, /One key is enough/);
  assert.match(seen[4].toolOutput, /one\.pub/);
  assert.doesNotMatch(seen[4].toolOutput, /two/);
  await exits(repo, 0, "cancel");
  await terminal.ended;
});

test("a Manager hears of a live question at once, and the first answer counts", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"]);
  repo.start([work("api")]);
  const seen = model.on("# TASK-api", ask("Which port?"), ask("Which name?"), write("api/a.js", "1\n"), DONE);
  const { call, refused, answers, shown } = await connect(t, repo);
  assert.equal((await call("run", { wait: 50 })).asking[0].text, "Which port?");
  answers(() => repo.team("tell", "Port 8123") && { decision: "answer", answer: "Port 1" });
  // By now there is either no question, or the next one.
  await assert.rejects(call("ask", { about: "question" }), /NOT_PAUSED|ANSWER_OUTDATED/);
  await statusWhen(repo, ({ asking }) => asking[0]?.text === "Which name?");
  answers({ decision: "answer" });
  await refused("NOTHING_TO_TELL", "ask", { about: "question" });
  answers({ decision: "answer", answer: "Call it gate" });
  await call("ask", { about: "question" });
  assert.equal((await call("run", { wait: 50 })).state, "complete");
  assert.match(shown[0].message, /TASK-api asks: Which port/);
  assert.match(seen[1].toolOutput, /Port 8123/);
  assert.match(seen[2].toolOutput, /Call it gate/);
});

test("a session that fails twice in a row is given up, and its files are kept", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["codex"]);
  repo.start([work("api")]);
  model.on("# TASK-api", write("api/a.js", "1\n"), failure(400, "Out of order", { always: true }));
  for (const _time of [1, 2]) {
    await exits(repo, 3, "run");
    repo.team("resume");
  }
  assert.match(model.requests.at(-1).text, /attempt 1[\s\S]*attempt 2/);
  model.clear();
  const seen = model.on("# TASK-api", DONE);
  assert.deepEqual(paths(await exits(repo, 0, "run")), ["api/a.js"]);
  assert.doesNotMatch(seen[0].text, /# TASK-api, attempt 1/);
});

test("what a cancelled attempt has cost is counted", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"]);
  repo.start([work("api")]);
  // The first result is refused, so one turn has ended when the run is cancelled.
  const cancel = () => exits(repo, 0, "cancel").then(never);
  model.on("# TASK-api", shell("echo 1 > outside.js"), DONE, cancel);
  await exits(repo, 1, "run");
  assert.ok(repo.team("status").usage.inputTokens >= 2 * TOKENS.input);
});

test("from a complete quick run, a follow-up and a fix by hand reach main, with their authors and reviewer", async (t) => {
  const repo = project(t);
  const model = await withHosts(t, repo, ["claude"]);
  const quickRun = async (path) => {
    model.on("# TASK-build", write(path, "1\n"), DONE);
    model.on("# TASK-review", PASS);
    assert.equal((await exits(repo, 0, "run", `Write the file ${path}`, "--quick")).state, "complete");
  };
  const story = (path) => {
    const { written, reviews } = repo.team("why", path);
    return [written.task, written.role ?? written.by, reviews.map(({ task, outcome }) => `${task} ${outcome}`)];
  };

  await quickRun("a.js");
  model.on("# TASK-follow-up-1", write("a.test.js", "1\n"), DONE);
  const second = model.on("# TASK-review", PASS);
  await exits(repo, 0, "tell", "Add a test");
  await exits(repo, 0, "run");
  await exits(repo, 0, "land");
  assert.match(second[0].text, /> Add a test/);
  assert.deepEqual(story("a.test.js"), ["TASK-follow-up-1", "implementer", ["TASK-review pass"]]);

  await quickRun("b.js");
  const third = model.on("# TASK-review", PASS);
  repo.sh("team try -- 'echo by hand > b.js' && team finish");
  await exits(repo, 0, "run", "--land");
  assert.match(third[0].text, /\+by hand/);
  assert.equal(repo.git("show", "main:b.js"), "by hand");
  assert.deepEqual(story("b.js"), ["TASK-by-hand-1", "Test User <user@example.com>", ["TASK-review pass"]]);
  repo.team("verify");
});
