import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { countingStarts, installHusky, noting, pasteFrom, ran, resultOf, tryCommit } from "../support/hooks.js";
import { repository, review, started, work } from "../support/sandbox.js";

const NO_TODO = "#!/bin/sh\n! git diff --cached | grep TODO || { echo 'Finish the job first.' >&2; exit 1; }\n";

function startedWith(t, prepare, tasks) {
  const repo = repository(t, { "a/x.txt": "0\n", "a/notes": "0\n", "b/x.txt": "0\n", "b/notes": "0\n" });
  prepare(repo);
  repo.team("init");
  repo.start(tasks);
  return repo;
}

/** Worktrees have no node_modules, and npx may download nothing. */
function withFormatter(repo) {
  repo.env.npm_config_offline = "true";
  repo.commit({
    "upper.sh": '#!/bin/sh\nfor f; do text=$(tr a-z A-Z <"$f") && echo "$text" >"$f"; done\n',
    ".lintstagedrc.json": JSON.stringify({ "*.txt": "./upper.sh" }),
  });
  installHusky(repo, { "pre-commit": "npx --no -- lint-staged --quiet\n" });
}

test("finish runs the hooks that --no-verify skipped, and shows what a refusing one printed", (t) => {
  const repo = startedWith(t, (each) => each.write({ ".git/hooks/pre-commit": NO_TODO }), [work("a")]);
  const worktree = repo.claim("TASK-a");
  assert.equal(tryCommit(worktree, { "a/x.txt": "TODO", stray: "1", ...resultOf(worktree) }, "--no-verify").status, 0);
  assert.deepEqual(repo.states(), { a: "claimed" });
  assert.deepEqual(worktree.refused("HANDOFF_REFUSED", "finish").codes, ["HOOK_FAILED", "OUT_OF_SCOPE"]);
  const { stderr } = worktree.exec("team", ["finish"]);
  assert.match(stderr, /Finish the job first\./);
  assert.doesNotMatch(stderr, /^\s+at /m);
});

test("a handoff by commit also judges earlier commits that skipped the hooks", (t) => {
  const repo = startedWith(t, (each) => each.write({ ".git/hooks/pre-commit": NO_TODO }), [work("a")]);
  const worktree = repo.claim("TASK-a");
  tryCommit(worktree, { "a/x.txt": "TODO" }, "--no-verify");
  const refusal = tryCommit(worktree, resultOf(worktree));
  assert.match(refusal.output, /pre-commit hook has not seen/);
  pasteFrom(worktree, refusal, "git reset");
  assert.match(tryCommit(worktree, {}).output, /Finish the job first/);
  assert.deepEqual(repo.states(), { a: "claimed" });
  assert.equal(tryCommit(worktree, { "a/x.txt": "Done" }).status, 0);
  assert.deepEqual(repo.states(), { a: "done" });
});

test("a handoff that the project's commit-msg hook refuses is not recorded", (t) => {
  const hook = { ".git/hooks/commit-msg": '#!/bin/sh\ngrep -q ^feat "$1"\n' };
  const repo = startedWith(t, (each) => each.write(hook), [work("a")]);
  const worktree = repo.claim("TASK-a");
  assert.equal(tryCommit(worktree, resultOf(worktree)).status, 1);
  assert.deepEqual(repo.states(), { a: "claimed" });
  assert.equal(tryCommit(worktree, {}, "-m", "feat: do it").status, 0);
  assert.deepEqual(repo.states(), { a: "done" });
});

test("pins hold the bytes that the project's formatter left", (t) => {
  const repo = startedWith(t, withFormatter, [work("a"), work("b"), review("r", ["a", "b"])]);
  repo.deliver("TASK-a", { "a/x.txt": "by finish\n" });
  const worktree = repo.claim("TASK-b");
  worktree.commit({ "b/x.txt": "by commit\n", ...resultOf(worktree) });
  repo.deliver("TASK-r", {}, "--verdict", "pass");
  assert.deepEqual(repo.team("land").kept, []);
  assert.equal(repo.read("a/x.txt") + repo.read("b/x.txt"), "BY FINISH\nBY COMMIT\n");
});

test("unstaged edits survive simultaneous commits in two worktrees", async (t) => {
  const repo = startedWith(t, withFormatter, [work("a"), work("b"), review("r", ["a", "b"])]);
  const names = ["a", "b"];
  const worktrees = names.map((name) => {
    const worktree = repo.claim(`TASK-${name}`).write({ [`${name}/x.txt`]: "staged\n", [`${name}/notes`]: name });
    worktree.git("add", `${name}/x.txt`);
    return worktree;
  });
  await Promise.all(
    worktrees.map(({ root, env }) => promisify(execFile)("git", ["commit", "-qm", "both"], { cwd: root, env })),
  );
  for (const [index, name] of names.entries()) {
    assert.equal(worktrees[index].git("show", `HEAD:${name}/x.txt`), "STAGED");
    assert.equal(worktrees[index].git("status", "--porcelain"), ` M ${name}/notes`);
    assert.equal(worktrees[index].read(`${name}/notes`), name);
  }
});

test("finish does not run team's hooks again, and runs no hook at all where the project has none", (t) => {
  const bare = started(t, [work("a")]);
  const traced = bare
    .claim("TASK-a")
    .write({ "a/x": "1" })
    .at(".", { GIT_TRACE: bare.path("../trace") });
  traced.team("finish");
  assert.equal(bare.read("../trace").match(/ add --all/g).length, 1);

  const repo = startedWith(t, (each) => installHusky(each, { "pre-commit": noting("pre") }), [work("a")]);
  countingStarts(repo.claim("TASK-a").write({ "a/x": "1" })).team("finish");
  assert.deepEqual(ran(repo), ["pre"]);
});

test("npx in a hook is the real one for a program that the checkout lacks", (t) => {
  const hook = { "pre-commit": 'npx --version >"$HOME/ran"' };
  const repo = startedWith(t, (each) => installHusky(each, hook), [work("a")]);
  repo.claim("TASK-a").commit({ "a/x": "1" });
  assert.deepEqual(ran(repo), [repo.sh("npx --version")]);
});
