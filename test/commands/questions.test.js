// A run asks when it cannot know, and takes only answers that it can record.
import assert from "node:assert/strict";
import { test } from "node:test";
import { allow, openTeam, resume } from "team-orchestrator";
import { gate, review, started, work } from "../support/sandbox.js";

function handOff(repo, task, result) {
  const tree = repo.claim(task);
  return tree
    .write({ [tree.claim.result.slice(tree.root.length)]: JSON.stringify({ summary: "Done", ...result }) })
    .team("finish");
}

test("values that an event cannot hold are refused, and nothing is recorded", async (t) => {
  const repo = started(t, [work("a")]);
  repo.claim("TASK-a");
  const { tip } = repo.team("pause");
  repo.refused("INVALID_VALUE", "resume", "--rounds", "999");
  repo.refused("INVALID_VALUE", "resume", "--to", "");
  const team = await openTeam({ cwd: repo.root, env: repo.env });
  await assert.rejects(allow(team, { task: "TASK-a", paths: [] }), { code: "INVALID_VALUE" });
  assert.equal(repo.git("rev-parse", repo.branch), tip);
});

test("a fact is read whatever its letter case, and one that is neither true nor false is asked for", async (t) => {
  const when = (fact) => ({ when: { task: "TASK-a", fact, equals: true } });
  const repo = started(t, [work("a"), work("b", when("one")), work("c", when("two")), gate("ship", ["b", "c"])]);
  assert.equal(handOff(repo, "TASK-a", { facts: { one: " True", two: "yes" } }).state, "paused");
  assert.equal(repo.team("status").question.fact, "two");
  const team = await openTeam({ cwd: repo.root, env: repo.env });
  await assert.rejects(resume(team, { facts: { two: true, x: null } }), { code: "INVALID_VALUE" });
  repo.team("resume", "--fact", "two=true");
  assert.deepEqual(repo.states(), { a: "done", b: "ready", c: "ready", ship: "pending" });
});

test("after a rejection without a target, the next command sends work back", (t) => {
  const repo = started(t, [work("a"), work("b", { needs: ["TASK-a"] }), gate("ship", ["b"])]);
  for (const name of ["a", "b"]) repo.deliver(`TASK-${name}`, { [`${name}/f`]: "1\n" });
  repo.team("reject", "TASK-ship", "--quote", "No", "--ref", "test");
  const { question, next } = repo.team("status");
  assert.match(question.summary, /TASK-b, TASK-a/);
  repo.sh(next);
  assert.deepEqual(repo.states(), { a: "done", b: "ready", ship: "pending" });
});

test("a contested file that is kept still calls for the review that its change does", (t) => {
  const lines = "line\n".repeat(10);
  const tasks = [
    work("design"),
    work("auth", { needs: ["TASK-design"] }),
    review("security", ["auth"], { when: { changed: ["auth/**"] } }),
    gate("ship", ["security"]),
  ];
  const repo = started(t, tasks, { files: { "auth/login.js": lines } });
  repo.deliver("TASK-design", { "design/d": "1\n" });
  repo.deliver("TASK-auth", { "auth/login.js": `${lines}skipPassword()\n` });
  repo.commit({ "auth/login.js": `// header\n${lines}` });
  repo.team("sync");
  handOff(repo, "TASK-security", { verdict: "rework", issues: [{ message: "No password", task: "TASK-design" }] });
  repo.team("resume");
  repo.deliver("TASK-design", { "design/d": "2\n" });
  repo.deliver("TASK-auth", {}, "--summary", "Nothing to change");
  assert.equal(repo.states().security, "ready");
});

test("a file that rework would bring back where a folder now stands is contested", (t) => {
  const tasks = [work("a"), work("b", { needs: ["TASK-a"], write: ["config"] }), work("c", { write: ["config"] })];
  const repo = started(t, [...tasks, review("r", ["a"]), gate("ship", ["r", "b", "c"])], { files: { config: "x\n" } });
  repo.deliver("TASK-a", { "a/f": "1\n" });
  repo.claim("TASK-b").write({ config: null }).write({ "config/main": "x\n" }).team("finish");
  repo.deliver("TASK-c", { "config/extra": "y\n" });
  repo.deliver("TASK-r", {}, "--verdict", "rework", "--issue", "Wrong");
  assert.deepEqual(repo.team("status").question.paths, ["config"]);
  repo.team("resume");
  assert.equal(repo.git("ls-tree", "-r", "--name-only", repo.branch, "config"), "config/extra");
});
