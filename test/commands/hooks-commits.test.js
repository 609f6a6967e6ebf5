import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { countingStarts, noting, pasteFrom, ran, resultOf, tryCommit } from "../support/hooks.js";
import { project, repository, review, started, work } from "../support/sandbox.js";

function assertRefused({ status, output }, pattern) {
  assert.equal(status, 1, output);
  assert.match(output, pattern);
}

function assertPassed({ status, output }) {
  assert.equal(status, 0, output);
}

function landed(t) {
  const repo = started(t, [work("a")]);
  const before = repo.git("rev-parse", "HEAD");
  repo.deliver("TASK-a", { "a/x.js": "1\n" });
  repo.team("land");
  return Object.assign(repo, {
    before,
    state: `.team-orchestrator/runs/${repo.id}/state.json`,
    record: `.team-orchestrator/landed/${repo.id}.json`,
  });
}

test("a shell script with only git and file writes completes a claimed task", (t) => {
  const repo = started(t, [work("a", { checks: [`${noting("check")} && test -f a/x.js`] })]);
  const worktree = repo.claim("TASK-a");
  rmSync(repo.path("../bin/team"));
  rmSync(repo.path("../bin/node"));
  const output = worktree.sh(`
    set -e
    mkdir a && echo 1 >a/x.js && git add a && git commit -qm 'Begin'
    echo 2 >a/y.js
    echo '{"summary": "Add x and y"}' >${worktree.claim.result}
    git add -A && git commit -qm 'Done' 2>&1`);
  assert.match(output, /^TASK-a #1: done\n {2}a\/x.js\n {2}a\/y.js\nThe run is complete/);
  assert.deepEqual(ran(repo), ["check", "check"], "once for the handoff, and once for the whole run");
  const landing = JSON.parse(
    repo.sh(`${process.execPath} ${repo.read(".git/team/command").split("\n")[1]} land --json`),
  );
  assert.deepEqual(landing.kept, []);
  assert.equal(repo.read("a/y.js"), "2\n");
  assert.equal(repo.git("log", "-1", "--format=%s", "--", "a/y.js"), "feat(a): add x and y");
});

test("a handoff by commit is refused with every reason, and accepted once they are mended", (t) => {
  const repo = started(t, [work("a", { outputs: ["a/out.md"], checks: ["test -f a/ok"] })]);
  const worktree = repo.claim("TASK-a");
  const refusal = tryCommit(worktree, { "b.js": "1", ...resultOf(worktree, { summary: "x", verdic: "pass" }) });
  for (const reason of [
    /b\.js is outside the scope/,
    /a\/out\.md is missing/,
    /test -f a\/ok/,
    /TASK-a\.1\.json:1: .*verdic/,
  ])
    assertRefused(refusal, reason);
  assert.equal(worktree.git("rev-parse", "HEAD"), worktree.claim.commit);
  assert.deepEqual(repo.states(), { a: "claimed" });
  assertPassed(tryCommit(worktree, { "b.js": null, "a/out.md": "", "a/ok": "", ...resultOf(worktree) }));
  assert.deepEqual(repo.states(), { a: "done" });
  assertRefused(tryCommit(worktree, resultOf(worktree, { summary: "Again" })), /ALREADY_FINISHED/);
  assertPassed(tryCommit(worktree, { ...resultOf(worktree), "a/later": "" }));
});

test("a handoff by commit leaves out no file", (t) => {
  const repo = started(t, [work("a")]);
  const worktree = repo.claim("TASK-a").write({ "a/new file.js": "1" });
  const refusal = tryCommit(worktree, resultOf(worktree), "-a");
  assertRefused(refusal, /a\/new file\.js has changes that are not in this commit/);
  pasteFrom(worktree, refusal, "git add");
  worktree.write(resultOf(worktree, { summary: "Not staged" }));
  assertRefused(tryCommit(worktree, {}), /TASK-a\.1\.json has changes/);
  assertPassed(tryCommit(worktree, {}, "-a"));
  assert.equal(repo.git("show", `${repo.branch}:a/new file.js`), "1");
});

test("a commit that fails after it was judged hands nothing off", (t) => {
  const repo = started(t, [work("a")]);
  const worktree = repo.claim("TASK-a");
  assertRefused(tryCommit(worktree, { "a/x": "1", ...resultOf(worktree) }, "-m", ""), /empty commit message/);
  assertPassed(tryCommit(worktree, { "b/x": "1" }, "--no-verify"));
  assert.deepEqual(repo.states(), { a: "claimed" });
});

test("a review and a blocked result are handed off by commit", (t) => {
  const repo = started(t, [work("a"), review("r", ["a"])]);
  repo.deliver("TASK-a", { "a/x": "1" });
  const reviewer = repo.claim("TASK-r");
  assertRefused(tryCommit(reviewer, { "a/x": "2" }), /a\/x is outside the scope of TASK-r/);
  reviewer.git("reset", "-q", "--hard");
  assertRefused(tryCommit(reviewer, resultOf(reviewer)), /needs a verdict/);
  const verdict = { summary: "No", verdict: "rework", issues: [{ message: "Wrong" }] };
  assert.match(tryCommit(reviewer, resultOf(reviewer, verdict)).output, /Sent back: TASK-a/);

  const second = repo.claim("TASK-a").write({ "a/unsaved": "1" });
  assertPassed(tryCommit(second, { "b/x": "1", ...resultOf(second, { summary: "Which?", verdict: "blocked" }) }));
  assert.equal(repo.team("status").state, "paused");
  assert.equal(repo.git("show", `team/work/${repo.id}/TASK-a.2:a/unsaved`), "1");
});

test("a reviewer cannot commit once the files under review have changed", (t) => {
  const tasks = [
    work("a"),
    review("r", ["a"], { outputs: ["docs/r.md"] }),
    work("b", { needs: ["TASK-a"], write: ["a/**"] }),
  ];
  const repo = started(t, [...tasks, work("end", { needs: ["TASK-r", "TASK-b"] })]);
  repo.deliver("TASK-a", { "a/x": "1" });
  const reviewer = repo.claim("TASK-r");
  assertPassed(tryCommit(reviewer, { "docs/r.md": "Fine" }));
  repo.deliver("TASK-b", { "a/x": "2" });
  assertRefused(tryCommit(reviewer, { "docs/r.md": "Still fine" }), /a\/x has changed since this attempt began/);
});

test("a released attempt takes commits, but no result", (t) => {
  const repo = started(t, [work("a")]);
  const worktree = repo.claim("TASK-a");
  repo.team("release", "TASK-a");
  const refusal = tryCommit(worktree, { "a/x": "1", ...resultOf(worktree) });
  assertRefused(refusal, /RESULT_TOO_LATE/);
  pasteFrom(worktree, refusal, "git restore");
  assertPassed(tryCommit(worktree, {}));
});

test("under a dispatcher a commit only submits", (t) => {
  const run = `mkdir a; echo 1 >a/x; echo 1 >stray; echo '{"summary": "By commit"}' >"$TEAM_RESULT"
    git add -A; git commit -qm one 2>>"$HOME/said" && exit 1
    git rm -qf stray; git commit -qm two 2>>"$HOME/said" || exit 1
    team status --json >"$HOME/status"`;
  const repo = project(t);
  assert.equal(repo.team("run", repo.plan([work("a", { run })])).state, "complete");
  assert.match(repo.read("../home/said"), /stray is outside the scope.*The result is submitted/s);
  assert.equal(JSON.parse(repo.read("../home/status")).tasks[0].state, "claimed");
});

test("commits in a worktree are stamped, and false trailers are refused", (t) => {
  const repo = started(t, [work("a")]);
  const worktree = repo.claim("TASK-a");
  const trailers = `Team-Run: ${repo.id}\nTeam-Task: TASK-a\nTeam-Role: implementer\nTeam-Attempt: 1\nTeam-Handoff: ${worktree.claim.handoff}`;
  assertPassed(tryCommit(worktree, { "a/x": "1" }, "-m", "Begin\n\n---\nMore"));
  worktree.git("commit", "-q", "--amend", "--no-edit");
  assert.equal(worktree.git("log", "-1", "--format=%B"), `Begin\n\n---\nMore\n\n${trailers}`);
  for (const trailer of ["Team-Task: TASK-b", "team-verdict: pass", "Team-Event: handoff"])
    assertRefused(
      tryCommit(worktree, { "a/x": "2" }, "-m", `Next\n\n${trailer}`),
      new RegExp(`${trailer} is not true`),
    );
  assert.match(worktree.at(".", { GIT_EDITOR: "true" }).exec("git", ["commit", "-v"]).stderr, /empty commit message/);

  assertRefused(tryCommit(repo, { x: "1" }, "-m", "Mine\n\nTeam-Event: approve"), /MESSAGE_REFUSED/);
  assertPassed(tryCommit(repo, {}, "-m", `Team-Event: is a trailer\n\nTeam-Run: ${repo.id}`));
});

test("a copied file cannot be committed, and what set-up left does not stand in the way", (t) => {
  const repo = project(t, { files: { ".worktreeinclude": ".env\n" }, config: { worktrees: { setup: "touch built" } } });
  repo.write({ ".env": "SECRET=1" }).start([work("a")]);
  const worktree = repo.claim("TASK-a").write({ "a/x": "1" });
  worktree.git("add", "-A");
  const refusal = tryCommit(worktree, {});
  assertRefused(refusal, /\.env was copied/);
  pasteFrom(worktree, refusal, "git restore");
  assertPassed(tryCommit(worktree, resultOf(worktree)));
  assert.equal(repo.git("diff", "--name-only", "HEAD", repo.branch, "--", ":!.team-orchestrator"), "a/x");
});

test("pre-commit judges the staged text of the project's files, not the one on disk", (t) => {
  const repo = project(t);
  const plan = (role) => `goal: G\ntasks:\n  - id: TASK-a\n    goal: A\n    role: ${role}\n`;
  const config = JSON.parse(repo.read(".team-orchestrator/project.json"));
  const cases = {
    "project.json": [JSON.stringify({ ...config, hots: "x" }), JSON.stringify(config), /project\.json:1: .*hots/],
    "roles/new.md": ["---\nrole: boss\n---\n", "---\nrole: reviewer\n---\n", /roles\/new\.md:2: /],
    "plans/p.yaml": [plan("implementor"), plan("implementer"), /plans\/p\.yaml:5: .*implementor/],
  };
  for (const [name, [bad, good, reason]] of Object.entries(cases)) {
    const path = `.team-orchestrator/${name}`;
    repo.write({ [path]: bad }).git("add", path);
    assertRefused(tryCommit(repo.write({ [path]: good }), {}), reason);
    repo.git("add", path);
    assertPassed(tryCommit(repo.write({ [path]: bad }), {}));
    repo.write({ [path]: good });
  }
});

test("hand edits of run state are refused, on the run's branch and after landing", (t) => {
  const repo = landed(t);
  const refusal = tryCommit(repo, { [repo.record]: "{}", "mine.txt": "1" });
  assert.match(refusal.output, /landed\/RUN-\w+\.json is a record of a run/, "RUN_STATE_EDITED");
  assertRefused(refusal, /STATE_COMMIT_REFUSED/);
  pasteFrom(repo, refusal, "git restore");
  assertPassed(tryCommit(repo, {}));
  assertRefused(tryCommit(repo, {}, "-a"), /STATE_COMMIT_REFUSED/);
  repo.git("reset", "-q", "--hard");

  repo.git("switch", "-q", repo.branch);
  const onBranch = tryCommit(repo, { "a/x.js": "2\n" });
  assertRefused(onBranch, /COMMIT_ON_RUN/);
  pasteFrom(repo, onBranch, "git switch");
  assertPassed(tryCommit(repo, {}));
  repo.git("rm", "-rq", ".team-orchestrator");
  assertPassed(tryCommit(repo, {}));
});

test("a deletion-only commit is checked", (t) => {
  const repo = landed(t);
  repo.sh(`git reset -q --hard ${repo.before} && git merge -q --no-ff --no-edit ${repo.branch}`);
  assertRefused(tryCommit(repo, { [repo.state]: null }), /state\.json is a record/);
  repo.git("reset", "-q", "--hard");
  repo.start([work("b")]);
  assertRefused(tryCommit(repo.claim("TASK-b"), { "README.md": null }), /README\.md is outside the scope/);
});

test("merges, squashes, rebases, cherry-picks and reverts of a landed run go through", (t) => {
  const repo = landed(t);
  const tip = repo.git("rev-parse", repo.branch);
  const ways = [
    "git merge -q --no-ff --no-commit main && git commit -q --no-edit",
    "git merge -q --squash main && git commit -q --no-edit",
    "git merge -q --no-edit main && git reset -q --soft HEAD^ && git commit -qm squashed && git commit -q --amend -m again",
    "git cherry-pick -n -m 1 main && git commit -qm picked",
    `git cherry-pick -e ${repo.before}..${tip} && git commit -q --amend --no-edit`,
    `git cherry-pick -n ${repo.before}..${tip} && git commit -q -C ${tip}`,
    `git checkout -q --detach ${tip} && GIT_SEQUENCE_EDITOR="sed -i s/^pick/reword/" git rebase -qi side`,
    "git checkout main -- . && git commit -qm copied",
    "git merge -q --no-edit main && git revert -n -m 1 HEAD && git commit -qm undone && git revert --no-edit HEAD",
  ];
  for (const way of ways) {
    repo.git("checkout", "-qB", "side", repo.before);
    repo.commit({ "side.txt": "1" });
    repo.at(".", { GIT_EDITOR: "true" }).sh(way);
    const [source, file] = way.includes(tip) ? [tip, repo.state] : ["main", repo.record];
    assert.equal(repo.git("rev-parse", `HEAD:${file}`), repo.git("rev-parse", `${source}:${file}`), way);
  }
});

test("a commit that concerns no run starts no Node, and one in a worktree starts one", (t) => {
  const repo = started(t, [work("a")]);
  repo.git("init", "-q", "--bare", "../remote.git");
  const counted = countingStarts(repo);
  counted.commit({ "lib/x.js": "1" }, "Mine");
  counted.git("push", "-q", "../remote.git", "main");
  assert.equal(repo.git("log", "-1", "--format=%B"), "Mine");
  assert.deepEqual(ran(repo), []);
  const worktree = countingStarts(repo.claim("TASK-a"));
  worktree.commit({ "a/x": "1" });
  worktree.git("commit", "-q", "--amend", "--no-edit");
  assert.deepEqual(ran(repo), ["team:pre-commit", "team:pre-commit"]);
});

test("git's variables in a hook apply to the commit being made, and reach no other repository", (t) => {
  const fixture = `test -z "$GIT_DIR$GIT_INDEX_FILE$GIT_WORK_TREE" && cd "$(mktemp -d -p "$HOME")" && git init -q &&
    touch f && git add f && git commit -qm fixture`;
  const repo = started(t, [work("a", { checks: [fixture] })], { files: { "a/x": "0", "b/x": "0" } });
  const worktree = repo.claim("TASK-a");
  // Both forms commit from an index of their own, which differs from the worktree's.
  assertRefused(tryCommit(worktree.write({ "b/x": "1" }), {}, "-a"), /b\/x is outside/);
  worktree.git("add", "b/x");
  assertPassed(tryCommit(worktree.write({ "a/x": "1" }), {}, "--", "a/x"));
  worktree.git("reset", "-q", "--hard");
  repo.write({ "b/x": "staged" }).git("add", "b/x");
  assertPassed(tryCommit(worktree, resultOf(worktree), "-a"));
  assert.equal(repo.team("status").state, "complete");
  assert.equal(worktree.git("log", "--format=%s", `${worktree.claim.commit}..`), "change\nchange");
  assert.equal(worktree.git("status", "--porcelain"), "");
  assert.equal(repo.git("status", "--porcelain"), "M  b/x");
  assert.equal(repo.git("config", "core.bare"), "false");
});

test("hooks work in a repository whose git directory lies elsewhere", (t) => {
  const repo = repository(t);
  repo.sh("mv .git ../store.git");
  const apart = repo.at(".", { GIT_DIR: repo.path("../store.git"), GIT_WORK_TREE: repo.root });
  apart.team("init");
  assertPassed(tryCommit(apart, { x: "1" }));
  assertRefused(tryCommit(apart, { ".team-orchestrator/project.json": "{}" }), /COMMIT_REFUSED/);
});
