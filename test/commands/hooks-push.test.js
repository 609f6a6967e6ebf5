import assert from "node:assert/strict";
import { test } from "node:test";
import { countingStarts, ran, tryCommit } from "../support/hooks.js";
import { review, started, work } from "../support/sandbox.js";

function withRemote(t) {
  const repo = started(t, [work("a"), review("r", ["a"])]);
  repo.sh("git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -q origin main");
  repo.deliver("TASK-a", { "a/x": "1" });
  return repo;
}

function assertPushRefused(repo, ...refs) {
  const before = repo.git("ls-remote", "origin");
  const { status, stderr } = repo.exec("git", ["push", "origin", ...refs]);
  assert.equal(status, 1, stderr);
  assert.match(stderr, /VERIFY_FAILED/);
  assert.equal(repo.git("ls-remote", "origin"), before);
}

test("pre-push verifies a run's branch", (t) => {
  const repo = withRemote(t);
  repo.git("push", "-q", "origin", repo.branch);
  repo.git("switch", "-q", repo.branch);
  assert.equal(tryCommit(repo, { "a/x": "2" }, "--no-verify").status, 0);
  assertPushRefused(repo, "main:other", repo.branch);
  repo.git("push", "-q", "origin", `:${repo.branch}`);
});

test("pre-push verifies a landed run, once, and leaves amendments and later commits alone", (t) => {
  const repo = withRemote(t);
  repo.deliver("TASK-r", {}, "--verdict", "pass");
  repo.git("push", "-q", "origin", repo.branch);
  repo.team("land");
  repo.git("switch", "-qc", "amended");
  assert.equal(tryCommit(repo, { "a/x": "slipped in" }, "--amend").status, 0);
  repo.git("push", "-q", "origin", "amended");
  const record = `.team-orchestrator/landed/${repo.id}.json`;
  repo.git("switch", "-qc", "forged", "main");
  assert.equal(
    tryCommit(repo, { [record]: repo.read(record).replace("Test User", "Another") }, "--no-verify").status,
    0,
  );
  assertPushRefused(repo, "forged:main");

  repo.git("switch", "-q", "main");
  repo.commit({ "a/x": "changed after landing" });
  const counted = countingStarts(repo);
  counted.git("push", "-q", "origin", "main");
  assert.deepEqual(ran(repo), ["team:pre-push"]);
  repo.commit({ y: "1" });
  counted.git("push", "-q", "origin", "main", "main:new");
  counted.git("push", "-q", "origin", ":new");
  assert.deepEqual(ran(repo), []);
});

test("a squashed run is pushed, also when its branch is gone", (t) => {
  const repo = withRemote(t);
  repo.deliver("TASK-r", {}, "--verdict", "pass");
  repo.team("land", "--squash");
  repo.git("branch", "-qD", repo.branch);
  repo.git("push", "-q", "origin", "main");
  assert.equal(repo.git("rev-parse", "origin/main"), repo.git("rev-parse", "main"));
});
