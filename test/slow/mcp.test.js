import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../support/mcp.js";
import { atGate, gate, project, repository, review, sandbox, started, until, work } from "../support/sandbox.js";

const planOf = (tasks, more) => ({ goal: "Add a limiter", instruction: "please add a limiter", tasks, ...more });

for (const mode of ["legacy", { pin: "2026-07-28" }]) {
  test(`the official client takes a run from plan to landing (${mode.pin ?? mode})`, async (t) => {
    const repo = project(t);
    const { call, answers, shown } = await connect(t, repo, { mode });
    const deliver = async (task, files, result) => {
      const { worktree, token } = await call("claim", { task });
      repo.at(worktree).write(files);
      return call("finish", { task, token, result });
    };
    assert.ok((await call("roles")).roles.some(({ name }) => name === "implementer"));
    const tasks = [work("api", { checks: ["test -s api/a.js"] }), review("check", ["api"]), gate("ship", ["check"])];
    const { run } = await call("start", { plan: planOf(tasks) });

    await deliver("TASK-api", { "api/a.js": "first\n" }, { summary: "Add it" });
    const rework = { summary: "Not yet", verdict: "rework", issues: [{ message: "No reset" }] };
    assert.deepEqual((await deliver("TASK-check", {}, rework)).reworked, ["TASK-api"]);
    await deliver("TASK-api", { "api/a.js": "second\n" }, { summary: "Reset it" });
    await deliver("TASK-check", {}, { summary: "Sound now", verdict: "pass" });
    const waiting = await call("status");
    assert.equal(waiting.state, "waiting");

    answers({ decision: "approve", words: "Ship it", to: "" });
    assert.equal((await call("ask", { about: "gate" })).state, "complete");
    for (const part of [waiting.tasks[2].pins.slice(0, 12), "api/a.js", "+second", "Sound now"])
      assert.ok(shown[0].message.includes(part), part);
    const { approvals } = await call("status", { report: true });
    assert.deepEqual([approvals[0].summary, approvals[0].ref], ["Ship it", "a form in the MCP client"]);

    answers({ decision: "yes" });
    assert.equal((await call("ask", { about: "land" })).run, run);
    assert.match(shown[1].message, /into main/);
    assert.equal(repo.read("api/a.js"), "second\n");
    assert.equal(repo.git("status", "--porcelain"), "");
  });
}

test("there are at most 11 tools, in at most 7 KB with the instructions", async (t) => {
  const { client } = await connect(t, sandbox(t));
  const { tools } = await client.listTools();
  assert.ok(tools.length > 0 && tools.length <= 11, `${tools.length} tools`);
  const bytes = Buffer.byteLength(JSON.stringify(tools) + client.getInstructions());
  assert.ok(bytes <= 7000, `${bytes} bytes`);
});

test("no argument, refusal or unfilled form answers a gate", async (t) => {
  const repo = atGate(t);
  const { refused, answers } = await connect(t, repo);
  await refused("BAD_ARGUMENTS", "ask", { about: "gate", decision: "approve", quote: "Ship it" });
  await refused("GATE_NOT_CLAIMABLE", "claim", { task: "TASK-ship" });
  for (const action of ["decline", "cancel"]) {
    answers(action);
    await refused("NOT_DECIDED", "ask", { about: "gate" });
  }
  answers({});
  await refused("BAD_ARGUMENTS", "ask", { about: "gate" });
  answers({ decision: "reject" });
  await refused("ANSWER_NEEDED", "ask", { about: "gate" });
  assert.equal(repo.states().ship, "waiting");
});

test("a client without forms is given the command for the person", async (t) => {
  const repo = atGate(t);
  let error;
  for (const mode of ["legacy", { pin: "2026-07-28" }]) {
    const { refused } = await connect(t, repo, { forms: false, mode });
    error = await refused("CANNOT_ASK", "ask", { about: "gate" });
    assert.match(error.detail, /api\/a\.js/);
  }
  assert.equal(repo.states().ship, "waiting");
  repo.paste(error);
  assert.equal(repo.states().ship, "done");
});

test("an approval of files that changed while the form was open is not recorded", async (t) => {
  const repo = atGate(t);
  const { call, refused, answers } = await connect(t, repo);
  answers(() => {
    repo.team("reject", "TASK-ship", "--quote", "Again", "--ref", "test");
    repo.deliver("TASK-api", { "api/a.js": "two\n" });
    return { decision: "approve" };
  });
  await refused("ANSWER_OUTDATED", "ask", { about: "gate" });
  assert.equal(repo.states().ship, "waiting");

  answers({ decision: "reject", words: "Make it per user" });
  await call("ask", { about: "gate" });
  assert.match(repo.at("/").read((await call("claim", { task: "TASK-api" })).sheet), /Make it per user/);
});

test("more rework rounds, a missing fact and an answer come only from the person", async (t) => {
  const when = { task: "TASK-api", fact: "tables", equals: 2 };
  const tasks = [work("api"), review("check", ["api"]), work("db", { when }), gate("ship", ["check", "db"])];
  const repo = started(t, tasks, { plan: { maxRework: 0 } });
  const { call, refused, answers, shown } = await connect(t, repo);
  await refused("NOT_PAUSED", "ask", { about: "question" });
  repo.deliver("TASK-api", { "api/a.js": "one\n" });
  assert.equal((await call("status")).question.reason, "missing-fact");
  answers({ decision: "resume", value: " 2 " });
  await call("ask", { about: "question" });

  repo.deliver("TASK-check", {}, "--verdict", "rework", "--issue", "Wrong");
  await refused("BAD_ARGUMENTS", "ask", { about: "question", rounds: 5 });
  answers({ decision: "wait" });
  await refused("NOT_DECIDED", "ask", { about: "question" });
  answers({ decision: "resume", rounds: 2, answer: "Try a token bucket" });
  assert.equal((await call("ask", { about: "question" })).state, "active");
  assert.match(shown.at(-1).message, /used up its rework rounds/);

  const second = repo.claim("TASK-api");
  assert.match(repo.at("/").read(second.claim.sheet), /Try a token bucket/);
  second.team("finish", "--fact", "tables=2");
  assert.equal(repo.deliver("TASK-check", {}, "--verdict", "rework", "--issue", "Still").state, "active");
});

test("a refused handoff keeps its code and problems, and the person can widen the scope or cancel", async (t) => {
  const repo = started(t, [work("api"), work("db", { needs: ["TASK-api"] })]);
  const { call, refused, answers } = await connect(t, repo);
  const { worktree, token } = await call("claim", { task: "TASK-api" });
  repo.at(worktree).write({ "README.md": "changed\n" });
  const error = await refused("HANDOFF_REFUSED", "finish", { task: "TASK-api", token });
  assert.equal(error.problems[0].code, "OUT_OF_SCOPE");
  assert.match(repo.paste(error), /\+changed/);

  const widen = { about: "allow", task: "TASK-api", paths: ["README.md"] };
  answers({ decision: "no" });
  await refused("NOT_DECIDED", "ask", widen);
  await refused("HANDOFF_REFUSED", "finish", { task: "TASK-api", token });
  answers({ decision: "yes" });
  await call("ask", widen);
  assert.deepEqual((await call("finish", { task: "TASK-api", token })).files, ["README.md"]);

  await refused("RUN_UNFINISHED", "ask", { about: "land" });
  await call("claim", { task: "TASK-db" });
  assert.equal((await call("release", { task: "TASK-db" })).released, true);
  assert.equal((await call("pause", { question: "Which table?" })).question.text, "Which table?");
  answers({ decision: "yes" });
  assert.equal((await call("ask", { about: "cancel" })).state, "cancelled");
});

test("a new plan that drops a gate waits for the person, and one that adds a review does not", async (t) => {
  const repo = started(t, [work("api"), gate("ship", ["api"])]);
  const { call, refused, answers, shown } = await connect(t, repo);
  const longer = planOf([work("api"), review("check", ["api"]), gate("ship", ["api", "check"])], {
    instruction: undefined,
    goal: "Test the thing",
  });
  assert.deepEqual([(await call("replan", { plan: longer })).added, shown], [["TASK-check"], []]);

  const plan = { ...longer, tasks: [work("api")] };
  answers("decline");
  await refused("NOT_DECIDED", "replan", { plan });
  assert.match(shown[0].message, /TASK-ship/);
  assert.equal(repo.states().ship, "pending");
  answers({ decision: "yes" });
  await call("replan", { plan });
  assert.deepEqual(repo.states(), { api: "ready" });

  repo.commit({ "later.md": "later\n" });
  answers({ decision: "yes" });
  assert.equal((await call("ask", { about: "sync" })).merged, true);
});

test("a server in an agent's worktree finishes its task and asks nothing", async (t) => {
  const repo = started(t, [work("api"), gate("ship", ["api"])]);
  const { call, refused, shown } = await connect(t, repo.claim("TASK-api").write({ "api/a.js": "one\n" }));
  assert.equal((await call("finish")).state, "waiting");
  await refused("PERSON_ONLY", "ask", { about: "gate" });
  assert.deepEqual(shown, []);
});

test("outside a repository, and with a bad plan, the error has a next step that works", async (t) => {
  await (await connect(t, sandbox(t))).refused("NOT_A_REPOSITORY", "status");
  const repo = project(t);
  const { refused } = await connect(t, repo);
  await refused("BAD_ARGUMENTS", "start");
  const { action } = await refused("INVALID_PLAN", "start", { plan: planOf([work("api", { role: "nobody" })]) });
  assert.match(repo.exec("sh", ["-c", action.slice(action.indexOf("team validate"))]).stderr, /nobody/);
});

test("a large run and a long diff come in parts", async (t) => {
  const parts = Array.from({ length: 120 }, (_, index) => `p${index}`);
  const tasks = [work("api"), ...parts.map((name) => work(name, { needs: ["TASK-api"] })), gate("ship", parts)];
  const repo = started(t, tasks);
  const { call } = await connect(t, repo);
  const status = await call("status");
  assert.deepEqual([status.tasks.map(({ id }) => id), status.counts], [["TASK-api"], { ready: 1, pending: 121 }]);

  repo.deliver("TASK-api", { "api/a.js": "a line of code\n".repeat(4000) });
  const first = await call("diff");
  const second = await call("diff", { offset: first.nextOffset });
  assert.equal(second.nextOffset, undefined);
  assert.equal(first.patch + second.patch, repo.team("diff").patch);
});

test("a cancelled call stops its checks and leaves the attempt open", async (t) => {
  const repo = project(t);
  repo.start([work("api", { checks: [`echo $$ > ${repo.path("../pid")}; exec sleep 300`] })]);
  const { client, call } = await connect(t, repo);
  const { token } = await call("claim", { task: "TASK-api" });
  const controller = new AbortController();
  const finishing = client.callTool(
    { name: "finish", arguments: { task: "TASK-api", token } },
    { signal: controller.signal },
  );
  await until(() => repo.has("../pid") && repo.read("../pid").endsWith("\n"));
  controller.abort();
  await assert.rejects(finishing);
  await until(() => repo.exec("ps", ["-p", repo.read("../pid").trim()]).status !== 0);
  assert.equal(repo.states().api, "claimed");
});

test("a plan without the person's words needs a standing grant, which each claim checks", async (t) => {
  const repo = project(t);
  const { call, refused } = await connect(t, repo);
  const plan = planOf([work("api")], { instruction: undefined });
  await refused("NOT_AUTHORIZED", "start", { plan });
  repo.team("auth", "grant", "--quote", "Fix things on your own", "--ref", "test", "--helpers");
  await call("start", { plan });
  repo.team("auth", "revoke");
  await refused("NOT_AUTHORIZED", "claim", { task: "TASK-api" });
});

test("roles are listed before there is a project", async (t) => {
  const { call } = await connect(t, repository(t, { ".claude/agents/scout.md": "Look around.\n" }));
  assert.deepEqual(
    (await call("roles")).roles.map(({ name }) => name),
    ["scout"],
  );
});

test("a gate's form offers to send back only work that lies upstream of it", async (t) => {
  const repo = started(t, [work("api"), work("docs"), gate("go", ["api"]), gate("ship", ["go", "docs"])]);
  for (const name of ["api", "docs"]) repo.deliver(`TASK-${name}`, { [`${name}/a`]: "1" });
  const { refused, answers, shown } = await connect(t, repo);
  answers("decline");
  await refused("NOT_DECIDED", "ask", { about: "gate", task: "TASK-go" });
  assert.deepEqual(shown[0].requestedSchema.properties.to.enum, ["TASK-api"]);
});
