// The project's pre-commit hook judges a handoff however git would have found it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { installHusky, resultOf, tryCommit } from "../support/hooks.js";
import { gate, project, repository, sandbox, work } from "../support/sandbox.js";

const NO_TODO = "! git diff --cached | grep TODO";
const script = (text) => `#!/bin/sh\n${text}\n`;

/** Both an agent's own commit and its handoff go through NO_TODO. */
function assertHookJudges(repo, task) {
  const worktree = repo.claim(`TASK-${task}`);
  assert.equal(tryCommit(worktree, { [`${task}/x`]: "TODO" }).status, 1);
  assert.deepEqual(worktree.refused("HANDOFF_REFUSED", "finish").codes, ["HOOK_FAILED"]);
  worktree.write({ [`${task}/x`]: "done" }).team("finish");
}

test("husky's hook runs from the user's linked worktree, from an older branch and from a sparse checkout", (t) => {
  const repo = repository(t);
  installHusky(repo, { "pre-commit": NO_TODO });
  repo.team("init");
  const config = repo.read(".git/config");
  repo.git("worktree", "add", "-qb", "second", "../second");
  const second = repo.at("../second");
  second.start([work("a"), work("b"), work("c"), gate("ship", ["a", "b", "c"])]);
  assertHookJudges(second, "a");
  assert.equal(repo.read(".git/config"), config);
  assert.match(second.sh("team hooks"), /Husky is not installed in this checkout/);
  second.git("switch", "-qc", "old", "main~2");
  assertHookJudges(second, "b");
  second.sh("git switch -q second && git sparse-checkout set c");
  assertHookJudges(second, "c");
});

test("a handoff gets the hook of the run's branch, not that of the branch that the user has gone to", (t) => {
  const repo = repository(t, { ".githooks/pre-commit": script("exit 0") });
  repo.commit({ ".githooks/pre-commit": script(NO_TODO) });
  repo.git("config", "core.hooksPath", ".githooks");
  repo.team("init");
  repo.start([work("a")]);
  repo.git("switch", "-qc", "old", "main~2");
  const worktree = repo.claim("TASK-a").write({ "a/x": "TODO" });
  assert.deepEqual(worktree.refused("HANDOFF_REFUSED", "finish").codes, ["HOOK_FAILED"]);
});

test("a hook that git's configuration names judges the handoff", (t) => {
  const repo = project(t);
  repo.git("config", "hook.todo.command", NO_TODO);
  repo.git("config", "hook.todo.event", "pre-commit");
  if (repo.exec("git", ["hook", "list", "pre-commit"]).status !== 0) return t.skip("needs git 2.54");
  repo.start([work("a"), work("b"), gate("ship", ["a", "b"])]);
  assertHookJudges(repo, "a");
  const worktree = repo.claim("TASK-b");
  tryCommit(worktree, { "b/x": "TODO" }, "--no-verify");
  assert.match(tryCommit(worktree, resultOf(worktree)).output, /pre-commit hook has not seen/);
  repo.git("config", "hook.todo.enabled", "false");
  worktree.team("finish");
});

test("a core.hooksPath of one worktree gets team's hooks too, also in a reused worktree", (t) => {
  const repo = repository(t, { "tools/pre-commit": script(NO_TODO) });
  repo.git("config", "extensions.worktreeConfig", "true");
  repo.git("config", "--worktree", "core.hooksPath", "tools");
  const before = repo.read(".git/config.worktree");
  assert.equal(repo.team("init").hooks.installed, true);
  assert.match(tryCommit(repo, { ".team-orchestrator/project.json": "{}" }).output, /COMMIT_REFUSED/);
  repo.git("reset", "-q", "--hard");

  const tries = "mkdir b; echo TODO >b/x; git add b; ! git commit -qm x && echo done >b/x";
  const tasks = [work("a", { run: "mkdir a; echo 1 >a/x" }), work("b", { needs: ["TASK-a"], run: tries })];
  assert.equal(repo.team("run", repo.plan(tasks)).state, "complete");
  repo.start([work("c")]);
  const worktree = repo.claim("TASK-c", "--run", repo.id).write({ "c/x": "TODO" });
  assert.deepEqual(worktree.refused("HANDOFF_REFUSED", "finish").codes, ["HOOK_FAILED"]);
  assert.match(tryCommit(worktree, { stray: "1" }).output, /stray is outside the scope/);
  repo.team("hooks", "uninstall");
  assert.equal(repo.read(".git/config.worktree"), before);
});

test("a rule for branch names sees the user's branch, and the rest of the hook still judges the work", (t) => {
  const rule = 'case $(git symbolic-ref --short HEAD) in feature/[a-z]*) ;; *) echo "Bad name"; exit 1 ;; esac';
  const repo = project(t);
  repo.write({ ".git/hooks/pre-commit": script(`${rule}\ngit tag -f touched >/dev/null\n${NO_TODO}`) });
  repo.start([work("a")]);
  const worktree = repo.claim("TASK-a").write({ "a/x": "TODO" });
  assert.match(worktree.refused("HANDOFF_REFUSED", "finish").detail, /Bad name/);
  repo.git("switch", "-qc", "feature/export");
  assert.match(worktree.refused("HANDOFF_REFUSED", "finish").detail, /feature\/export:\n\+TODO/);
  worktree.write({ "a/x": "done" }).team("finish");
  assert.deepEqual([repo.git("rev-parse", "feature/export"), repo.git("tag")], [repo.git("rev-parse", "main"), ""]);
});

test("a hook that guards main does not refuse a run that started there", (t) => {
  const repo = project(t);
  repo.write({ ".git/hooks/pre-commit": script('test "$(git branch --show-current)" != main') });
  repo.start([work("a")]);
  assert.equal(repo.deliver("TASK-a", { "a/x": "1" }).outcome, "done");
});

const ALONE = 'mkdir "$HOME/inside" && git stash list && sleep 0.5 && rm -r "$HOME/inside"';
for (const manager of ["plain", "husky"]) {
  test(`hooks that use the stash, which worktrees share, take turns, also after one was killed: ${manager}`, async (t) => {
    const repo = repository(t);
    if (manager === "husky") installHusky(repo, { "pre-commit": ALONE });
    else repo.write({ ".git/hooks/pre-commit": script(ALONE) });
    repo.team("init");
    repo.start([work("a"), work("b"), gate("ship", ["a", "b"])]);
    const [one, other] = ["a", "b"].map((name) => repo.claim(`TASK-${name}`).write({ [`${name}/x`]: "1" }));
    // As an install in the worktree does, through the prepare script.
    if (manager === "husky") one.sh(repo.path("node_modules/.bin/husky"));
    repo.sh("ln -s $$ .git/team/hook-turn");
    const run = ({ root, env }, line) => promisify(execFile)("sh", ["-c", line], { cwd: root, env });
    await Promise.all([
      run(one, "git add a && git commit -qm a"),
      run(other, "team finish"),
      run(repo, "git commit -q --allow-empty -m mine && git commit -q --allow-empty -m more"),
    ]);
    assert.deepEqual(repo.states(), { a: "claimed", b: "done", ship: "pending" });
  });
}

test("a trailer that is not true of an attempt is named", (t) => {
  const repo = project(t);
  repo.start([work("a")]);
  const { output } = tryCommit(repo.claim("TASK-a"), { "a/x": "1" }, "-m", "Add x\n\nTeam-Task: TASK-other");
  assert.match(output, /Team-Task: TASK-other is not true of this commit/, "TRAILER_NOT_YOURS");
});

test("with reftable, a revert of a landing can be continued, and init waits for it", (t) => {
  const initArguments = ["--ref-format=reftable"];
  if (sandbox(t).exec("git", ["init", ...initArguments]).status !== 0) return t.skip("needs git 2.45");
  const repo = project(t, { initArguments });
  repo.start([work("a")]);
  repo.deliver("TASK-a", { "a/x": "1" });
  repo.team("land", "--squash");
  const landing = repo.git("rev-parse", "HEAD");
  repo.commit({ "a/x": "2" });
  assert.equal(repo.exec("git", ["revert", landing]).status, 1);
  repo.refused("MERGE_UNDER_WAY", "init");
  repo.sh("git rm -q a/x && GIT_EDITOR=true git revert --continue");
});
