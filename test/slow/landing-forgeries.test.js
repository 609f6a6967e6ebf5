// Forgeries of a landed run's record, of the commits that bring it, and of a person's change.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Forger, guardedServer, refusedPush, sshKey, version } from "../support/forgery.js";
import { completeRun, reviewed, withColleague } from "../support/landing.js";
import { gate, project } from "../support/sandbox.js";

const EVIL = "evil\n";
const first = (change) => (list) => [{ ...list[0], ...change }, ...list.slice(1)];
const edit = (key, change) => ({ landed: (record) => ({ ...record, [key]: change(record[key]) }) });
const repinned = (record) => ({ ...record, pins: first(version(EVIL))(record.pins) });

/** Requires `verify` and the server to name the rule. */
function assertNamed(repo, commit, rule) {
  assert.equal(repo.refused("VERIFY_FAILED", "verify", commit).rule, rule);
  assert.match(refusedPush(repo, `${commit}:refs/heads/main`), new RegExp(rule));
}

/** A person may amend their landing, so `verify` only reports the file. No guarded branch takes it. */
function assertReported(repo, commit, rule, path) {
  assert.deepEqual(repo.team("verify", commit).runs[0].changedSince, [path]);
  assert.equal(repo.refused("VERIFY_FAILED", "verify", "--base", "origin/main", commit).rule, rule);
  assert.match(refusedPush(repo, `${commit}:refs/heads/main`), new RegExp(rule));
}

function landed(t, ...flags) {
  const repo = project(t);
  guardedServer(repo);
  repo.start([...reviewed("echo new > src/a"), gate("ship", ["look"])]);
  repo.exits(3, "run");
  repo.approve("TASK-ship");
  const forger = new Forger(repo);
  const { commit } = repo.team("land", ...flags);
  repo.git("update-ref", "-d", `refs/heads/${repo.branch}`);
  return { repo, forger, commit };
}

test("a merge's record must be the one that its events give", async (t) => {
  const { repo, forger, commit } = landed(t);
  const sealing = `${commit}^2`;
  /** The same change in the commit that writes the record, and in the merge. */
  const throughout = (change) =>
    forger.copy(commit, { ...change, parents: [`${commit}^`, forger.copy(sealing, change)] });
  const atGate = forger.at("gate");
  const hidden = forger.conceal(forger.copy(forger.at("handoff", "code"), { files: { "evil.js": EVIL } }));
  const onto = (tip) => {
    const change = edit("tip", () => tip);
    return forger.copy(commit, { ...change, parents: [`${commit}^`, forger.move(sealing, tip, change)] });
  };
  for (const [name, rule, forge] of [
    ["another goal", "RECORD_WRONG", () => throughout(edit("goal", () => "Something else"))],
    ["another approver", "RECORD_WRONG", () => throughout(edit("approvals", first({ by: "Someone Else" })))],
    ["a check that never ran", "RECORD_WRONG", () => throughout(edit("checks", () => ["npm test"]))],
    ["a pin moved to other bytes", "RECORD_WRONG", () => throughout({ landed: repinned, files: { "src/a": EVIL } })],
    ["an earlier commit named as the last", "NOT_FINISHED", () => onto(atGate)],
    ["an honest record of a forged history", "OUT_OF_SCOPE", () => onto(hidden)],
    ["another run's name", "OTHER_RUN", () => throughout(edit("run", () => "RUN-000000000000"))],
    ["text for a record", "RECORD_MALFORMED", () => throughout({ files: { [forger.recordPath]: "trust me" } })],
    [
      "an edit in the merge alone",
      "RECORD_WRONG",
      () =>
        forger.copy(
          commit,
          edit("goal", () => "Something else"),
        ),
    ],
    [
      "an edit after the landing",
      "RECORD_EDITED",
      () =>
        forger.move(
          commit,
          commit,
          edit("goal", () => "Other"),
        ),
    ],
  ])
    await t.test(name, () => assertNamed(repo, forge(), rule));

  for (const [name, rule, path, forge] of [
    ["a reviewed file changed by the merge", "PIN_LAPSED", "src/a", (files) => forger.copy(commit, { files })],
    ["a file added by the merge", "MERGE_ADDS", "evil.js", (files) => forger.copy(commit, { files })],
    ["a file added with the record", "MERGE_ADDS", "evil.js", (files) => throughout({ files })],
  ])
    await t.test(name, () => assertReported(repo, forge({ [path]: EVIL }), rule, path));

  await t.test("a record that names no commit of the history does not pass for a verified history", () => {
    const [{ mode }] = repo.team("verify", throughout(edit("tip", () => "1".repeat(40)))).runs;
    assert.equal(mode, "records");
  });

  await t.test("an edit of a record that the server has, also by way of its removal", () => {
    repo.git("push", "-q", "origin", "main");
    const change = edit("approvals", first({ by: "Someone Else" }));
    assertNamed(repo, forger.move(commit, commit, change), "RECORD_EDITED");
    const removed = forger.move(commit, commit, { files: { [forger.recordPath]: null } });
    repo.git("push", "-q", "origin", `${removed}:main`);
    assertNamed(repo, forger.move(commit, removed, change), "RECORD_EDITED");
  });
});

test("a squash's record must agree with itself, and with the run's branch where that is at hand", async (t) => {
  const { repo, forger, commit } = landed(t, "--squash");
  const ownFile = { path: ".team-orchestrator/project.json", ...version(EVIL) };
  for (const [name, rule, change] of [
    ["no approval", "NOT_FINISHED", edit("approvals", () => [])],
    ["a review that asked for rework", "NOT_FINISHED", edit("verdicts", first({ outcome: "rework" }))],
    ["a review that leaves out a file", "RECORD_WRONG", edit("verdicts", first({ covers: [] }))],
    ["no pins", "RECORD_WRONG", edit("pins", () => [])],
    ["a task that is left out", "RECORD_WRONG", edit("tasks", (tasks) => tasks.toSpliced(1, 1))],
    ["a write to team's own files", "PROTOCOL_PATH", edit("handoffs", first({ files: [ownFile] }))],
    ["another project", "OTHER_PROJECT", edit("project", () => "PROJ-000000000000")],
    ["an unknown key", "RECORD_MALFORMED", edit("trusted", () => true)],
  ])
    await t.test(name, () => assertNamed(repo, forger.copy(commit, change), rule));

  await t.test("a reviewed file changed in the squash", () =>
    assertReported(repo, forger.copy(commit, { files: { "src/a": EVIL } }), "PIN_LAPSED", "src/a"),
  );

  await t.test("a consistent record that the branch contradicts", () => {
    forger.setBranch(forger.tip);
    repo.git("push", "-q", "origin", repo.branch);
    assertNamed(repo, forger.copy(commit, edit("approvals", first({ by: "Someone Else" }))), "RECORD_WRONG");
    assertNamed(
      repo,
      forger.copy(
        commit,
        edit("tip", () => "1".repeat(40)),
      ),
      "RECORD_WRONG",
    );
  });
});

test("the commit that stands in for a sync in a rebase holds nothing but records", (t) => {
  const repo = project(t);
  guardedServer(repo);
  completeRun(repo, "Add a", "echo new > src/a");
  repo.commit({ NEWS: "1\n" });
  repo.team("sync");
  const forger = new Forger(repo);
  const sync = forger.at("sync");
  const evil = forger.copy(`${sync}^3`, { files: { "evil.js": EVIL } });
  const stranger = forger.move(`${sync}^3`, evil);
  for (const more of [[evil], [stranger], [`${sync}^3`, evil]]) {
    const forged = forger.copy(sync, { parents: [`${sync}^`, `${sync}^2`, ...more] });
    assert.equal(repo.refused("VERIFY_FAILED", "verify", forged).rule, "WRONG_PARENTS");
    assert.match(refusedPush(repo, `${forged}:refs/heads/${repo.branch}`), /WRONG_PARENTS/);
  }
});

test("a merge that brings back commits which the base dropped is named", (t) => {
  const repo = project(t);
  guardedServer(repo);
  repo.commit({ "secret.env": "KEY=1\n" });
  completeRun(repo, "Add a", "echo new > src/a");
  repo.git("reset", "-q", "--hard", "HEAD~");
  repo.team("sync");
  const forger = new Forger(repo);
  const { commit } = repo.team("land");
  const merge = forger.copy(commit, { parents: [`${commit}^`, forger.move(commit, forger.tip)] });
  assertNamed(repo, merge, "BASE_ABANDONED");
});

test("a person's change is what its commit holds, lapses the review, and is signed where approvals are", async (t) => {
  const repo = project(t);
  const key = sshKey(repo, "approver");
  repo.configure({ approvers: [key.line] });
  repo.git("config", "user.signingKey", key.file);
  guardedServer(repo);
  const colleague = withColleague(repo);
  completeRun(repo, "Add a", "echo new > src/a");
  repo.team("land", "--push", "--branch", "add-a");
  colleague.sh("git pull -q && git switch -q add-a");
  colleague.commit({ "src/a": "better\n" });
  colleague.git("push", "-q");
  repo.refused("PULL_REQUEST_WAITS", "land", "--push");
  const forger = new Forger(repo);
  const change = forger.at("change");
  const { tasks } = forger.json(`${change}^`, "state.json");
  const repinnedTasks = JSON.parse(
    JSON.stringify(tasks).replaceAll(version("new\n").sha256, version("better\n").sha256),
  );
  for (const [name, rule, forge] of [
    ["a file that the event hides", "EVIDENCE_FALSE", () => forger.copy(change, { key, files: { "evil.js": EVIL } })],
    ["other bytes than it names", "EVIDENCE_FALSE", () => forger.copy(change, { key, files: { "src/a": EVIL } })],
    [
      "a review that stays in force",
      "RECORD_WRONG",
      () => forger.copy(change, { key, records: { "state.json": (state) => ({ ...state, tasks: repinnedTasks }) } }),
    ],
    ["no signature", "APPROVAL_UNSIGNED", () => forger.copy(change)],
  ])
    await t.test(name, () => {
      const forged = forge();
      forger.setBranch(forged);
      assert.equal(repo.refused("VERIFY_FAILED", "verify", forged).rule, rule);
      assert.match(refusedPush(repo, `${forged}:refs/heads/${repo.branch}`), new RegExp(rule));
    });
});
