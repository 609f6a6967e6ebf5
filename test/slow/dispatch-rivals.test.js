// `team run` on one machine: beside another dispatcher, a person, or a set-up that fails or hangs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { background, begun, HOLD, held, letGo, quick } from "../support/agents.js";
import { gate, project, started, until, work } from "../support/sandbox.js";

test("two runs of one plan at once make one run, and the second says who has it", async (t) => {
  const repo = project(t);
  const plan = repo.plan([held("a")]);
  const both = [background(t, repo, "run", plan), background(t, repo, "run", plan)];
  const { error } = await Promise.race(both.map(({ report }) => report));
  assert.equal(error.code, "RUN_BUSY");
  assert.ok(both.some(({ pid }) => error.summary.includes(String(pid))));
  letGo(repo);
  assert.deepEqual((await Promise.all(both.map(({ report }) => report))).map(({ status }) => status).sort(), [0, 1]);
  assert.equal(repo.git("for-each-ref", "refs/heads/team/run").split("\n").length, 1);
});

test("a failed set-up ends the dispatch, but the agents in flight deliver first", async (t) => {
  const setup = "case $PWD in *TASK-b.*) echo no registry; exit 7;; esac";
  const tasks = [held("a"), quick("b"), quick("c"), gate("ship", ["a", "b", "c"])];
  const repo = started(t, tasks, { config: { worktrees: { setup } } });
  const running = background(t, repo, "run", "--jobs", "2");
  await begun(repo, "a");
  await until(() => running.output.stderr.includes("exit code 7"));
  letGo(repo);
  const { error } = await running.report;
  assert.deepEqual([error.code, error.detail], ["SETUP_FAILED", "no registry"]);
  assert.deepEqual(repo.states(), { a: "done", b: "ready", c: "ready", ship: "pending" });
});

test("a pause does not wait for a slow set-up", async (t) => {
  const setup = `echo $$ > "$HOME/TASK-setup.1"; ${HOLD}`;
  const repo = started(t, [quick("a")], { config: { worktrees: { setup } } });
  const running = background(t, repo, "run");
  await begun(repo, "setup");
  repo.team("pause");
  await until(() => running.output.stdout);
  assert.equal((await running.report).state, "paused");
  assert.deepEqual(repo.events(), ["start", "claim TASK-a", "pause", "release TASK-a"]);
});

test("a worker says once why it leaves a task, and goes on when someone else has done it", async (t) => {
  const repo = started(t, [work("hand"), quick("a", { needs: ["TASK-hand"] })]);
  const worker = background(t, repo, "work", repo.id);
  await until(() => worker.output.stderr.includes("LEFT_TO_OTHERS"));
  repo.deliver("TASK-hand", { "hand/out.txt": "1\n" });
  assert.equal((await worker.report).state, "complete");
  assert.equal(worker.output.stderr.match(/LEFT_TO_OTHERS/g).length, 1);
});

test("a clean during a dispatch may take its spare worktrees", async (t) => {
  const repo = started(t, [quick("a"), work("hand"), quick("b", { needs: ["TASK-a", "TASK-hand"] })]);
  const worker = background(t, repo, "work", repo.id);
  await until(() => worker.output.stderr.includes("LEFT_TO_OTHERS"));
  assert.ok(repo.team("clean").removed.some((path) => path.endsWith("/TASK-a.1")));
  repo.deliver("TASK-hand", { "hand/out.txt": "1\n" });
  assert.equal((await worker.report).state, "complete");
});
