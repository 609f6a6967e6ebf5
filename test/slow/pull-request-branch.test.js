// `team land --push --branch NAME`: an ordinary branch, which people commit to and the server merges.
import assert from "node:assert/strict";
import { test } from "node:test";
import { guardedServer } from "../support/forgery.js";
import { completeRun, freshClone, recordPath, withColleague } from "../support/landing.js";
import { project } from "../support/sandbox.js";

function pushed(t, style) {
  const repo = project(t, { config: { landing: { style } } });
  const server = guardedServer(repo);
  const colleague = withColleague(repo);
  const run = completeRun(repo, "Add a", "echo new > src/a");
  assert.equal(repo.team("land", "--push", "--branch", "add-a").style, style);
  colleague.sh("git fetch -q && git switch -q add-a");
  return { repo, server, colleague, run };
}

const pullRequestCheck = ["verify", "--base", "origin/main", "origin/add-a"];

for (const style of ["merge", "squash"]) {
  test(`what people add to a ${style} branch joins the run, and the server's merge lands it`, (t) => {
    const { repo, colleague, run } = pushed(t, style);
    assert.equal(colleague.git("diff", "--name-only", "main"), `${recordPath(run)}\nsrc/a`);
    assert.equal(colleague.git("rev-list", "--count", "main..") === "1", style === "squash");
    assert.deepEqual(colleague.team(...pullRequestCheck).outside, []);
    assert.equal(repo.team("status").landed, false);

    colleague.git("switch", "-q", "main");
    colleague.commit({ NEWS: "1\n" });
    colleague.sh("git switch -q add-a && git merge -q --no-edit main");
    colleague.commit({ NOTES: "1\n" }, "docs: add notes");
    colleague.git("push", "-q", "origin", "main", "add-a");
    const waits = repo.refused("PULL_REQUEST_WAITS", "land", "--push");
    assert.deepEqual(repo.events().slice(-2), ["sync", "change"]);
    repo.paste(waits);

    colleague.git("pull", "-q", "--ff-only");
    colleague.commit({ "src/a": "better\n" }, "Apply a suggestion");
    colleague.git("push", "-q");
    const { rule, action } = colleague.refused("VERIFY_FAILED", ...pullRequestCheck);
    assert.equal(rule, "PIN_LAPSED");
    assert.match(action, /team land --push/);
    repo.paste(repo.refused("PULL_REQUEST_WAITS", "land", "--push"));
    assert.equal(repo.events("--event", "handoff", "--task", "TASK-look").length, 3);
    assert.match(repo.git("log", "--format=%B", repo.branch), /Co-authored-by: A Colleague/);

    colleague.git("pull", "-q", "--ff-only");
    assert.equal(colleague.read("src/a"), "better\n");
    assert.deepEqual(colleague.team(...pullRequestCheck).outside, []);
    const merge =
      style === "merge"
        ? "git merge -q --no-ff --no-edit add-a"
        : "git merge -q --squash add-a && git commit -qm 'feat: add a'";
    colleague.sh(`git switch -q main && ${merge} && git push -q origin main :add-a`);
    repo.git("fetch", "-q");
    assert.equal(repo.team("status").landed, true);
    repo.paste(repo.refused("MERGED_ON_REMOTE", "land"));
    for (const clone of [repo, freshClone(repo)]) {
      const { byPerson, changedSince } = clone.team("verify", "main").runs[0];
      assert.deepEqual([byPerson, changedSince], [undefined, undefined], "a review covers every file");
      assert.deepEqual(JSON.parse(clone.read(recordPath(run))).byPerson.sort(), ["NOTES", "src/a"]);
    }
  });
}

test("a branch that was rebased on the server is taken in too", (t) => {
  const { repo, colleague } = pushed(t, "squash");
  colleague.git("switch", "-q", "main");
  colleague.commit({ NEWS: "1\n" });
  colleague.sh("git rebase -q main add-a && git push -qf origin main add-a");
  const { commit } = repo.team("land", "--push");
  assert.equal(repo.git("show", `${commit}:NEWS`), "1");
  colleague.git("pull", "-q", "--ff-only");
  assert.deepEqual(colleague.team(...pullRequestCheck).outside, []);
});

test("a name that cannot serve, and a branch of someone else's, are refused with another name", (t) => {
  const repo = project(t);
  const server = guardedServer(repo);
  const colleague = withColleague(repo);
  const theirs = colleague.commit({ THEIRS: "1\n" });
  colleague.git("push", "-q", "origin", "main:theirs");
  completeRun(repo, "Add a", "echo new > src/a");
  repo.exits(2, "land", "--branch", "add-a");
  for (const name of ["main", "team/run/mine", "a..b", "HEAD"])
    repo.refused("BAD_BRANCH_NAME", "land", "--push", "--branch", name);
  repo.paste(repo.refused("BRANCH_TAKEN", "land", "--push", "--branch", "theirs"));
  assert.equal(server.git("rev-parse", "theirs"), theirs);
});

test("a shared run is neither checked by a clone that only reads it, nor given unpushed commits", (t) => {
  const check = "test ! -e RED";
  const repo = project(t);
  guardedServer(repo);
  const colleague = withColleague(repo);
  const task = { id: "TASK-a", role: "implementer", goal: "Add a", write: ["a"], run: "echo 1 > a", checks: [check] };
  const { run } = repo.team("run", repo.plan([task]), "--shared");
  colleague.git("fetch", "-q");
  colleague.commit({ NEWS: "1\n" });
  assert.match(colleague.refused("LAND_UNCHECKED", "land", "--run", run).detail, /RED/);

  repo.commit({ RED: "1\n" });
  repo.refused("BASE_UNPUSHED", "land");
  assert.doesNotMatch(repo.git("ls-tree", "--name-only", `team/run/${run}`), /RED/);
});
