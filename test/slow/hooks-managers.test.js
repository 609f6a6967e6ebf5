import assert from "node:assert/strict";
import { renameSync, rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import {
  addProgram,
  failHooks,
  installHusky,
  installLefthook,
  noting,
  ran,
  resultOf,
  tryCommit,
} from "../support/hooks.js";
import { project, repository, TEAM, work } from "../support/sandbox.js";

const BROKEN = { ".team-orchestrator/project.json": "{}" };
const script = (word) => `#!/bin/sh\n${noting(word)}\n`;
const scripts = (folder) => ({ [`${folder}/pre-commit`]: script("pre"), [`${folder}/commit-msg`]: script("msg") });
const lefthookJobs = (hook, word) => `${hook}:\n  jobs:\n    - run: '${noting(word)}'\n`;
const LEFTHOOK = lefthookJobs("pre-commit", "pre") + lefthookJobs("commit-msg", "msg");

const MANAGERS = {
  plain: (repo) => repo.write(scripts(".git/hooks")),
  husky: (repo) => installHusky(repo, { "pre-commit": `${noting("pre")}\nexit\n`, "commit-msg": noting("msg") }),
  "husky 8's layout": (repo) => {
    repo.commit(scripts(".husky"));
    repo.git("config", "core.hooksPath", ".husky");
  },
  lefthook: (repo) => installLefthook(repo, LEFTHOOK),
  "core.hooksPath": (repo) => {
    repo.commit(scripts(".githooks"));
    repo.git("config", "core.hooksPath", ".githooks");
  },
  "a global core.hooksPath": (repo) => {
    repo.write(scripts("../home/team/hooks")).git("config", "--global", "core.hooksPath", "~/team/hooks");
  },
  "a linked hook folder": (repo) => {
    repo.commit(scripts("tools"));
    rmSync(repo.path(".git/hooks"), { recursive: true, force: true });
    symlinkSync("../tools", repo.path(".git/hooks"));
  },
};

/** Every hook and setting, inside the repository and out. */
function hookFiles(repo) {
  const places = ".git/hooks* .git/config .husky .githooks tools ../home/team ../home/.gitconfig";
  return repo.sh(
    `find ${places} ! -type d 2>/dev/null | sort | while read -r f; do ls -l "$f" | cut -c1-10; echo "$f"; cat "$f" || :; done`,
  );
}

function assertOursRefuses(repo) {
  const { status, output } = tryCommit(repo, BROKEN);
  assert.equal(status, 1, output);
  assert.equal(output.match(/COMMIT_REFUSED/g)?.length, 1, output);
  repo.git("checkout", "HEAD", "--", ".team-orchestrator/project.json");
}

for (const [name, install] of Object.entries(MANAGERS)) {
  test(`the project's hooks run once and can refuse after a repeated init, and are back after uninstall: ${name}`, (t) => {
    const repo = repository(t);
    install(repo);
    const before = hookFiles(repo);
    ran(repo);
    repo.team("init");
    const again = repo.team("init");
    assert.deepEqual(again.files, []);
    assert.equal(again.hooks.installed, true);
    assert.deepEqual(
      again.hooks.hooks.filter((hook) => hook.project).map((hook) => hook.name),
      ["pre-commit", "commit-msg"],
    );
    assert.equal(repo.git("status", "--porcelain"), "");

    repo.commit({ x: "1" });
    assert.deepEqual(ran(repo), ["pre", "msg"]);
    assertOursRefuses(repo);
    failHooks(repo);
    assert.equal(tryCommit(repo, { x: "2" }).status, 1);
    failHooks(repo, false);

    assert.equal(repo.team("hooks", "uninstall").installed, false);
    assert.equal(hookFiles(repo), before);
    ran(repo);
    repo.commit(BROKEN);
    assert.deepEqual(ran(repo), ["pre", "msg"]);
  });

  test(`a new worktree with no node_modules refuses a bad commit, and runs the project's hooks once: ${name}`, (t) => {
    const repo = repository(t);
    install(repo);
    repo.team("init");
    repo.start([work("a"), work("b", { isolate: true }), work("c", { needs: ["TASK-a", "TASK-b"] })]);
    const worktree = repo.claim("TASK-a");
    assert.equal(worktree.has("node_modules"), false);
    assert.match(tryCommit(worktree, { stray: "1" }).output, /stray is outside the scope/);
    worktree.git("rm", "-qf", "stray");
    ran(repo);
    worktree.commit({ "a/x": "1" });
    assert.deepEqual(ran(repo), ["pre", "msg"]);
    worktree.commit(resultOf(worktree));
    assert.deepEqual(ran(repo), ["pre", "msg"]);
    repo.deliver("TASK-b", { "b/x": "1" });
    // Lefthook reads its configuration from the worktree, and an isolated one lacks it.
    assert.deepEqual(ran(repo), name === "lefthook" ? [] : ["pre"]);
    assert.deepEqual(repo.states(), { a: "done", b: "done", c: "ready" });
  });
}

test("a shared core.hooksPath stays as it was for other repositories, and for this one after a move", (t) => {
  const repo = repository(t, undefined, { name: "my [app]*" });
  MANAGERS["a global core.hooksPath"](repo);
  const shared = () => repo.sh("cd ../home && cat .gitconfig && ls team team/hooks && cat team/hooks/*");
  const before = shared();
  assert.match(repo.sh("team init"), /In this repository alone/);
  assert.equal(shared(), before);
  assertOursRefuses(repo);
  repo.write({ "../home/team/hooks/post-merge": script("merged") }).git("branch", "old", "HEAD^");
  repo.sh("git checkout -q old && git merge -q main");
  assert.deepEqual(ran(repo), ["merged"]);

  renameSync(repo.root, repo.path("../moved"));
  const moved = repo.at("../moved");
  moved.commit({ x: "1" });
  assert.deepEqual(ran(moved), ["pre", "msg"]);
  assert.equal(moved.team("hooks", "status").installed, false);
  moved.sh(/: (team .*)/.exec(moved.sh("team hooks"))[1]);
  assertOursRefuses(moved);
  assert.equal(moved.read(".git/config").match(/includeIf/g).length, 2);
});

test("a displaced hook keeps its name, its neighbours, its aliases and its input", (t) => {
  const repo = repository(t);
  repo.write({
    ".git/hooks/helper": noting('"$(basename "$0")"'),
    ".git/hooks/pre-commit": '#!/bin/sh\n. "$(dirname "$0")/helper"\n',
    "tools/push": `#!/usr/bin/env node\nconst fs = require("fs");\nfs.writeFileSync(process.env.HOME + "/ran", fs.readFileSync(0));`,
  });
  symlinkSync("pre-commit", repo.path(".git/hooks/post-checkout"));
  symlinkSync("../../tools/push", repo.path(".git/hooks/pre-push"));
  const before = hookFiles(repo);
  repo.team("init");
  const head = repo.commit({ x: "1" });
  repo.git("checkout", "-q", "--detach");
  assert.deepEqual(ran(repo), ["pre-commit", "post-checkout"]);
  repo.sh("git init -q --bare ../remote.git && git push -q ../remote.git main");
  assert.deepEqual(ran(repo), [`refs/heads/main ${head} refs/heads/main ${"0".repeat(40)}`]);
  repo.team("hooks", "uninstall");
  assert.equal(hookFiles(repo), before);
});

test("lines added to a shim run, and survive init and uninstall", (t) => {
  const repo = project(t);
  repo.sh(`echo '${noting("added")}' >>.git/hooks/pre-commit`);
  repo.team("init");
  repo.start([work("a")]);
  repo.deliver("TASK-a", { "a/x": "1" });
  repo.team("hooks", "uninstall");
  repo.commit(BROKEN);
  assert.deepEqual(ran(repo), ["added", "added"]);
});

test("team steps in front again when lefthook reinstalls its hooks", (t) => {
  const repo = repository(t);
  installLefthook(repo, LEFTHOOK);
  const install = `${repo.path("node_modules/.bin/lefthook")} install`;
  repo.team("init", "--setup", install);
  for (const round of ["1", "2"]) {
    repo.sh(install);
    assert.match(tryCommit(repo, { x: round }).output, /Both run now/);
    assertOursRefuses(repo);
  }
  repo.start([work("a")]);
  const worktree = repo.claim("TASK-a");
  assert.match(tryCommit(worktree, { stray: "1" }).output, /stray is outside the scope/);
});

test("a hook that overwrites a shim takes the place of the earlier one, which is not lost", (t) => {
  const repo = repository(t).write({ ".git/hooks/pre-commit": script("old") });
  repo.team("init");
  repo.write({ ".git/hooks/pre-commit": script("new") }).team("hooks", "install");
  repo.commit({ x: "1" });
  assert.deepEqual(ran(repo), ["new"]);
  repo.team("hooks", "uninstall");
  assert.equal(repo.read(".git/hooks/pre-commit.1"), script("old"));
});

test("teammates get the hooks through husky, and commit undisturbed where team is not installed", (t) => {
  const repo = repository(t);
  installHusky(repo, { "pre-commit": noting("pre"), "pre-push": `cut -d' ' -f1 >>"$HOME/ran"` });
  repo.team("init");
  repo.git("clone", "-q", ".", "../clone");
  const clone = repo.at("../clone");
  addProgram(clone, "husky");
  clone.sh("node_modules/.bin/husky");
  assertOursRefuses(clone);

  rmSync(repo.path("../bin/team"));
  symlinkSync(TEAM, clone.path("node_modules/.bin/git-team"));
  assertOursRefuses(clone);

  rmSync(clone.path("node_modules/.bin/git-team"));
  ran(clone);
  assert.deepEqual(tryCommit(clone, BROKEN), { status: 0, output: "" });
  clone.git("push", "-q", "origin", "main:other");
  assert.deepEqual(ran(clone), ["pre", "refs/heads/main"]);
});

test("both hooks still run once after husky is reinstalled in a worktree, or installed after team", (t) => {
  const repo = repository(t, { ".husky/pre-commit": noting("pre") });
  repo.team("init");
  assertOursRefuses(repo);
  addProgram(repo, "husky");
  repo.sh("node_modules/.bin/husky");
  assertOursRefuses(repo);
  repo.start([work("a")]);
  const worktree = repo.claim("TASK-a");
  worktree.sh(repo.path("node_modules/.bin/husky"));
  assert.match(tryCommit(worktree, { stray: "1" }).output, /stray is outside the scope/);
  worktree.git("rm", "-qf", "stray");
  worktree.commit({ "a/x": "1", ...resultOf(worktree) });
  assert.deepEqual(ran(repo), ["pre"]);
  assert.deepEqual(repo.states(), { a: "done" });
});

test("a claim installs the hooks in a fresh clone, unless they were declined", (t) => {
  const repo = project(t);
  for (const [name, status] of [
    ["fresh", 1],
    ["declined", 0],
  ]) {
    repo.git("clone", "-q", ".", `../${name}`);
    const clone = repo.at(`../${name}`);
    if (name === "declined") clone.team("init", "--no-hooks");
    clone.start([work("a")]);
    assert.equal(tryCommit(clone.claim("TASK-a"), { stray: "1" }).status, status);
  }
});

test("core.hooksPath=/dev/null is respected", (t) => {
  const repo = repository(t);
  repo.git("config", "core.hooksPath", "/dev/null");
  assert.match(repo.sh("team init"), /No git hook runs here/);
  assert.equal(repo.git("config", "core.hooksPath"), "/dev/null");
});

test("the pre-push shim stands in for the hook that Git LFS could not install", (t) => {
  const repo = project(t).write({ "../bin/git-lfs": `#!/bin/sh\necho "$1 $2 $(cut -d' ' -f1)" >>"$HOME/ran"\n` });
  repo.sh("git init -q --bare ../remote.git && git push -q ../remote.git main:before");
  repo.write({ ".git/lfs/objects/x": "" }).git("push", "-q", "../remote.git", "main");
  assert.deepEqual(ran(repo), ["pre-push ../remote.git refs/heads/main"]);
});

test("the project's hook folder stays out of a wide scope while team forwards to it", (t) => {
  const repo = repository(t, scripts("tools"));
  repo.git("config", "core.hooksPath", "tools");
  repo.team("init");
  repo.start([work("a", { write: ["**"] })]);
  assert.match(
    tryCommit(repo.claim("TASK-a"), { "tools/pre-commit": "" }).output,
    /tools\/pre-commit configures hooks/,
  );
});
