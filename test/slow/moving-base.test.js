// What the base does while a run is under way gets nothing past its reviews, and supersedes nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Forger } from "../support/forgery.js";
import { gate, project, review, sha256, started, work } from "../support/sandbox.js";

const LINES = Array.from({ length: 20 }, (_, index) => `line ${index}\n`).join("");
const resolver = (repo) => repo.claim(repo.team("next").tasks[0].id);

function approved(t, changes) {
  const tasks = [work("a", { write: ["a", "b"] }), review("r", ["a"]), gate("ship", ["r"])];
  const repo = started(t, tasks, { files: { "a/old.js": LINES } });
  repo.deliver("TASK-a", changes);
  repo.deliver("TASK-r", {}, "--verdict", "pass");
  repo.approve("TASK-ship");
  return repo;
}

function assertAskedAgain(repo, paths) {
  for (const task of ["TASK-r", "TASK-ship"]) {
    const { files, pins } = repo.team("diff", task);
    for (const path of paths) assert.ok(files.includes(path), `${task} pins ${path}`);
    if (task === "TASK-r") repo.deliver(task, {}, "--verdict", "pass");
    else repo.approve(task, "--pins", pins);
  }
}

test("pins follow the run's work to where the base has moved it", (t) => {
  const repo = approved(t, { "a/old.js": `${LINES}change\n`, "a/new.js": "reviewed\n" });
  repo.git("mv", "a", "src");
  repo.git("commit", "-qm", "rename");
  repo.exits(1, "land");
  repo.team("sync");
  resolver(repo).write({ "src/new.js": "other\n" }).team("finish");
  assertAskedAgain(repo, ["src/new.js", "src/old.js"]);
  repo.team("land");
  assert.equal(repo.team("verify").runs[0].mode, "history");
});

test("a rename without a conflict cannot land until it has been reviewed under the new name", (t) => {
  const repo = approved(t, { "a/old.js": `${LINES}change\n` });
  repo.git("mv", "a/old.js", "a/renamed.js");
  repo.git("commit", "-qm", "rename");
  repo.refused("LAND_CHANGES_PINS", "land");
  assert.deepEqual(repo.team("sync").conflicts, []);
  assertAskedAgain(repo, ["a/renamed.js"]);
  repo.team("land");
});

test("a resolver's file is reviewed and approved, though no pinned file has changed", (t) => {
  const repo = approved(t, { "a/old.js": null, "b/old.js": LINES });
  repo.commit({ "a/added.js": "from the base\n" });
  assert.deepEqual(repo.team("sync").conflicts, ["b/added.js"]);
  resolver(repo).write({ "b/added.js": "other\n" }).team("finish");
  assertAskedAgain(repo, ["b/added.js"]);
  repo.team("land", "--squash");
  repo.git("branch", "-D", repo.branch);
  assert.equal(repo.team("verify").runs[0].mode, "records");
});

test("a resolver is told of conflicts without markers, and may not leave a file that git set aside", (t) => {
  const repo = started(t, [work("a", { write: ["config", "f", "g"] })], { files: { f: "1\n", g: "\0a" } });
  repo.deliver("TASK-a", { config: "run\n", f: null, g: "\0run" });
  const base = repo.commit({ "config/x": "main\n", f: "main\n", g: "\0main" });
  const [setAside] = repo.team("sync").conflicts;
  const tree = resolver(repo);
  const sheet = tree.sh(`cat ${tree.claim.sheet}`);
  for (const told of ["(file/directory)", "(modify/delete): f", "binary files: g", `git show ${base}:FILE`])
    assert.ok(sheet.includes(told), told);
  assert.deepEqual(tree.refused("HANDOFF_REFUSED", "finish").codes, ["CHECK_FAILED"]);
  tree.write({ [setAside]: null, "config/run": "run\n" }).team("finish");
  repo.team("land");
  assert.equal(repo.git("ls-files", "config*"), "config/run\nconfig/x");
});

test("after a sync the same plan changes nothing, and other inputs do", (t) => {
  const plan = (inputs) => [work("a", { inputs }), work("b", { needs: ["TASK-a"] })];
  const repo = started(t, plan(["lib"]), { files: { "lib/x.js": "1\n" } });
  repo.deliver("TASK-a", { "a/f": "1\n" });
  repo.commit({ "lib/y.js": "2\n" });
  repo.team("sync");
  assert.equal(repo.team("replan", repo.plan(plan(["lib"]))).recorded, false);
  assert.deepEqual(repo.team("replan", repo.plan(plan(["lib", "lib/y.js"]))).superseded, ["TASK-a"]);
});

test("a merge driver plays no part in a sync, and a file that one merged is reported as unchecked", (t) => {
  const files = { "deps/lock": LINES, ".gitattributes": "lock merge=ours\n" };
  const repo = started(t, [work("deps")], { files });
  repo.git("config", "merge.ours.driver", "true");
  repo.deliver("TASK-deps", { "deps/lock": `${LINES}run\n` });
  repo.commit({ "deps/lock": `main\n${LINES}` });
  repo.team("sync");
  const forger = new Forger(repo);
  const sync = forger.at("sync");
  const [merged, other] = [`main\n${LINES}run\n`, `${LINES}run\nmain\n`];
  assert.equal(`${repo.git("show", `${sync}:deps/lock`)}\n`, merged);

  const driven = (name) => [name, forger.text(sync, name).replaceAll(sha256(merged), sha256(other))];
  const records = Object.fromEntries(["event.json", "state.json"].map(driven));
  forger.setBranch(forger.copy(sync, { files: { "deps/lock": other }, records, parents: [`${sync}^`, `${sync}^2`] }));
  assert.deepEqual(repo.team("verify").runs[0].unchecked, ["deps/lock"]);
});

test("after the base is amended, land points to sync", (t) => {
  const repo = project(t);
  repo.commit({ notes: "1\n" }, "tpyo");
  repo.start([work("a")]);
  repo.deliver("TASK-a", { "a/f": "1\n" });
  repo.git("commit", "-q", "--amend", "-m", "typo");
  repo.paste(repo.refused("BASE_DIVERGED", "land"));
  assert.ok(repo.team("land").commit);
});
