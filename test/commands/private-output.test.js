// What commands print stays on the machine that ran them, where people and agents still get to read it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { started, work } from "../support/sandbox.js";

const SPILL = "cat .env; pwd; false";

function withSecret(t, tasks) {
  const repo = started(t, tasks, { files: { ".gitignore": ".env\n", ".worktreeinclude": ".env\n" } });
  return repo.write({ ".env": "PASSWORD=hunter2\n" });
}

function assertPausedOnOutput(repo) {
  const { stdout, stderr } = repo.exec("team", ["run"]);
  assert.match(stdout + stderr, /hunter2/);
  assert.match(repo.team("status").question.summary, /hunter2/);
  for (const report of ["team report --format markdown", "team report -o -", "team report --format markdown --json"])
    assert.doesNotMatch(repo.sh(report), /hunter2/);
}

const assertNotCommitted = (repo) => assert.doesNotMatch(repo.git("log", "-p", repo.branch), /hunter2|team-test-/);

for (const [what, task] of Object.entries({
  "a failed check": (run) => ({ run, checks: [`test -e a/told || { ${SPILL}; }`] }),
  "a failed agent": (run) => ({ run: `${run}; test -e a/told || { ${SPILL}; }` }),
})) {
  test(`the output of ${what} reaches the person and the next attempt, and no commit`, (t) => {
    const repo = withSecret(t, [work("a", task("mkdir -p a; if grep -q 'PASSWORD=h.nter'; then touch a/told; fi"))]);
    assertPausedOnOutput(repo);
    repo.team("resume");
    assert.equal(repo.team("run").state, "complete");
    assertNotCommitted(repo);
  });
}

test("the output of checks that fail together goes to the task that is sent back, and to no commit", (t) => {
  const repo = withSecret(t, [
    work("a", { run: "mkdir a; touch a/f", checks: [`test ! -e b/f || { ${SPILL}; }`] }),
    work("b", { run: "mkdir b; touch b/f", needs: ["TASK-a"] }),
  ]);
  assertPausedOnOutput(repo);
  repo.team("resume", "--to", "TASK-b");
  const { claim } = repo.claim("TASK-b");
  assert.match(readFileSync(claim.output, "utf8"), /hunter2/);
  assert.match(readFileSync(claim.sheet, "utf8"), /\[exit 1\]/);
  assertNotCommitted(repo);
});
