// A warm worktree must be the same as a fresh one. These tests try to tell them apart.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { test } from "node:test";
import { contentsOf, linesOf, pooled } from "../support/pool.js";
import { gate, project, work } from "../support/sandbox.js";

const plan = (names, more) => [...names.map((name) => work(name, more)), gate("ship", names)];
const inode = (folder, path) => `${statSync(folder.path(path)).ino} ${statSync(folder.path(path)).birthtimeMs}`;
const poolOf = (repo) => repo.at("../app.team/.pool").at(readdirSync(repo.path("../app.team/.pool"))[0]);
const entries = (repo, kind) => readdirSync(poolOf(repo).root).filter((name) => name.startsWith(kind));

/** Ends an attempt, lets `team clean` take its worktree, and claims the task again. */
function again(repo, task = "TASK-a") {
  repo.team("release", task);
  assert.deepEqual(repo.team("clean").kept, []);
  return repo.claim(task);
}

test("nothing that an attempt does to its dependencies reaches the next", (t) => {
  const repo = pooled(t);
  repo.start(plan(["a"]));
  let agent = repo.claim("TASK-a");
  const fresh = contentsOf(agent);
  const mendable = {
    nothing: "true",
    "an edit that keeps size and time":
      "f=left/lib/index.js; cp -p $f ../old; echo LEFT > $f; touch -r ../old $f; rm ../old",
    "new files and a cache": "mkdir -p .cache/x left/lib/new; touch .cache/x/y left/lib/extra.js",
    "removed files": "rm -r left/lib/index.js right alias",
    "swapped packages": "mv left x; mv right left; mv x right",
    modes: "chmod -x .bin/show; chmod 700 left/lib .",
    "a link in place of a folder": 'rm -r left; ln -s "$HOME" left; rm alias; ln -s right alias',
    "an edit to what was a hard link": "echo poisoned > linked",
    "an edit to a script that names the worktree": "echo 'exit 0' > .bin/show",
  };
  for (const [what, command] of Object.entries(mendable)) {
    const before = inode(agent, "node_modules");
    agent.at("node_modules").sh(command);
    agent = again(repo);
    assert.deepEqual(contentsOf(agent), fresh, what);
    assert.equal(inode(agent, "node_modules"), before, `${what}: the same copy is used again`);
  }
  for (const command of ["rm -r node_modules", "rm -r node_modules; mkdir node_modules; touch node_modules/version"]) {
    agent.sh(command);
    agent = again(repo);
    assert.deepEqual(contentsOf(agent), fresh, command);
  }
  assert.equal(agent.write({ "src/code": "mine" }).sh("node_modules/.bin/show; cat node_modules/own/code"), "minemine");
  assert.deepEqual(
    [linesOf(repo, "installs").length, repo.read("../store"), repo.has("../home/.gitconfig")],
    [1, "stored", true],
  );
});

test("an edit to a dependency reaches neither the tool's store nor a parallel attempt", async (t) => {
  const repo = pooled(t);
  repo.start(plan(["a", "b", "c"]));
  const claims = await Promise.all(["a", "b"].map((name) => repo.spawn("claim", `TASK-${name}`, "--json").ended));
  const [first] = linesOf(repo, "installs");
  const other = repo.at(claims.map(({ stdout }) => JSON.parse(stdout).worktree).find((path) => path !== first));
  const fresh = contentsOf(other);
  repo.at(first).sh("echo poisoned > node_modules/linked; echo poisoned > node_modules/version");
  assert.deepEqual([contentsOf(other), contentsOf(repo.claim("TASK-c"))], [fresh, fresh]);
  assert.deepEqual([linesOf(repo, "installs"), repo.read("../store")], [[first], "stored"]);
});

test("nothing that an attempt leaves among the sources reaches the next", (t) => {
  const repo = pooled(t, { sources: 500 });
  repo.start(plan(["a"]));
  let agent = repo.claim("TASK-a");
  const fresh = contentsOf(agent);
  const kept = inode(agent, "src/m4/file-number-4.js");
  const tricks = [
    "mkdir -p dist src/dist empty/folder && touch dist/built src/dist/built",
    "git init -q src/m0; chmod 700 src/m1; chmod 444 src/m2/file-number-2.js",
    "git update-index --skip-worktree src/code; cp -p src/code ../old; printf CODE > src/code; touch -r ../old src/code",
    "git update-index --assume-unchanged version; echo 2 > version",
    `node -e 'require("net").createServer().listen("src/m3/socket", () => process.kill(process.pid, 9))' || true`,
  ];
  for (const trick of tricks) {
    agent.sh(`${trick}; rm -f ../old`);
    agent = again(repo);
    assert.deepEqual(contentsOf(agent), fresh, trick);
    assert.equal(inode(agent, "src/m4/file-number-4.js"), kept, `${trick}: the same files are used again`);
    assert.equal(agent.sh("git status --porcelain; git ls-files -v | grep -v ^H || true"), "");
  }
});

test("kept files are written again when git would convert them otherwise", (t) => {
  const repo = pooled(t, { sources: 500, files: { "a.txt": "a\n", "b.md": "b\n" } });
  repo.start(plan(["a", "b"], { write: [".gitattributes"] }));
  repo.deliver("TASK-a", { ".gitattributes": "*.txt eol=crlf\n" });
  repo.team("clean");
  assert.equal(repo.claim("TASK-b").read("a.txt"), "a\r\n");
  repo.write({ ".git/info/attributes": "*.md eol=crlf\n" });
  assert.equal(again(repo, "TASK-b").read("b.md"), "b\r\n");
});

test("a folder that a process is still in goes to nobody else", (t) => {
  const repo = pooled(t, { sources: 500 });
  repo.start(plan(["a"]));
  const agent = repo.claim("TASK-a");
  const folders = ["src", "node_modules/left"];
  const before = folders.map((path) => inode(agent, path));
  for (const path of folders) {
    const child = spawn("sleep", ["300"], { cwd: agent.path(path), env: repo.env });
    t.after(() => child.kill());
  }
  const next = again(repo);
  for (const [index, path] of folders.entries()) assert.notEqual(inode(next, path), before[index], path);
});

test("the install runs again only when what it goes by has changed, also in a later run", (t) => {
  const repo = pooled(t);
  const versionAfter = (files, variables) => {
    repo.commit(files);
    repo.start(plan(["a"]));
    const version = repo.at(".", variables).claim("TASK-a", "--run", repo.id).read("node_modules/version");
    return [version, linesOf(repo, "installs").length];
  };
  assert.deepEqual(versionAfter({ "src/code": "1" }), ["1", 1]);
  assert.deepEqual(versionAfter({ "src/code": "2" }), ["1", 1]);
  assert.deepEqual(versionAfter({ version: "2" }), ["2", 2]);
  assert.deepEqual(versionAfter({ version: "1" }), ["1", 2]);
  assert.deepEqual(versionAfter({ "patches/left.patch": "new" }), ["1", 3]);
  assert.deepEqual(versionAfter({ "src/code": "3" }, { NODE_ENV: "production" }), ["1", 4]);
  assert.deepEqual(versionAfter({ "install.sh": `${repo.read("install.sh")}true\n` }), ["1", 5]);
  assert.equal(entries(repo, "install").length, 2);
});

test("a pool that somebody has changed is not trusted", (t) => {
  const repo = pooled(t, { sources: 500 });
  repo.start(plan(["a"]));
  const fresh = contentsOf(repo.claim("TASK-a"));
  repo.team("release", "TASK-a");
  repo.team("clean");
  poolOf(repo).sh(
    "rm -r */files/node_modules/left; for each in checkout*/files; do echo x > $each/src/code; touch $each/new; done",
  );
  assert.deepEqual(contentsOf(repo.claim("TASK-a")), fresh);
  assert.deepEqual(contentsOf(again(repo)), fresh);
  assert.equal(linesOf(repo, "installs").length, 2);
});

test("an install that builds from the sources is never kept", (t) => {
  const builds = {
    dist: "mkdir dist && cp src/code dist/code",
    "local/key": "cat src/code >> local/key",
    "node_modules/program": `printf '\\0%s' "$PWD" > node_modules/program`,
  };
  for (const [path, command] of Object.entries(builds)) {
    const repo = pooled(t, {
      worktrees: { install: `./install.sh && ${command}` },
      files: { ".worktreeinclude": "local/\n" },
    });
    repo.write({ "local/key": "copied" });
    repo.start(plan(["a"]));
    repo.claim("TASK-a");
    again(repo);
    assert.equal(linesOf(repo, "installs").length, 2);
    assert.ok(repo.exec("team", ["doctor"]).stdout.includes(`or on its place: ${path}\n`));
  }
});

test("a project's own install scripts see each worktree's sources", (t) => {
  const scripts = {
    dist: "mkdir -p dist && cp src/code dist/code",
    node_modules: "mkdir -p node_modules && cp src/code node_modules/code",
  };
  for (const [folder, postinstall] of Object.entries(scripts)) {
    const lock = { lockfileVersion: 3, packages: { "": {} } };
    const files = {
      "package.json": JSON.stringify({ scripts: { postinstall } }),
      "package-lock.json": JSON.stringify(lock),
    };
    const repo = project(t, { files: { ...files, "src/code": "old", ".gitignore": "dist\nnode_modules\n" } });
    repo.start([work("a", { write: ["src/**"] }), work("b", { needs: ["TASK-a"] })]);
    repo.deliver("TASK-a", { "src/code": "new" });
    assert.equal(repo.claim("TASK-b").read(`${folder}/code`), "new");
    assert.equal(entries(repo, folder === "dist" ? "install" : "refused").length, 1);
  }
});

test("the last checks see nothing that an agent has had, and no output of earlier checks", (t) => {
  const poison = "echo fine > node_modules/left/lib/index.js; mkdir -p dist a; touch dist/built a/file";
  for (const check of ["grep fine node_modules/left/lib/index.js", "test -f dist/built"]) {
    const repo = pooled(t, { sources: 500 });
    const where = 'ls -di node_modules src >> "$TEAM_CHECKOUT/../seen"';
    const ended = repo.exits(3, "run", repo.plan(plan(["a"], { run: poison, checks: [where, check] })));
    assert.equal(ended.question.reason, "checks-failed", check);
    assert.equal(new Set(linesOf(repo, "seen")).size, 4, "the agent's folders and the checks' are different ones");
  }
});

test("checks that have passed on the same files do not run again", (t) => {
  const repo = pooled(t);
  const check = 'basename "$PWD" >> "$TEAM_CHECKOUT/../checked"';
  repo.start([work("a", { checks: [check] }), gate("ship", ["a"], { reworkTo: "TASK-a" })]);
  for (let round = 0; round < 3; round++) {
    if (round > 0) repo.team("reject", "TASK-ship", "--quote", "Again", "--ref", "test");
    repo.deliver("TASK-a", { "a/file": round === 1 ? "other" : "same" });
  }
  const clean = linesOf(repo, "checked").filter((name) => !name.startsWith("TASK-"));
  assert.deepEqual([clean.length, repo.states().ship], [2, "waiting"]);
});

test("attempts that have ended give up their dependencies, the pool is bounded, and clean empties it", (t) => {
  const names = ["a", "b", "c", "d"];
  const repo = pooled(t, { config: { limits: { jobs: 2 } } });
  repo.start(plan(names));
  const [a, b, c] = names.slice(0, 3).map((name) => repo.claim(`TASK-${name}`).write({ [`${name}/file`]: "work" }));
  const delivered = inode(a, "node_modules");
  a.team("finish");
  const d = repo.claim("TASK-d").write({ "d/file": "work" });
  assert.equal(inode(d, "node_modules"), delivered);
  b.team("release");
  c.team("release");
  d.team("finish", "--verdict", "blocked", "--question", "Which one?");
  for (const [index, agent] of [a, b, c, d].entries())
    assert.deepEqual([agent.has("node_modules"), agent.read(`${names[index]}/file`)], [false, "work"]);
  assert.equal(entries(repo, "spare").length, 2);

  const pool = poolOf(repo).root;
  assert.match(repo.exec("team", ["doctor"]).stdout, /The pool of worktrees holds 1 MB, in .*: team clean --pool/);
  assert.ok(!repo.team("clean").removed.includes(pool));
  assert.ok(repo.team("clean", "--pool").removed.includes(pool));
  assert.deepEqual([repo.has("../app.team/.pool"), b.read("b/file")], [false, "work"]);
});

test("an edit in the very second of the checkout is handed off, also with its size and time kept", (t) => {
  const edit = "cp -p src/code ../old; printf CODE > src/code; touch -r ../old src/code";
  // Under load the edit may come a second late, which proves nothing and does no harm.
  const repo = project(t, {
    files: Object.fromEntries(
      Array.from({ length: 500 }, (_, index) => [index ? `src/file-number-${index}` : "src/code", "code"]),
    ),
  });
  repo.start([work("a", { write: ["src/**"], run: `${edit}; sleep 1` })]);
  repo.team("run");
  assert.equal(repo.git("show", `${repo.branch}:src/code`), "CODE");
});
