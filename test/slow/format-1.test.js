// The fixtures were written by version 0.1.0. They are never regenerated: every later version must pass as they are.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE, sandbox } from "../support/sandbox.js";

const fixture = (name) => join(PACKAGE, "test/fixtures", name);

function golden(t) {
  const box = sandbox(t);
  box.git("clone", "-q", "--branch", "main", fixture("format-1.bundle"), "app");
  const repo = box.at("app");
  repo.git("fetch", "-q", "origin", "refs/heads/team/*:refs/heads/team/*");
  return repo;
}

test("every run of a format 1 repository opens and verifies", (t) => {
  const repo = golden(t);
  const runs = repo.team("verify").runs;
  assert.deepEqual(runs.map(({ mode, state }) => `${mode} ${state}`).sort(), [
    "history active",
    "history cancelled",
    "history complete",
  ]);
  const kinds = new Set(runs.flatMap(({ run }) => repo.events("--run", run).map((event) => event.split(" ")[0])));
  assert.equal(
    [...kinds].sort().join(" "),
    "allow approve cancel claim complete gate handoff pause reject release replan resume start sync",
  );
  assert.equal(repo.team("auth", "list").grants.length, 1);
  assert.deepEqual(repo.team("roles").problems, []);
  repo.team("validate");
});

test("a format 1 run that waits at its gate can be approved and landed", (t) => {
  const repo = golden(t);
  assert.equal(repo.team("status").state, "waiting");
  repo.approve("TASK-ship");
  repo.team("land");
  assert.equal(repo.read("open/file"), "waiting\n");
});

test("a format 1 evidence file verifies", (t) => {
  assert.equal(sandbox(t).team("verify", fixture("format-1.evidence")).runs[0].state, "complete");
});
