// Claims in a shared run whose holder is dead or slow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { background, begun, HOLD, held, letGo, quick } from "../support/agents.js";
import { gate, until, work } from "../support/sandbox.js";
import { shared } from "../support/server.js";

const lease = (seconds) => ({ config: { limits: { lease: seconds } } });

test("a dead worker holds its claim until someone releases it", async (t) => {
  const { repo, server, run } = await shared(t, [held("a")]);
  const dying = background(t, server.clone("dying"), "work", run);
  await begun(repo, "a");
  process.kill(dying.pid, "SIGKILL");
  const heir = server.clone("heir");
  const waiting = background(t, heir, "work", run);
  await until(() => heir.has(`.git/team/runs/${run}/served`));
  assert.deepEqual(repo.states(), { a: "claimed" });
  repo.team("release", "TASK-a");
  assert.equal((await waiting.report).tasks[0].attempt, 2);
  letGo(repo);
});

test("when a lease runs out another worker releases the claim, and the late result is refused and kept", async (t) => {
  const { server, run, branch } = await shared(t, [quick("a"), gate("ship", ["a"])], lease(1));
  const slow = server.clone("slow");
  const attempt = slow.claim("TASK-a").write({ "a/out.txt": "late\n" });
  server.clone("heir").exits(3, "work", run);
  const { detail: saved } = attempt.refused("ATTEMPT_ENDED", "finish");
  assert.equal(slow.git("show", `${saved}:a/out.txt`), "late");
  assert.equal(server.bare.git("show", `${branch}:a/out.txt`), "attempt 2");
  assert.equal(server.bare.git("log", "--format=%an", "--grep=^Team-Event: release", branch), "heir");
});

test("a worker that loses its lease during the checks keeps its work on a branch", async (t) => {
  const checks = [`case $PWD in *slow*) ${HOLD};; esac`];
  const { repo, server, run } = await shared(t, [quick("a", { checks }), gate("ship", ["a"])], lease(1));
  const slow = server.clone("slow");
  const late = background(t, slow, "work", run);
  await begun(repo, "a");
  server.clone("heir").exits(3, "work", run);
  letGo(repo);
  assert.equal((await late.report).status, 3);
  assert.equal(slow.git("show", `team/work/${run}/TASK-a.1:a/out.txt`), "attempt 1");
});

test("a task that outlasts its lease again and again pauses the run", async (t) => {
  const { server, run } = await shared(t, [work("a", { run: HOLD })], lease(1));
  const workers = ["one", "two"].map((name) => background(t, server.clone(name), "work", run));
  for (const { report } of workers) assert.match((await report).question.text, /lease of 1 s ran out 3 times/);
});

test("a claimant's wrong clock does not shorten its lease", async (t) => {
  const { repo, server, run } = await shared(t, [quick("a"), quick("b"), gate("ship", ["a", "b"])], lease(600));
  repo.write({ "../past.cjs": 'Date.prototype.toISOString = () => "2001-01-01T00:00:00.000Z";' });
  const attempt = repo.at(".", { NODE_OPTIONS: `--require ${repo.path("../past.cjs")}` }).claim("TASK-a");
  const worker = background(t, server.clone("worker"), "work", run);
  await until(() => repo.states().b === "done");
  assert.equal(attempt.write({ "a/file": "1" }).team("finish").attempt, 1);
  assert.equal((await worker.report).status, 3);
});
