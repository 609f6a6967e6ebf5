// hooks/github-workers.yml: linted, and its own shell steps run as a runner would run them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { actionlint, needsActionlint } from "../support/actionlint.js";
import { begun, held, quick } from "../support/agents.js";
import { gate, PACKAGE } from "../support/sandbox.js";
import { shared } from "../support/server.js";

const WORKFLOW = readFileSync(join(PACKAGE, "hooks", "github-workers.yml"), "utf8");

function step(name, clone, run, worker = 1) {
  const script = parse(WORKFLOW).jobs.work.steps.find((each) => each.name === name).run;
  const env = { ...clone.env, RUN: run, WORKER: worker, RUNNER_TEMP: clone.env.HOME };
  const shell = spawn("bash", ["-e", "-c", script], { cwd: clone.root, env, stdio: "ignore" });
  return { shell, exit: once(shell, "exit").then(([code]) => code) };
}

test("the workers' workflow passes actionlint", needsActionlint, () => {
  assert.deepEqual(actionlint(WORKFLOW), []);
});

test("a matrix works a run up to its gate and succeeds; an unknown run fails the job", async (t) => {
  const { repo, server, run } = await shared(t, [quick("a"), quick("b"), gate("ship", ["a", "b"])]);
  const runners = [server.clone("one"), server.clone("two")];
  const exits = runners.map((clone, index) => step("Work", clone, run, index + 1).exit);
  assert.deepEqual(await Promise.all(exits), [0, 0]);
  assert.deepEqual(repo.states(), { a: "done", b: "done", ship: "waiting" });
  assert.equal(await step("Bundle undelivered work", runners[0], run).exit, 0);
  assert.ok(!repo.has("../home/undelivered.bundle"));
  assert.equal(await step("Work", runners[0], "RUN-000000000000").exit, 1);
});

test("a cancelled job frees its task and bundles the work", async (t) => {
  const { repo, server, run } = await shared(t, [held("a")]);
  const runner = server.clone("runner");
  const { shell, exit } = step("Work", runner, run);
  await begun(repo, "a");
  shell.kill("SIGINT");
  await exit;
  assert.deepEqual(repo.states(), { a: "ready" });
  assert.equal(await step("Bundle undelivered work", runner, run).exit, 0);
  repo.git("fetch", "-q", "../home/undelivered.bundle", "refs/heads/team/work/*:refs/heads/team/work/*");
  assert.equal(repo.git("show", `team/work/${run}/TASK-a.1:a/out.txt`), "attempt 1");
});
