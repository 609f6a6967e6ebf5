// No command drops work that was never delivered, whatever the checks, the set-up or git's settings do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project, started, work } from "../support/sandbox.js";

const BLOCK = `echo '{"summary":"Which one?","verdict":"blocked"}' > $TEAM_RESULT`;
const atTip = (repo, path) => repo.git("show", `${repo.branch}:${path}`);

function withSubmodule(t, setup = "git submodule update --init") {
  const repo = project(t);
  repo.git("config", "--global", "protocol.file.allow", "always");
  repo.sh("git init -q ../dep && cd ../dep && echo 1 > f && git add f && git commit -qm dep");
  repo.git("submodule", "add", repo.path("../dep"), "dep");
  repo.git("commit", "-qm", "add a submodule");
  repo.configure({ worktrees: { setup } });
  return repo;
}

test("looking at a complete run is no landing, and clean leaves its branch", (t) => {
  const repo = started(t, [work("a")]);
  repo.deliver("TASK-a", { "a/x": "work\n" });
  const looks = [
    () => repo.git("switch", "--detach", repo.branch),
    () => repo.git("switch", "-c", "look"),
    () => repo.commit({ note: "mine\n" }),
  ];
  for (const look of looks) {
    look();
    assert.equal(repo.team("status").landed, false);
    repo.refused("WRONG_BRANCH", "land");
    assert.ok(!repo.team("clean").removed.includes(repo.branch));
  }
  repo.git("switch", "--detach", "main");
  repo.git("branch", "-D", "look");
  repo.team("land");
  assert.ok(!repo.team("clean").removed.includes(repo.branch), "only a detached HEAD holds the landing");
  repo.git("switch", "-C", "main");
  assert.ok(repo.team("clean").removed.includes(repo.branch));
});

test("the latest run stays the default after clean has removed its branch", (t) => {
  const repo = started(t, [work("old")]);
  repo.team("cancel");
  repo.start([work("a")]);
  repo.deliver("TASK-a", { "a/x": "1\n" });
  repo.team("land");
  assert.ok(repo.team("clean").removed.includes(repo.branch));
  assert.equal(repo.team("status").run, repo.id);
});

test("an edit outside the scope that a check reformats is still work, and allow delivers it", (t) => {
  const checks = ["sed -i 's/ *$//' lib/util.js; echo made > lib/made.js"];
  const repo = started(t, [work("a", { checks })], { files: { "lib/util.js": "old\n" } });
  const tree = repo.claim("TASK-a").write({ "lib/util.js": "new  \n" });
  for (const _ of [1, 2]) assert.deepEqual(tree.refused("HANDOFF_REFUSED", "finish").codes, ["OUT_OF_SCOPE"]);
  repo.team("allow", "TASK-a", "lib");
  assert.deepEqual(tree.team("finish").files, ["lib/made.js", "lib/util.js"]);
  assert.equal(atTip(repo, "lib/util.js"), "new");
});

test("what is handed off is what the checks passed on", (t) => {
  const repo = started(t, [
    work("a", { checks: ["sed -i s/bad/good/ a/f", "grep good a/f"] }),
    work("b", { needs: ["TASK-a"], checks: ["echo more >> b/f"] }),
  ]);
  repo.deliver("TASK-a", { "a/f": "bad\n" });
  assert.equal(atTip(repo, "a/f"), "good");
  const tree = repo.claim("TASK-b").write({ "b/f": "1\n" });
  assert.deepEqual(tree.refused("HANDOFF_REFUSED", "finish").codes, ["CHECK_REWRITES"]);
});

test("what checks rewrite in a copy of the work is handed off too", (t) => {
  const repo = started(t, [work("a", { isolate: true, checks: ["sed -i s/bad/good/ a/f"] })]);
  repo.deliver("TASK-a", { "a/f": "bad\n" });
  assert.equal(atTip(repo, "a/f"), "good");
  assert.deepEqual(repo.team("land").kept, []);
});

test("shared text keeps the lines that two added blocks have in common", (t) => {
  const route = (name) => `- path: /${name}\n  auth: required\n`;
  const tasks = [work("a", { write: ["routes"] }), work("b", { write: ["routes"] })];
  const repo = started(t, [...tasks, work("z", { needs: ["TASK-a", "TASK-b"] })], {
    files: { routes: "top\n" },
    config: { shared: ["routes"] },
  });
  const trees = { a: repo.claim("TASK-a"), b: repo.claim("TASK-b") };
  for (const [name, tree] of Object.entries(trees)) tree.write({ routes: `top\n${route(name)}` }).team("finish");
  assert.equal(`${atTip(repo, "routes")}\n`, `top\n${route("b")}${route("a")}`);
});

test("tasks follow one another in a project with a submodule, also one that set-up builds in", (t) => {
  const repo = withSubmodule(t, "git submodule update --init && touch dep/built");
  const run = (name) => `mkdir ${name} && cp dep/f ${name}`;
  repo.start([work("a", { run: run("a") }), work("b", { run: run("b"), needs: ["TASK-a"] })]);
  assert.equal(repo.team("run").state, "complete");
  assert.equal(atTip(repo, "b/f"), "1");
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
});

test("an edit inside a submodule is refused at finish, and outlives release and clean", (t) => {
  const repo = withSubmodule(t);
  repo.start([work("a")]);
  const tree = repo.claim("TASK-a").write({ "dep/f": "fix\n" });
  const { codes, detail } = tree.refused("HANDOFF_REFUSED", "finish");
  assert.deepEqual(codes, ["CANNOT_STAGE"]);
  assert.match(detail, /dep\/f has changed/);
  repo.team("release", "TASK-a");
  repo.team("clean");
  assert.equal(tree.read("dep/f"), "fix\n");
});

for (const setting of ["core.ignoreStat", "core.splitIndex"]) {
  test(`${setting} hides no edit, before or after the agent's own git add`, (t) => {
    const repo = project(t, { files: { f: "", g: "" } });
    repo.git("config", setting, "true");
    const task = (name, needs) =>
      work(name, { needs, write: ["f", "g"], run: `echo ${name} | tee -a f >> g; git add g; echo again >> g` });
    repo.start([task("a", []), task("b", ["TASK-a"])]);
    repo.team("run");
    assert.deepEqual([atTip(repo, "f"), atTip(repo, "g")], ["a\nb", "a\nagain\nb\nagain"]);
  });
}

test("carry-over brings back an edit to a file that set-up changes too, and leaves nothing to clean", (t) => {
  const run = `if [ $TEAM_ATTEMPT -lt 3 ]; then echo $TEAM_ATTEMPT >> lock; rm -f gone; ${BLOCK}; fi`;
  const repo = started(t, [work("a", { write: ["lock", "gone"], run })], {
    files: { lock: "v1\n", gone: "x\n" },
    config: { worktrees: { setup: "sed -i s/v1/v2/ lock" } },
  });
  for (const _ of [1, 2]) {
    repo.exec("team", ["run"]);
    repo.sh(repo.team("status").next);
  }
  repo.team("run");
  assert.equal(atTip(repo, "lock"), "v2\n1\n2");
  assert.deepEqual(repo.team("land").kept, []);
  assert.equal(repo.has("gone"), false);
  assert.equal(repo.git("branch", "--list", "team/work/*"), "");
});

test("the sheet names the edits that could not be carried over, and their branch stays", (t) => {
  const repo = started(t, [work("a")]);
  const first = repo.claim("TASK-a").write({ "a/f": "1\n", extra: "2\n" });
  first.team("finish", "--verdict", "blocked", "--question", "Which one?");
  repo.team("resume");
  const second = repo.claim("TASK-a");
  assert.match(second.sh(`cat ${second.claim.sheet}`), /not in your worktree.*\n\n- `extra`\n\n/);
  assert.deepEqual(second.team("finish").files, ["a/f"]);
  assert.deepEqual(
    repo.team("land").kept.map(({ attempt }) => attempt),
    [1],
  );
});

test("a claim that died before it could answer is replaced, and brings in no released work", (t) => {
  const repo = started(t, [work("a")]);
  repo.claim("TASK-a").write({ "a/f": "given up\n" });
  repo.team("release", "TASK-a");
  repo.write({
    "../die.cjs":
      'const fs = require("fs"), write = fs.writeSync; fs.writeSync = (fd, ...rest) => (fd === 1 ? process.kill(process.pid, 9) : write(fd, ...rest));',
  });
  assert.equal(
    repo.at(".", { NODE_OPTIONS: `--require ${repo.path("../die.cjs")}` }).exec("team", ["claim", "TASK-a"]).status,
    null,
  );
  const agent = repo.claim("TASK-a");
  assert.deepEqual([agent.claim.attempt, agent.has("a/f")], [3, false]);
  repo.refused("ALREADY_CLAIMED", "claim", "TASK-a");
});

test("an ignored file is kept whether the rule names it, its folder, or a folder above the scope", (t) => {
  for (const rule of ["notes.txt", "/apps/web/", "/apps/"]) {
    const tasks = [work("a", { write: ["apps/web/src/*.txt"] })];
    const repo = started(t, tasks, { files: { ".gitignore": `${rule}\n` } });
    const { ignored } = repo.deliver("TASK-a", { "apps/web/src/notes.txt": "mine" }, "--summary", "Only notes");
    assert.deepEqual(ignored.paths, ["apps/web/src/notes.txt"], rule);
  }
});
