import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, started, until, work } from "../support/sandbox.js";

const codes = ({ findings }) => findings.filter(({ advisory }) => !advisory).map(({ code }) => code);
const notes = ({ findings }) => findings.filter(({ advisory }) => advisory).map(({ code }) => code);

test("doctor removes a dead ref lock, and leaves a young one and the user's own", (t) => {
  const repo = started(t, [work("a")]);
  const lock = `.git/refs/heads/${repo.branch}.lock`;
  repo.write({ [lock]: "" });
  assert.ok(notes(repo.team("doctor", "--fix")).includes("YOUNG_LOCK"));
  repo.sh(`touch -t 202001010000 ${lock} .git/index.lock`);
  assert.deepEqual(codes(repo.exits(1, "doctor")), ["DEAD_LOCK", "USERS_LOCK"]);
  assert.ok(repo.has(lock));
  repo.exits(1, "doctor", "--fix");
  assert.deepEqual([repo.has(lock), repo.has(".git/index.lock")], [false, true]);
  repo.claim("TASK-a");
});

test("doctor stops an orphaned agent and keeps its work", async (t) => {
  const repo = project(t);
  const marker = repo.path("../agent");
  const first = repo.spawn(
    "run",
    repo.plan([work("a", { run: `mkdir a; echo half > a/file; echo $$ > ${marker}; sleep 300` })]),
  );
  await until(() => repo.has("../agent"));
  assert.deepEqual(codes(repo.team("doctor")), []);
  process.kill(-first.pid, "SIGKILL");
  await first.ended;

  assert.deepEqual(codes(repo.exits(1, "doctor")), ["ORPHANED_AGENTS"]);
  assert.ok(notes(repo.team("doctor", "--fix")).includes("UNDELIVERED_WORK"));
  assert.doesNotMatch(repo.exec("ps", ["-o", "stat=", "-p", repo.read("../agent").trim()]).stdout, /^\s*[^Z\s]/);
  assert.equal(repo.git("show", `team/work/${repo.team("status").run}/TASK-a.1:a/file`), "half");
  assert.equal(repo.states().a, "ready");
});

test("doctor removes spent and scratch worktrees, and no other", (t) => {
  const repo = started(t, [work("a"), work("b"), gate("ship", ["a", "b"])]);
  const [spent, kept] = [repo.claim("TASK-a"), repo.claim("TASK-b")];
  for (const agent of [spent, kept]) agent.team("finish");
  kept.write({ "late.txt": "an idea" });
  const others = ["checks.scratch", "by-hand"].map((name) => spent.at(`../${name}`));
  for (const { root } of others) repo.git("worktree", "add", "-q", "--detach", root);
  repo.team("doctor", "--fix");
  assert.deepEqual(
    [spent, kept, ...others].map((folder) => folder.has(".git")),
    [false, true, false, true],
  );
});

test("doctor installs the hooks that a clone lacks, and falls back to a host that is installed", (t) => {
  const origin = project(t, { config: { host: "codex" } });
  origin.git("clone", "-q", ".", "../clone");
  const repo = origin.at("../clone");
  assert.deepEqual(codes(repo.exits(1, "doctor")), ["HOOKS_MISSING", "HOST_MISSING"]);
  repo.write({ "../bin/claude": "#!/bin/sh\n" });
  assert.deepEqual(codes(repo.team("doctor", "--fix")), ["HOOKS_MISSING", "OTHER_HOST"]);
  assert.deepEqual(repo.team("doctor").findings, []);
});

test("doctor removes the worktree of a killed planner, and leaves that of a live one", async (t) => {
  const command = 'echo "$$ $PWD" >"$HOME/planner.tmp" && mv "$HOME/planner.tmp" "$HOME/planner" && exec sleep 300';
  const repo = project(t, { config: { host: "slow", hosts: { slow: { command } } } });
  const planning = repo.spawn("plan", "Add a greeting");
  await until(() => repo.has("../home/planner"));
  const [pid, folder] = repo.read("../home/planner").trim().split(" ");
  const whileAlive = notes(repo.team("doctor", "--fix"));
  process.kill(-planning.pid, "SIGKILL");
  repo.exec("sh", ["-c", `kill -9 ${pid}`]);
  await planning.ended;
  assert.deepEqual(whileAlive, []);
  assert.ok(notes(repo.team("doctor")).includes("PLANNER_LEFT"));
  repo.team("doctor", "--fix");
  assert.deepEqual([repo.at(folder).has("."), notes(repo.team("doctor"))], [false, []]);
  assert.doesNotMatch(repo.git("worktree", "list"), /planning-/);
});
