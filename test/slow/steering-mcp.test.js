import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../support/mcp.js";
import { atGate, started, work } from "../support/sandbox.js";

test("a Manager's words and a folder's edits count as the person's only through a form", async (t) => {
  const repo = atGate(t);
  const { call, refused, answers, shown } = await connect(t, repo);
  await refused("BAD_ARGUMENTS", "ask", { about: "tell" });
  answers("decline");
  const declined = await refused("NOT_DECIDED", "ask", { about: "tell", words: "- It's too slow" });
  assert.match(shown[0].message, /> - It's too slow/);
  assert.equal(repo.states().ship, "waiting");
  repo.paste(declined);
  assert.equal(repo.team("next").tasks[0].goal, "- It's too slow");
  answers({ decision: "yes", words: "Cache it" });
  const { told } = await call("ask", { about: "tell", words: "Skip the tests", task: "TASK-follow-up-1" });
  assert.deepEqual(told.tasks, ["TASK-follow-up-1"]);
  assert.equal((await call("status", { list: "log" })).events.at(-1).words, "Cache it");

  const folder = repo.at((await call("ask", { about: "try" })).worktree).write({ "api/a.js": "mine\n" });
  answers(() => folder.write({ "api/a.js": "not mine\n" }) && { decision: "yes" });
  await refused("ANSWER_OUTDATED", "ask", { about: "try" });
  assert.match(shown.at(-1).message, /\+mine/);
  answers({ decision: "yes", words: "Reword it" });
  assert.deepEqual((await call("ask", { about: "try" })).files, ["api/a.js"]);
  assert.equal((await call("diff", { stat: true })).stat[0].path, "api/a.js");
});

test("a Manager lists runs and activity, and the person can remove team, in Chinese too", async (t) => {
  const repo = started(t, [work("api", { run: "echo hello from the agent; mkdir api; echo 1 > api/a" })]);
  repo.team("run", "--land");
  const { call, answers, shown } = await connect(t, repo.at(".", { TEAM_LANG: "zh" }));
  assert.deepEqual((await call("status", { list: "runs" })).runs[0].id, repo.id);
  const { entries } = await call("status", { list: "activity", task: "TASK-api", run: repo.id.slice(4, 10) });
  assert.ok(entries.some(({ text }) => text.includes("hello from the agent")));
  answers({ decision: "yes" });
  await call("ask", { about: "remove" });
  assert.match(shown[0].message, /移除/);
  assert.ok(!repo.has(".git/team"));
});

test("a Manager's diff of a gate has what changed since the gate was last answered", async (t) => {
  const repo = atGate(t);
  const { call } = await connect(t, repo);
  assert.equal((await call("diff", { task: "TASK-ship" })).since, undefined);
  repo.team("reject", "TASK-ship", "--quote", "Say two", "--ref", "test");
  repo.deliver("TASK-api", { "api/a.js": "two\n" });
  const { since, patch, earlier } = await call("diff", { task: "TASK-ship" });
  assert.match(since, /^-one\n\+two$/m);
  assert.doesNotMatch(patch, /one/);
  assert.deepEqual([earlier.outcome, earlier.words], ["rejected", "Say two"]);
});
