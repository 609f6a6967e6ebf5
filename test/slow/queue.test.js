// `team run --land`, for one run and for all.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { background, begun, held, letGo } from "../support/agents.js";
import { completeRun, freshClone, RESOLVING, reviewed } from "../support/landing.js";
import { gate, project, until } from "../support/sandbox.js";

const CHECK = "test ! -e src/oil || test ! -e src/water";

test("ten runs over one file land with one command while main moves, but for one of two that are red together", async (t) => {
  const repo = project(t, { files: { "src/list": "first\n" }, config: { ...RESOLVING, checks: [CHECK] } });
  const base = repo.git("rev-parse", "HEAD");
  const names = ["a", "b", "oil", "c", "d", "e", "water", "f", "g", "h"];
  const runs = names.map((name) => {
    const script = `grep -qx ${name} src/list || echo ${name} >> src/list; echo ${name} > src/${name}`;
    return repo.start(reviewed(script, { checks: [CHECK] }), { goal: `Add ${name}` });
  });

  const queue = background(t, repo, "run", "--all", "--land", "--jobs", "3");
  const landings = () => Number(repo.git("rev-list", "--count", "--first-parent", "--merges", `${base}..main`));
  for (const count of [1, 3, 5]) {
    while (landings() < count && !queue.output.stdout) await sleep(250);
    // The commit is refused if it meets a landing at work on the index.
    const commit = `git add NEWS-${count} && git commit -qm "docs: news ${count}" NEWS-${count}`;
    await until(() => repo.write({ [`NEWS-${count}`]: "news\n" }).exec("sh", ["-c", commit]).status === 0);
  }
  const report = await queue.report;
  const heldBack = report.runs.filter(({ landed }) => !landed).map(({ run }) => names[runs.indexOf(run)]);
  assert.match(heldBack.join(), /^(oil|water)$/, JSON.stringify(report.runs.filter(({ landed }) => !landed)));
  assert.notEqual(report.status, 0);

  const expected = ["first", ...names.filter((name) => name !== heldBack[0])];
  assert.deepEqual(repo.read("src/list").trim().split("\n").sort(), expected.sort());
  assert.equal(repo.git("status", "--porcelain"), "");
  const clone = freshClone(repo);
  const commits = clone.git("rev-list", "--first-parent", `${base}..main`).split("\n");
  assert.equal(commits.length, 9 + 3);
  for (const commit of commits) clone.sh(`git checkout -q ${commit} && ${CHECK}`);
  const verified = clone.team("verify", "main").runs;
  assert.deepEqual(
    verified.map(({ mode, changedSince }) => [mode, changedSince]),
    Array(9).fill(["history", undefined]),
  );
});

test("one run goes through a conflict and a second review, and one at a gate waits for its person", (t) => {
  const repo = project(t, { files: { "src/list": "first\n" }, config: RESOLVING });
  const asking = repo.start([...reviewed("echo 1 > src/other"), gate("ship", ["look"])], { goal: "Ask" });
  const run = completeRun(repo, "Add ours", "echo ours >> src/list");
  repo.commit({ "src/list": "first\ntheirs\n" });
  assert.match(repo.sh(`team run --land --run ${run}`), /Landed RUN-\w+ on main/);
  assert.equal(repo.read("src/list"), "first\nours\ntheirs\n");
  assert.equal(repo.events("--run", run, "--event", "handoff", "--task", "TASK-look").length, 2);

  const [waiting] = repo.exits(3, "run", "--all", "--land").runs;
  assert.deepEqual([waiting.run, waiting.landed, waiting.report.state], [asking, undefined, "waiting"]);
  repo.approve("TASK-ship");
  assert.equal(repo.team("run", "--all", "--land").runs[0].landed.run, asking);
  assert.match(repo.sh("team run --all --land"), /No run is open/);
});

test("an interrupted queue lands nothing more, and goes on when it is started again", async (t) => {
  const repo = project(t);
  repo.start([held("a")]);
  const before = repo.git("rev-parse", "HEAD");
  const queue = background(t, repo, "run", "--all", "--land");
  await begun(repo, "a");
  process.kill(queue.pid, "SIGINT");
  assert.equal((await queue.report).status, 130);
  assert.equal(repo.git("rev-parse", "HEAD"), before);
  letGo(repo);
  repo.team("run", "--all", "--land");
  assert.ok(repo.has("a/out.txt"));
});
