// In a run of more than 200 tasks, a worktree leaves out the sheets and results that its task has no part in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pooled } from "../support/pool.js";
import { gate, work } from "../support/sandbox.js";

const recordsIn = (folder) =>
  folder.sh("find .team-orchestrator/runs -name 'TASK-*' | sed 's,.*/,,' | sort").split("\n");

function largeRun(t) {
  const repo = pooled(t, { sources: 200 });
  const names = ["a", "b", "c", "d", ...Array.from({ length: 200 }, (_, index) => `idle${index}`)];
  const needs = { c: ["TASK-a"], d: ["TASK-b"] };
  repo.start([...names.map((name) => work(name, { needs: needs[name] })), gate("ship", names)]);
  for (const name of ["a", "b"]) repo.deliver(`TASK-${name}`, { [`${name}/file`]: name });
  repo.team("clean");
  return repo;
}

test("a task has its own records and those of its needs, also in a kept checkout, and git has all", (t) => {
  const repo = largeRun(t);
  const agent = repo.claim("TASK-c");
  assert.deepEqual(recordsIn(agent), ["TASK-a.1.json", "TASK-a.1.md", "TASK-c.1.md"]);
  assert.equal(agent.git("status", "--porcelain"), "");
  assert.equal(JSON.parse(agent.sh("git show HEAD:$(git ls-files '*/TASK-b.1.json')")).task, "TASK-b");
  agent.write({ "c/file": "c" }).team("finish");
  repo.team("clean");
  assert.deepEqual(recordsIn(repo.claim("TASK-d")), ["TASK-b.1.json", "TASK-b.1.md", "TASK-d.1.md"]);
  repo.team("release", "TASK-d");
  repo.team("clean");
  const tried = repo.at(repo.team("try").worktree);
  assert.equal(recordsIn(tried).length, 8);
});

test("an agent's own git commands do not take the records that are left out for deleted", (t) => {
  const repo = largeRun(t);
  const agent = repo.claim("TASK-c").write({ "c/file": "c" });
  agent.sh("git add -A; git stash -q; git reset -q --hard; git stash pop -q; git add -A; git commit -qm 'feat: c'");
  repo.team("release", "TASK-c");
  const next = repo.claim("TASK-c").write({ "c/file": "again" });
  next.sh(`echo '{ "summary": "Done" }' > '${next.claim.result}'; git add -A; git commit -qm 'feat: c'`);
  assert.equal(repo.states().c, "done");
  assert.deepEqual(repo.team("diff", "TASK-c").files, ["c/file"]);
  assert.equal(repo.team("verify").runs[0].mode, "history");
});

test("the project's pre-commit hook sees only the task's change, also in work that was carried over", (t) => {
  const repo = largeRun(t);
  const hook = '#!/bin/sh\ngit diff --cached --name-only > "$TEAM_CHECKOUT/../staged"; git diff --quiet\n';
  repo.write({ ".git/hooks/pre-commit": hook });
  repo.claim("TASK-c").write({ "c/file": "c" }).team("finish", "--verdict", "blocked", "--question", "Go on?");
  repo.team("resume", "--answer", "Yes");
  assert.deepEqual(repo.claim("TASK-c").team("finish", "--summary", "Done").files, ["c/file"]);
  assert.equal(repo.read("../staged"), "c/file\n");
  assert.deepEqual(repo.team("clean").kept, []);
});
