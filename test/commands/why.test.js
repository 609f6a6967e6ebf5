import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, review, started, work } from "../support/sandbox.js";

const FILE = "api/[id] é.js";
const acts = (list) => list.map(({ task, attempt, outcome }) => `${task}.${attempt} ${outcome}`);

test("log and why answer who did what", async (t) => {
  const repo = started(t, [work("api"), review("check", ["api"]), gate("ship", ["check"])], {
    files: { "api/old.js": "old\n", "README.md": "# Demo\n" },
  });
  repo.deliver("TASK-api", { [FILE]: "one\n", "api/old.js": null });
  repo.deliver("TASK-check", {}, "--verdict", "rework", "--issue", "Not yet");
  const worktree = repo.claim("TASK-api").write({ [FILE]: "two\n" });
  worktree.team("finish");
  repo.deliver("TASK-check", {}, "--verdict", "pass");
  repo.approve("TASK-ship");

  await t.test("log filters by task, role, event and path", () => {
    assert.deepEqual(repo.events("--task", "TASK-ship"), ["gate TASK-ship", "approve TASK-ship"]);
    assert.deepEqual(repo.events("--role", "Reviewer", "--event", "handoff"), Array(2).fill("handoff TASK-check"));
    assert.deepEqual(repo.events("--role", "@rev"), repo.events("--role", "reviewer"));
    assert.deepEqual(repo.events("--event", "start", "--event", "Complete"), ["start", "complete"]);
    for (const path of [FILE, "api/", "**/[id]*.js", repo.path(FILE)])
      assert.deepEqual(repo.events("--path", path), Array(2).fill("handoff TASK-api"), path);
    assert.deepEqual(repo.at("api").events("--path", "old.js"), ["handoff TASK-api"]);
    assert.equal(repo.sh("team log --path README.md"), "No event matches.");
  });

  await t.test("a filter that can match nothing is a mistake", () => {
    repo.refused("UNKNOWN_TASK", "log", "--task", "TASK-nope");
    assert.match(repo.exits(2, "log", "--role", "nobody").error.summary, /implementer, reviewer/);
    assert.match(repo.exits(2, "log", "--event", "merge").error.summary, /handoff/);
    repo.refused("PATH_OUTSIDE", "log", "--path", "../elsewhere");
  });

  await t.test("before landing, why finds the run that has the file", () => {
    assert.equal(repo.team("why", FILE).run, repo.id);
    const { outside, pending } = repo.team("why", "api/old.js");
    assert.deepEqual([outside.subject, pending], ["first", [repo.id]]);
    assert.match(repo.paste({ action: repo.sh("team why api/old.js").split("\n").at(-1) }), /Deleted\n {2}TASK-api #1/);
  });

  await t.test("after a squash, why names the handoff, the review and the approval of these bytes", () => {
    const { commit } = repo.team("land", "--squash");
    repo.git("branch", "-D", repo.branch);
    const { written, reviews, approvals, earlier, uncommitted } = repo.at("api").team("why", "[id] é.js");
    assert.deepEqual([written.handoff, written.role, written.commit], [worktree.claim.handoff, "implementer", commit]);
    assert.deepEqual([reviews, approvals, earlier].map(acts), [
      ["TASK-check.2 pass"],
      ["TASK-ship.1 approved"],
      ["TASK-api.1 done"],
    ]);
    assert.deepEqual(
      [approvals[0].by, approvals[0].summary, uncommitted],
      ["Test User <user@example.com>", "Ship it", false],
    );
    assert.match(
      repo.sh(`team why '${FILE}'`),
      /Approved\n {2}TASK-ship #1, Test User.*\n {4}approved: Ship it \(test\)/,
    );
  });

  await t.test("a later edit has no review and no approval", () => {
    assert.equal(repo.write({ [FILE]: "three\n" }).team("why", FILE).uncommitted, true);
    repo.git("commit", "-qam", "by hand");
    const { written, outside, reviews, approvals } = repo.team("why", FILE);
    assert.deepEqual([written, outside.subject, reviews, approvals], [undefined, "by hand", [], []]);
    for (const path of ["nothing.js", "api"]) repo.paste(repo.refused("NO_SUCH_PATH", "why", path));
  });
});
