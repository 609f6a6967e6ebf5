import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { gate, review, started, work } from "../support/sandbox.js";

const pass = ["--verdict", "pass"];
const waiting = (repo) => repo.team("status").tasks.find(({ pins }) => pins);

test("a pin made in an LF clone holds in an autocrlf clone, and one changed byte voids it", (t) => {
  const repo = started(t, [
    work("a"),
    review("check", ["a"]),
    work("later", { write: ["a/**"], needs: ["TASK-check"] }),
    gate("ship", ["later"]),
  ]);
  repo.deliver("TASK-a", { "a/file.txt": "one\ntwo\n" });
  repo.deliver("TASK-check", {}, ...pass);
  const { pins } = JSON.parse(
    repo.git("show", `${repo.branch}:.team-orchestrator/runs/${repo.id}/results/TASK-check.1.json`),
  );
  assert.deepEqual(pins, [
    { path: "a/file.txt", mode: "100644", sha256: createHash("sha256").update("one\ntwo\n").digest("hex") },
  ]);

  for (const [name, text, expected] of [
    ["same", "one\r\ntwo\r\n", "done"],
    ["changed", "one\r\ntwO\r\n", "ready"],
  ]) {
    repo.git("clone", "-q", "-c", "core.autocrlf=true", ".", `../${name}`);
    const clone = repo.at(`../${name}`);
    clone.git("branch", repo.branch, `origin/${repo.branch}`);
    const agent = clone.claim("TASK-later");
    assert.equal(agent.read("a/file.txt"), "one\r\ntwo\r\n");
    agent.write({ "a/file.txt": text }).team("finish", "--summary", "Written again");
    assert.equal(clone.states().check, expected);
  }
});

test("a deletion and a mode are pinned too", (t) => {
  const repo = started(t, [work("a"), review("check", ["a"]), work("b", { write: ["a/**"], needs: ["TASK-check"] })], {
    files: { "a/old": "1", "a/tool": "1" },
  });
  repo.deliver("TASK-a", { "a/old": null, "a/tool": "2" });
  repo.deliver("TASK-check", {}, ...pass);
  const agent = repo.claim("TASK-b").write({ "a/old": "1" });
  agent.sh("chmod +x a/tool");
  assert.equal(agent.team("finish").state, "active");
  assert.deepEqual(repo.team("status").tasks[1].stale, ["a/old", "a/tool"]);
});

test("approving after the content changed is refused", (t) => {
  const repo = started(t, [
    work("a"),
    gate("ok", ["a"]),
    work("other", { write: ["a/**"] }),
    gate("ship", ["ok", "other"]),
  ]);
  repo.deliver("TASK-a", { "a/file": "shown" });
  const shown = waiting(repo).pins;
  repo.deliver("TASK-other", { "a/file": "unseen" });
  const answer = ["approve", "TASK-ok", "--quote", "Fine", "--ref", "test"];
  repo.refused("PINS_CHANGED", ...answer, "--pins", shown);
  assert.match(repo.paste(repo.refused("PINS_CHANGED", ...answer)), /^\+unseen/m);
  repo.team(...answer, "--pins", repo.team("diff", "TASK-ok").pins);
  assert.equal(repo.states().ok, "done");
});

test("an approval survives the tasks that it released, and lapses at any other's change", (t) => {
  const write = ["a/**"];
  const repo = started(t, [
    work("a"),
    gate("ok", ["a"]),
    work("released", { write, needs: ["TASK-ok"] }),
    work("other", { write }),
    work("end", { needs: ["TASK-released", "TASK-other"] }),
  ]);
  repo.deliver("TASK-a", { "a/file": "1" });
  repo.approve("TASK-ok");
  repo.deliver("TASK-released", { "a/file": "2" });
  assert.equal(repo.states().ok, "done");
  repo.deliver("TASK-other", { "a/file": "3" });
  assert.deepEqual(repo.states(), { a: "done", ok: "waiting", released: "done", other: "done", end: "pending" });
});

test("a stale review reopens once, just before the gate, and sends back the task that made the change", (t) => {
  const write = ["a/**"];
  const repo = started(t, [
    work("a"),
    review("check", ["a"]),
    work("b", { write, needs: ["TASK-check"] }),
    work("c", { needs: ["TASK-b"] }),
    gate("ship", ["c"]),
  ]);
  repo.deliver("TASK-a", { "a/file": "1\n" });
  repo.deliver("TASK-check", {}, ...pass);
  repo.deliver("TASK-b", { "a/file": "2\n" });
  assert.deepEqual(
    repo.team("next").tasks.map(({ id }) => id),
    ["TASK-c"],
  );
  repo.deliver("TASK-c", {}, "--summary", "Nothing to change");
  assert.deepEqual(repo.states(), { a: "done", check: "ready", b: "done", c: "done", ship: "pending" });
  assert.deepEqual(repo.deliver("TASK-check", {}, "--verdict", "rework", "--issue", "2 is wrong").reworked, ["TASK-b"]);
  assert.equal(repo.states().a, "done");
});

test("a handoff is refused when a pinned input has changed under it", (t) => {
  const repo = started(t, [
    work("reader", { inputs: ["README.md"] }),
    work("writer", { write: ["README.md"] }),
    gate("ship", ["reader", "writer"]),
  ]);
  const reader = repo.claim("TASK-reader");
  repo.deliver("TASK-writer", { "README.md": "changed" });
  const { problems } = reader.refused("HANDOFF_REFUSED", "finish");
  assert.deepEqual(
    problems.map(({ code }) => code),
    ["PIN_CHANGED"],
  );
  reader.paste({ action: problems[0].summary });
  assert.equal(repo.deliver("TASK-reader", {}, "--summary", "Nothing to change").attempt, 2);
});

test("silence, an agent and a bare command never approve", (t) => {
  const repo = started(t, [work("a"), gate("ship", ["a"])]);
  const agent = repo.claim("TASK-a");
  agent.team("finish", "--summary", "Nothing to change");
  const answer = ["approve", "TASK-ship", "--quote", "Yes", "--ref", "me"];
  agent.refused("PERSON_ONLY", ...answer);
  repo.at(".", { TEAM_TASK: "TASK-a" }).refused("PERSON_ONLY", ...answer);
  repo.refused("ANSWER_NEEDED", "approve", "TASK-ship", "--quote", " ", "--ref", "me");
  repo.refused("GATE_NOT_CLAIMABLE", "claim", "TASK-ship");
  repo.refused("RUN_UNFINISHED", "land");
  repo.sh(repo.team("status").next);
  assert.equal(repo.team("status").state, "complete");
});
