import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, review, started, work } from "../support/sandbox.js";

const poem = (first, last) => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`;
const files = { "poem.txt": poem(1, 9) };
const plan = [
  work("poem", { write: ["poem.txt"] }),
  work("own"),
  review("poem-check", ["poem"]),
  review("own-check", ["own"]),
  gate("ship", ["poem-check", "own-check"]),
];

/** Takes a run to completion. It changes the poem if given one, and always a file of its own. */
function complete(repo, name, text) {
  const run = ["--run", repo.start(plan, { goal: name })];
  repo
    .claim("TASK-poem", ...run)
    .write(text ? { "poem.txt": text } : {})
    .team("finish", "--summary", "Write the files");
  repo
    .claim("TASK-own", ...run)
    .write({ [`own/${name}`]: name })
    .team("finish");
  for (const task of ["TASK-poem-check", "TASK-own-check"])
    repo.claim(task, ...run).team("finish", "--verdict", "pass");
  repo.approve("TASK-ship", ...run);
  return run;
}

test("two runs from one base land in turn when they touch different files", (t) => {
  const repo = project(t, { files });
  const runs = [complete(repo, "first", poem("one", 9)), complete(repo, "second")];
  repo.refused("SEVERAL_RUNS", "land");
  for (const run of runs) repo.team("land", ...run);
  assert.deepEqual(
    [repo.read("poem.txt"), repo.read("own/first"), repo.read("own/second")],
    [poem("one", 9), "first", "second"],
  );
});

test("when two runs touch one file, only its pins are asked about again", (t) => {
  const repo = project(t, { files });
  const [first] = [complete(repo, "first", poem("one", 9)), complete(repo, "second", poem(1, "nine"))];
  repo.team("land", ...first);
  repo.paste(repo.refused("LAND_CHANGES_PINS", "land"));
  assert.deepEqual(repo.states(), {
    poem: "done",
    own: "done",
    "poem-check": "ready",
    "own-check": "done",
    ship: "pending",
  });

  const reviewer = repo.claim("TASK-poem-check");
  assert.match(reviewer.sh(`cat '${reviewer.claim.sheet}'`), /^ {4}-1\n {4}\+one$/m);
  reviewer.team("finish", "--verdict", "pass");
  repo.refused("RUN_UNFINISHED", "land");
  repo.approve("TASK-ship");
  repo.team("land");
  assert.equal(repo.read("poem.txt"), poem("one", "nine"));
});

test("a conflict becomes a task that is scoped to it and comes first", (t) => {
  const repo = project(t, { files });
  complete(repo, "run", poem("ours", 9));
  repo.commit({ "poem.txt": poem("theirs", 9) });
  repo.refused("LAND_CONFLICT", "land");
  assert.deepEqual(repo.team("sync").conflicts, ["poem.txt"]);

  const [{ id }, ...others] = repo.team("next").tasks;
  assert.deepEqual(others, []);
  const resolver = repo.claim(id);
  assert.deepEqual(resolver.refused("HANDOFF_REFUSED", "finish").codes, ["CHECK_FAILED"]);
  resolver.write({ "poem.txt": poem("both", 9) }).team("finish");
  repo.deliver("TASK-poem-check", {}, "--verdict", "pass");
  repo.approve("TASK-ship");
  repo.team("land");
  assert.equal(repo.read("poem.txt"), poem("both", 9));
});

test("sync waits for open attempts, and records nothing if the base has not moved", (t) => {
  const repo = started(t, plan, { files });
  assert.equal(repo.team("sync").merged, false);
  repo.claim("TASK-own");
  repo.commit({ "new.txt": "x" });
  repo.refused("SYNC_BUSY", "sync");
  assert.deepEqual(repo.events(), ["start", "claim TASK-own"]);
});

test("a squash lands one commit with the record, and keeps the run's branch", (t) => {
  const repo = project(t, { files });
  const before = repo.git("rev-parse", "HEAD");
  complete(repo, "run", poem("one", 9));
  repo.team("land", "--squash");
  assert.equal(repo.git("log", "-1", "--format=%P"), before);
  assert.equal(repo.team("status").landed, true);
  repo.team("clean");
  assert.equal(repo.git("diff", "HEAD", repo.branch, "--", "poem.txt"), "");
  const record = JSON.parse(repo.read(`.team-orchestrator/landed/${repo.id}.json`));
  assert.equal(record.tip, repo.git("rev-parse", repo.branch));
});
