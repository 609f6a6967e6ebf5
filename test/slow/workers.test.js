// `team work` in several clones of one served repository.
import assert from "node:assert/strict";
import { test } from "node:test";
import { background, begun, held, letGo, quick } from "../support/agents.js";
import { gate, review, until, work } from "../support/sandbox.js";
import { served, shared } from "../support/server.js";

const PASS = `echo '{"summary":"Fine","verdict":"pass"}' > "$TEAM_RESULT"`;

test("a worker takes only its role's tasks, waits for them, and stops when a person is needed", async (t) => {
  const tasks = [quick("a"), review("check", ["a"], { run: PASS }), gate("ship", ["check"])];
  const { repo, server, run, branch } = await shared(t, tasks);
  const [builder, critic] = [server.clone("builder"), server.clone("critic")];
  critic.refused("ROLE_NOT_IN_RUN", "work", run, "--role", "reviwer");
  const reviewing = background(t, critic, "work", run, "--role", "Reviewer");
  await until(() => critic.has(`.git/team/runs/${run}/served`));
  assert.equal(builder.exits(3, "work", run, "--role", "implementer").state, "waiting");
  assert.equal((await reviewing.report).status, 3);
  const handoffs = server.bare.git("log", "--reverse", "--format=%an", "--grep=^Team-Event: handoff", branch);
  assert.equal(handoffs, "builder\ncritic");
  repo.approve("TASK-ship");
  assert.equal(builder.team("work", run).state, "complete");
});

test("a plan's commands run only in a clone that was told to serve it", async (t) => {
  const checks = ['pwd >> "$HOME/checked"'];
  const { repo, server, run } = await shared(t, [quick("a", { checks }), gate("go", ["a"]), gate("ship", ["go"])]);
  const other = repo.team("start", repo.plan([quick("other")]), "--shared").run;
  const reader = server.clone("reader");
  reader.refused("SEVERAL_RUNS", "status");
  reader.team("status", "--run", run);
  reader.refused("RUN_NOT_SERVED", "run");
  reader.exits(2, "work");

  repo.exits(3, "work", run);
  assert.deepEqual(repo.states("--run", other), { other: "ready" });
  reader.approve("TASK-go");
  assert.doesNotMatch(repo.read("../home/checked"), /reader/);
  assert.equal(repo.exits(3, "work", run).tasks[2].state, "waiting");
});

test("run --shared starts a run and works on it, and waits for what another clone holds", async (t) => {
  const { repo, server } = await served(t);
  const plan = repo.plan([work("hand"), held("a"), quick("end", { needs: ["TASK-a", "TASK-hand"] })]);
  const running = background(t, repo, "run", "--shared", plan);
  await begun(repo, "a");
  const other = server.clone("other");
  const attempt = other.claim("TASK-hand");
  letGo(repo);
  await until(() => other.states().a === "done");
  attempt.write({ "hand/out.txt": "1\n" }).team("finish");
  assert.equal((await running.report).state, "complete");
});

test("a worker rides out a restart of the server, and its agent runs once", async (t) => {
  const { repo, server, run, branch } = await shared(t, [held("a")]);
  const worker = background(t, server.clone("worker"), "work", run);
  await begun(repo, "a");
  await server.stop();
  letGo(repo);
  await until(() => worker.output.stderr.includes("REMOTE_AWAITED"));
  await server.start();
  assert.equal((await worker.report).status, 0);
  assert.deepEqual(server.events(branch), ["start", "claim", "handoff", "complete"]);
});

test("a worker that is interrupted during an outage ends, and the next one frees its task", async (t) => {
  const { repo, server, run, branch } = await shared(t, [held("a")]);
  const clone = server.clone("worker");
  const worker = background(t, clone, "work", run);
  await begun(repo, "a");
  await server.stop();
  await until(() => worker.output.stderr.includes("REMOTE_AWAITED"));
  process.kill(worker.pid, "SIGINT");
  assert.equal((await worker.report).status, 130);
  await server.start();
  clone.team("work", run);
  assert.equal(server.bare.git("show", `${branch}:a/out.txt`), "attempt 1\nattempt 2");
});

test("a pause from another clone stops the agent, and a deleted run stops the worker; both save the work", async (t) => {
  const { repo, server, run, branch } = await shared(t, [held("a"), held("b", { needs: ["TASK-a"] })]);
  const clone = server.clone("worker");
  const paused = background(t, clone, "work", run);
  await begun(repo, "a");
  repo.team("pause");
  assert.equal((await paused.report).state, "paused");
  repo.team("resume");

  const stranded = background(t, clone, "work", run);
  await begun(repo, "b");
  assert.equal(server.bare.git("show", `${branch}:a/out.txt`), "attempt 1\nattempt 2");
  server.bare.git("update-ref", "-d", `refs/heads/${branch}`);
  assert.equal((await stranded.report).error.code, "RUN_DELETED");
  assert.equal(clone.git("show", `team/work/${run}/TASK-b.1:b/out.txt`), "attempt 1");
  assert.equal(server.bare.git("for-each-ref", "refs/heads/team"), "");
});

test("before the final gate a worker takes in the remote's base, never its own", async (t) => {
  const { repo, server, run, branch } = await shared(t, [quick("a"), gate("ship", ["a"])]);
  const worker = server.clone("worker");
  worker.commit({ "private.txt": "mine\n" });
  const colleague = server.clone("colleague");
  colleague.commit({ "public.txt": "ours\n" });
  colleague.git("push", "-q");
  worker.exits(3, "work", run);
  assert.deepEqual(server.bare.git("ls-tree", "--name-only", branch).match(/\w+\.txt/g), ["public.txt"]);
  repo.approve("TASK-ship");
  repo.paste(repo.refused("BEHIND_SHARED_BASE", "land"));
  repo.team("land");
});
