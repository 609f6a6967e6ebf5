import assert from "node:assert/strict";
import { test } from "node:test";
import { started, work } from "../support/sandbox.js";

test("a run of a later version is reported as such, and stops nothing else", (t) => {
  const repo = started(t, [work("a")]);
  const later = repo.id;
  repo.claim("TASK-a");
  repo.git("worktree", "add", "-q", "../later", repo.branch);
  const tree = repo.at("../later");
  tree.git("reset", "-q", "--hard", "HEAD~1");
  const folder = `.team-orchestrator/runs/${later}`;
  const header = { ...JSON.parse(tree.read(`${folder}/run.json`)), rules: 99, unheardOf: true };
  tree.write({ [`${folder}/run.json`]: JSON.stringify(header), [`${folder}/plan.json`]: '{"steps":{}}' });
  tree.sh("git -c core.hooksPath=/dev/null commit -qa --amend --no-edit");
  repo.git("worktree", "remove", "../later");

  for (const command of ["status", "land", "verify"]) {
    const { summary } = repo.refused("NEWER_RULES", command, "--run", later);
    assert.match(summary, /rules 99/);
  }
  const own = repo.start([work("b")]);
  const { stdout, stderr } = repo.exec("team", ["status", "--json"]);
  assert.equal(JSON.parse(stdout).run, own);
  assert.match(stderr, new RegExp(`${later}.*NEWER_RULES`));
  repo.deliver("TASK-b", { "b/file": "one\n" });
  repo.team("land");
  assert.deepEqual(
    repo.team("verify").runs.map(({ run }) => run),
    [own],
  );
  assert.equal(repo.team("why", "b/file").written.run, own);
  repo.team("clean");
  assert.ok(repo.has(`../app.team/${later}/TASK-a.1`), "its worktree is left alone");
  assert.equal(repo.team("doctor").healthy, true);
});
