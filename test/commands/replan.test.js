import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, review, started, work } from "../support/sandbox.js";

const tasks = [
  work("a"),
  work("b"),
  work("c", { needs: ["TASK-a"] }),
  review("check", ["a", "b", "c"]),
  gate("ship", ["check"]),
];
const changed = (id, more) => tasks.map((task) => (task.id === `TASK-${id}` ? { ...task, ...more } : task));

function halfDone(t) {
  const repo = started(t, tasks);
  for (const name of ["a", "b", "c"]) repo.deliver(`TASK-${name}`, { [`${name}/file`]: name });
  return repo;
}

test("after a replan only the edited tasks, and those that follow them, are done again", (t) => {
  const repo = halfDone(t);
  const reviewer = repo.claim("TASK-check");
  const plan = repo.plan(changed("a", { goal: "Build a, but better" }));
  const tip = repo.git("rev-parse", repo.branch);

  const preview = repo.team("replan", plan, "--dry-run");
  assert.deepEqual(
    [preview.changed, preview.superseded.sort(), preview.recorded],
    [["TASK-a"], ["TASK-a", "TASK-c", "TASK-check"], false],
  );
  assert.equal(repo.git("rev-parse", repo.branch), tip);

  repo.team("replan", plan);
  assert.deepEqual(repo.states(), { a: "ready", b: "done", c: "pending", check: "pending", ship: "pending" });
  assert.equal(repo.git("ls-tree", "--name-only", repo.branch, "a", "b", "c"), "b");
  reviewer.refused("ATTEMPT_ENDED", "finish", "--verdict", "pass");
  assert.equal(repo.team("replan", plan).recorded, false);
});

test("a plan that asks less needs the person's words", (t) => {
  const repo = started(t, changed("b", { acceptance: ["Fast"], checks: ["true"] }));
  const strict = changed("b", { acceptance: ["Fast"], checks: ["true"] });
  const edit = (id, more) => strict.map((task) => (task.id === `TASK-${id}` ? { ...task, ...more } : task));
  const cases = [
    ["JUDGE_REMOVED", strict.slice(0, -1)],
    ["JUDGE_REMOVED", edit("check", { reviews: ["TASK-c"], needs: ["TASK-b"] })],
    ["JUDGE_REMOVED", edit("check", { when: { changed: ["never/**"] } })],
    ["JUDGE_REMOVED", edit("check", { run: "true" })],
    ["SCOPE_WIDENED", edit("a", { write: ["**"] })],
    ["SCOPE_WIDENED", [work("new"), ...edit("ship", { needs: ["TASK-check", "TASK-new"] })]],
    ["ACCEPTANCE_CHANGED", edit("b", { acceptance: [] })],
    ["ACCEPTANCE_CHANGED", edit("b", { checks: [] })],
  ];
  for (const [code, plan] of cases)
    assert.deepEqual(repo.refused("WORDS_NEEDED", "replan", repo.plan(plan)).codes, [code]);

  repo.team("replan", repo.plan(strict.slice(0, -1)), "--quote", "No need to ask me", "--ref", "chat");
  assert.match(repo.git("log", "-1", repo.branch), /> No need to ask me[\s\S]*Team-Event: replan/);
  assert.deepEqual(Object.keys(repo.states()), ["a", "b", "c", "check"]);
});

test("a replan reopens a complete run, and never a landed one", (t) => {
  const repo = started(t, [work("a")]);
  assert.equal(repo.deliver("TASK-a", { "a/x": "1" }).state, "complete");
  const longer = [work("a"), review("check", ["a"])];
  repo.team("replan", repo.plan(longer));
  assert.deepEqual(repo.states(), { a: "done", check: "ready" });
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  repo.team("land");
  repo.refused("RUN_LANDED", "replan", repo.plan([...longer, gate("ship", ["check"])]));
});

test("allow widens one open attempt, but not into protocol state or another task's turn", (t) => {
  const repo = started(t, tasks);
  const agent = repo.claim("TASK-a").write({ "a/x": "1", "extra.txt": "2" });
  repo.claim("TASK-b");
  assert.deepEqual(agent.refused("HANDOFF_REFUSED", "finish").codes, ["OUT_OF_SCOPE"]);
  agent.refused("PERSON_ONLY", "allow", "TASK-a", "extra.txt");
  assert.deepEqual(repo.refused("ALLOW_REFUSED", "allow", "TASK-a", "b/x", ".team-orchestrator/x").codes, [
    "PROTOCOL_PATH",
    "SCOPE_IN_USE",
  ]);
  repo.team("allow", "TASK-a", "./extra.txt");
  assert.deepEqual(agent.team("finish").files, ["a/x", "extra.txt"]);
});
