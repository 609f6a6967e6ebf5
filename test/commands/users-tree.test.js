import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, project, repository, review, started, work } from "../support/sandbox.js";

test("every command leaves staged, unstaged, untracked and stashed files as they were", (t) => {
  const repo = repository(t, { "staged.txt": "0", "unstaged.txt": "0", "both.txt": "0" });
  repo.git("clone", "-q", "--bare", ".", "../origin.git");
  repo.git("remote", "add", "origin", "../origin.git");
  repo.git("config", "merge.autoStash", "true");
  repo.write({ "staged.txt": "stashed" }).git("stash");
  repo.write({ "staged.txt": "1", "both.txt": "1", "added.txt": "1" }).git("add", ".");
  repo.write({ "unstaged.txt": "2", "both.txt": "2", "untracked.txt": "2" });
  const picture = () =>
    repo.sh(
      "git status --porcelain; git diff; git diff --cached; git stash list; git branch --show-current; cat *.txt",
    );
  const before = picture();
  const untouched = (...args) => {
    const answer = repo.team(...args);
    assert.equal(picture(), before, args.join(" "));
    return answer;
  };

  untouched("init");
  const head = repo.git("rev-parse", "HEAD");
  const plan = repo.plan([
    work("a", { run: "mkdir -p a; echo $TEAM_ATTEMPT > a/file" }),
    review("check", ["a"]),
    gate("ship", ["check"], { reworkTo: "TASK-a" }),
  ]);
  untouched("validate", plan);
  assert.deepEqual(untouched("start", plan).dirty.sort(), [
    "added.txt",
    "both.txt",
    "staged.txt",
    "unstaged.txt",
    "untracked.txt",
  ]);
  for (const line of ["next", "claim TASK-a", "release TASK-a", "pause", "resume", "status", "sync"])
    untouched(...line.split(" "));
  for (const answer of ["reject", "approve"]) {
    repo.exits(3, "run");
    untouched("finish", "TASK-check", "--token", untouched("claim", "TASK-check").token, "--verdict", "pass");
    untouched(answer, "TASK-ship", "--quote", "words", "--ref", "test");
  }
  assert.equal(repo.git("rev-parse", "HEAD"), head);
  for (const command of ["log", "diff", "land", "clean"]) untouched(command);
  assert.equal(repo.git("log", "-1", "--format=%P").split(" ").length, 2);

  repo.sh(
    "git commit -qam mine && git pull -q --no-rebase origin main && git checkout -qb other && git rebase -q --force-rebase origin/main && git checkout -q main",
  );
  assert.equal(repo.read("a/file"), "3\n");
});

test("land never overwrites the user's uncommitted or ignored file", (t) => {
  const repo = started(t, [work("a")]);
  repo.deliver("TASK-a", { "a/file": "theirs" });
  repo.write({ "a/file": "mine" });
  repo.refused("LAND_BLOCKED", "land");
  repo.write({ ".git/info/exclude": "a/\n" });
  repo.refused("LAND_BLOCKED", "land");
  assert.equal(repo.read("a/file"), "mine");
});

test("dirty inputs are refused, or taken along and landed", (t) => {
  const repo = project(t, { files: { "spec.md": "old" } });
  repo.write({ "spec.md": "new", "notes.md": "untracked" });
  const error = repo.refused(
    "DIRTY_INPUTS",
    "start",
    repo.plan([work("a", { inputs: ["spec.md", "notes.md"], write: ["spec.md"] })]),
  );
  assert.equal(repo.git("branch", "--list", "team/*"), "");
  repo.paste(error);
  assert.equal(repo.git("status", "--porcelain"), " M spec.md\n?? notes.md");

  const agent = repo.claim("TASK-a");
  assert.deepEqual([agent.read("spec.md"), agent.read("notes.md")], ["new", "untracked"]);
  agent.write({ "spec.md": "newer" }).team("finish");
  repo.team("land");
  assert.deepEqual(
    [repo.read("spec.md"), repo.read("notes.md"), repo.git("status", "--porcelain")],
    ["newer", "untracked", ""],
  );
});

test("no event moves a run's branch while it is checked out", (t) => {
  const repo = started(t, [work("a")]);
  repo.git("worktree", "add", "-q", "../look around", repo.branch);
  repo.paste(repo.refused("RUN_CHECKED_OUT", "claim", "TASK-a"));
  assert.equal(repo.claim("TASK-a").claim.attempt, 1);
});

test("land refuses a branch that lacks the run's base", (t) => {
  const repo = project(t);
  repo.git("branch", "older");
  repo.commit({ "feature.txt": "not for older" });
  repo.start([work("a")]);
  repo.deliver("TASK-a", {}, "--summary", "Nothing to change");
  repo.git("switch", "-q", "older");
  repo.paste(repo.refused("WRONG_BRANCH", "land"));
  assert.equal(repo.team("land").branch, "main");
  assert.equal(repo.team("land").commit, undefined);
});
