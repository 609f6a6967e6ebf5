// The run's last change is checked in a clean worktree, where one turn counts for its handoff and for the whole run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { linesOf } from "../support/pool.js";
import { gate, project, review, work } from "../support/sandbox.js";

const NOTE = 'basename "$PWD" >> "$TEAM_CHECKOUT/../checked"';
const builder = (name, more) => work(name, { run: `mkdir -p ${name}; echo x > ${name}/file`, checks: [NOTE], ...more });
const reviewer = (names) => review("look", names, { run: "team finish --verdict pass --summary Fine" });

test("one turn of the checks serves the last handoff, the completion and the landing", (t) => {
  const repo = project(t, { config: { checks: [NOTE] } });
  const tasks = [builder("a"), builder("b", { needs: ["TASK-a"] }), reviewer(["a", "b"])];
  assert.equal(repo.team("run", repo.plan(tasks)).state, "complete");
  repo.team("land");
  assert.deepEqual(linesOf(repo, "checked"), ["TASK-a.1", "TASK-b.scratch"]);
  assert.equal(repo.team("verify").runs[0].mode, "history");
});

test("that turn sees the work of a task that was handed off meanwhile", (t) => {
  const repo = project(t);
  const check = "! { test -f a/file && test -f b/file; }";
  const wait = 'until team status | grep -q "TASK-a  *done"; do sleep 0.1; done';
  const tasks = [
    builder("a", { checks: [check], run: "until test -f ../began; do sleep 0.1; done; mkdir a; echo x > a/file" }),
    builder("b", { checks: [check], run: `touch ../began; ${wait}; mkdir b; echo x > b/file` }),
    gate("ship", ["a", "b"]),
  ];
  assert.equal(repo.exits(3, "run", repo.plan(tasks), "--jobs", "2").question.reason, "checks-failed");
});

test("a failure there is judged again in the agent's own worktree", (t) => {
  const repo = project(t);
  const { question } = repo.exits(3, "run", repo.plan([builder("a", { checks: [`${NOTE}; false`] })]));
  assert.deepEqual([question.reason, question.task], ["agent", "TASK-a"]);
  assert.deepEqual(linesOf(repo, "checked"), ["TASK-a.scratch", "TASK-a.1"]);
});

test("what a formatter rewrites is still delivered", (t) => {
  const repo = project(t);
  repo.team("run", repo.plan([builder("a", { checks: ["echo tidy > a/file"] })]));
  repo.team("land");
  assert.equal(repo.read("a/file"), "tidy\n");
});

test("a check that asks git about the work runs where that work is uncommitted", (t) => {
  const repo = project(t, { files: { "a/file": "x\n" } });
  const task = builder("a", { run: "echo 'x ' > a/file", checks: ["git diff --check"] });
  assert.equal(repo.exits(3, "run", repo.plan([task])).question.reason, "agent");
});

test("another task's check still runs on the finished files", (t) => {
  const repo = project(t);
  const tasks = [builder("a", { checks: ["test ! -f b/file"] }), builder("b", { needs: ["TASK-a"] })];
  assert.equal(repo.exits(3, "run", repo.plan(tasks)).question.reason, "checks-failed");
  assert.deepEqual(linesOf(repo, "checked"), ["TASK-b.1", "checks.scratch"]);
});
