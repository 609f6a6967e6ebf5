import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { gate, repository, started, work } from "../support/sandbox.js";

const two = [work("a"), work("b"), gate("ship", ["a", "b"])];

test("a copy list and a set-up command make a worktree ready, and neither is ever committed", (t) => {
  const repo = started(t, [work("a", { write: ["**"], checks: ["test -f .env && test -f built.txt"] })], {
    files: { ".worktreeinclude": ".env\r\nlocal/*.key\r\n", ".gitignore": ".env\n" },
    config: { worktrees: { setup: "cat .env > built.txt" } },
  });
  repo.write({ ".env": "SECRET=1", "local/a.key": "key", "local/other.txt": "not listed" });
  const agent = repo.claim("TASK-a");
  assert.deepEqual(
    [agent.read("built.txt"), agent.read("local/a.key"), agent.has("local/other.txt")],
    ["SECRET=1", "key", false],
  );
  assert.ok(!agent.root.startsWith(`${repo.root}/`));

  agent.write({ "local/code.js": "1" }).git("add", "--force", ".env");
  assert.deepEqual(agent.team("finish").files, ["local/code.js"]);
  assert.equal(repo.exec("git", ["grep", "SECRET", repo.branch]).status, 1);
});

test("a failed set-up is reported with its output, and frees the task", (t) => {
  const repo = started(t, two, { config: { worktrees: { setup: "echo no such package; exit 7" } } });
  const error = repo.refused("SETUP_FAILED", "claim", "TASK-a");
  assert.match(error.summary, /exit code 7/);
  assert.equal(repo.paste(error), "no such package");
  assert.equal(repo.states().a, "ready");
  assert.equal(repo.git("branch", "--list", "team/work/*"), "");
});

test("init finds the lock file, and stores the install that goes with it", (t) => {
  const repo = repository(t, { "package.json": "{}", "pnpm-lock.yaml": "" });
  repo.team("init");
  assert.equal(
    JSON.parse(repo.git("show", "HEAD:.team-orchestrator/project.json")).worktrees.install,
    "pnpm install --frozen-lockfile",
  );
});

test("a lock file that the project does without is work only for a task that names it", (t) => {
  const tasks = [work("a", { write: ["**"] }), work("b", { write: ["package-lock.json"], needs: ["TASK-a"] })];
  const repo = started(t, tasks, { files: { "package.json": "{}" } });
  assert.deepEqual(repo.deliver("TASK-a", { "a.js": "1", "package-lock.json": "{}" }).files, ["a.js"]);
  assert.deepEqual(repo.deliver("TASK-b", { "package-lock.json": "{}" }).files, ["package-lock.json"]);
});

test("clean keeps whatever holds uncommitted, untracked or undelivered work", (t) => {
  const names = ["delivered", "untouched", "open", "late", "untracked", "committed", "released", "detached", "nested"];
  const repo = started(t, [...names.map((name) => work(name)), gate("ship", names)]);
  const agents = Object.fromEntries(names.map((name) => [name, repo.claim(`TASK-${name}`)]));
  for (const name of ["delivered", "late", "untracked", "committed"])
    agents[name].write({ [`${name}/file`]: "1" }).team("finish");
  agents.late.write({ "late/file": "2" });
  agents.untracked.write({ "notes.txt": "an idea" });
  agents.committed.git("commit", "--no-verify", "--allow-empty", "-m", "afterthought");
  agents.released.write({ "released/file": "half done" });
  agents.detached.sh(
    "git switch -q --detach && mkdir detached && echo 1 > detached/file && git add . && git commit -qm mine --no-verify",
  );
  agents.nested.sh("git init -q nested && echo 1 > nested/file");
  for (const name of ["untouched", "released", "detached", "nested"]) repo.team("release", `TASK-${name}`);

  const { kept } = repo.team("clean");
  const survivors = names.filter((name) => agents[name].has(".git"));
  assert.deepEqual(survivors, names.slice(2));
  assert.deepEqual(kept.map(({ task }) => task.slice(5)).sort(), survivors.toSorted());
  assert.equal(repo.git("show", `team/work/${repo.id}/TASK-released.1:released/file`), "half done");
  assert.equal(repo.git("show", `team/work/${repo.id}/TASK-detached.1:detached/file`), "1");
});

test("work survives a failed commit, and a lock that a killed agent left", (t) => {
  const repo = started(t, two);
  const agent = repo.claim("TASK-a").write({ "a/file": "1" });
  repo.git("config", "commit.gpgSign", "true");
  repo.git("config", "gpg.program", "false");
  agent.refused("GIT_FAILED", "finish");
  assert.equal(repo.team("clean").kept.length, 1);

  agent.sh('touch "$(git rev-parse --git-dir)/index.lock"');
  repo.git("config", "commit.gpgSign", "false");
  assert.deepEqual(agent.team("finish").files, ["a/file"]);
});

test("release and cancel save the work and kill the token", (t) => {
  const repo = started(t, two);
  const first = repo.claim("TASK-a").write({ "a/file": "first try" });
  const { saved } = repo.team("release", "TASK-a");
  const second = repo.claim("TASK-a").write({ "a/file": "second try" });
  assert.ok(second.sh(`cat '${second.claim.sheet}'`).includes(saved));
  repo.refused("ATTEMPT_ENDED", "finish", "TASK-a", "--token", first.claim.token);
  repo.refused("TOKEN_REFUSED", "finish", "TASK-a", "--token", "guess");
  assert.equal(repo.exec("git", ["grep", second.claim.token, repo.branch]).status, 1);

  assert.equal(repo.team("cancel").state, "cancelled");
  assert.deepEqual(
    [1, 2].map((attempt) => repo.git("show", `team/work/${repo.id}/TASK-a.${attempt}:a/file`)),
    ["first try", "second try"],
  );
});

test("a worktree that was deleted by hand does not stop the task", (t) => {
  const repo = started(t, two);
  const { claim } = repo.claim("TASK-a");
  rmSync(claim.worktree, { recursive: true });
  repo.refused("WORKTREE_MISSING", "finish", "TASK-a", "--token", claim.token);
  repo.team("release", "TASK-a");
  assert.equal(repo.deliver("TASK-a", { "a/file": "1" }).attempt, 2);
  assert.deepEqual(repo.team("clean").kept, []);
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
});

test("a claim without a worktree is handed off from a commit", (t) => {
  const repo = started(t, [work("a", { checks: ["grep -q 1 a/file"] })]);
  const { token, worktree, sheet } = repo.team("claim", "TASK-a", "--no-worktree");
  assert.equal(worktree, null);
  assert.match(repo.sh(`cat '${sheet}'`), /Build a/);
  assert.deepEqual(repo.refused("HANDOFF_REFUSED", "finish", "TASK-a", "--token", token).codes, ["CHECK_FAILED"]);
  const commit = repo.commit({ "a/file": "1" });
  assert.equal(repo.team("finish", "TASK-a", "--token", token, "--from", commit).state, "complete");
});
