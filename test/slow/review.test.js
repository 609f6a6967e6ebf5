import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scoped } from "../support/agent-files.js";
import { PACKAGE, project, repository, until, work } from "../support/sandbox.js";

const FILES = { ...scoped("api", ["api/**"]), ...scoped("web", ["web/**"]), "api/old.js": "old\n" };
const command = `node ${join(PACKAGE, "test/support/reviewing-agent.js")}`;

/** A feature branch whose agents note their calls. `repo.calls()` gives those since it was last asked. */
function onBranch(t, branch = "feature") {
  const repo = project(t, { files: FILES, config: { host: "script", hosts: { script: { command } } } });
  repo.git("switch", "-qC", branch);
  repo.env.CALLS = repo.path("../calls");
  repo.calls = () => {
    const calls = repo.has("../calls") ? repo.read("../calls").split("\n").filter(Boolean).sort() : [];
    repo.write({ "../calls": "" });
    return calls;
  };
  return repo;
}
const ids = (issues) => issues.map(({ id }) => id);

test("routed reviewers run together on the exact bytes, and the checkout stays as it was", (t) => {
  const repo = onBranch(t);
  repo.commit({ "api/a.js": "committed\n" });
  repo.write({ "web/staged.js": "staged\n" }).git("add", "web");
  repo.write({ "api/a.js": "BUG one\n", "api/old.js": null, "notes.txt": "new\n", "odd*.txt": "" });
  const checkout = () => [repo.git("status", "--porcelain"), repo.git("branch", "-v"), repo.git("worktree", "list")];
  const before = checkout();
  mkdirSync(repo.path("../meet"));
  const report = repo.at(".", { MEET: repo.path("../meet"), SLOW: "web" }).exits(3, "review");

  assert.deepEqual(repo.calls(), ["api api/a.js,api/old.js", "reviewer notes.txt", "web web/staged.js"]);
  const verdicts = report.reviews.map(({ role, outcome }) => `${role} ${outcome}`);
  assert.deepEqual(verdicts, ["api rework", "web pass", "reviewer pass"]);
  assert.deepEqual(report.reviews[0].pins, [
    { path: "api/a.js", mode: "100644", sha256: createHash("sha256").update("BUG one\n").digest("hex") },
    { path: "api/old.js", mode: null, sha256: null },
  ]);
  assert.deepEqual([ids(report.issues), report.skipped], [["ISSUE-r1-api-1.1"], ["odd*.txt"]]);
  assert.deepEqual(checkout(), before);
  assert.match(repo.git("log", "--format=%B", report.ref), /Team-Verdict: rework/);
  repo.team("verify", report.ref);
});

test("a verifier confirms each issue by its id, and only changed files are reviewed again", (t) => {
  const repo = onBranch(t).write({ "api/a.js": "BUG one\n", "api/b.js": "BUG two\n", "web/c.js": "fine\n" });
  const { stdout } = repo.exec("team", ["review"]);
  assert.match(stdout, /Open issues\n {2}api\/a\.js:1 {2}ISSUE-r1-api-1\.1\n {4}BUG one\n/);
  repo.calls();
  assert.equal(repo.exits(3, "review").issues.length, 2);
  assert.deepEqual(repo.calls(), []);

  repo.write({ "api/a.js": "mended\n" });
  const second = repo.exits(3, "review");
  assert.deepEqual(repo.calls(), ["api api/a.js", "verifier api/a.js"]);
  assert.deepEqual([ids(second.fixed), ids(second.issues)], [["ISSUE-r1-api-1.1"], ["ISSUE-r1-api-1.2"]]);
  assert.match(second.issues[0].remark, /still there/);

  repo.commit({ "api/b.js": "mended\n" });
  assert.deepEqual(ids(repo.team("review").fixed), ["ISSUE-r1-api-1.2"]);
  repo.write({ "api/a.js": "BUG one\n" });
  assert.deepEqual(ids(repo.exits(3, "review").issues), ["ISSUE-r4-api-1.1"]);
});

test("a verifier's bare pass closes nothing, and an issue that is found again keeps its id", (t) => {
  const repo = onBranch(t).write({ "api/a.js": "BUG one\nBUG two\n" });
  repo.exits(3, "review");
  repo.write({ "api/a.js": "BUG two\n" });
  const { issues } = repo.at(".", { SILENT_VERIFIER: "1" }).exits(3, "review");
  assert.deepEqual(ids(issues), ["ISSUE-r1-api-1.1", "ISSUE-r1-api-1.2"]);
  repo.refused("UNKNOWN_ISSUE", "review", "--dismiss", "ISSUE-9");
  const last = repo.team("review", "--dismiss", "ISSUE-r1-api-1.2");
  assert.deepEqual([ids(last.fixed), ids(last.dismissed)], [["ISSUE-r1-api-1.1"], ["ISSUE-r1-api-1.2"]]);
  assert.equal(repo.exits(3, "review", "--fresh").issues.length, 1);
});

test("on the main branch, a committed fix is still reviewed", (t) => {
  const repo = onBranch(t, "main");
  assert.match(repo.sh("team review"), /^Nothing has changed/);
  repo.commit({ "api/a.js": "BUG one\n" });
  repo.exits(3, "review", "--base", "HEAD~1");
  repo.commit({ "api/a.js": "BUG other\n" });
  const { fixed, issues } = repo.exits(3, "review");
  assert.deepEqual([fixed[0].message, issues[0].message], ["BUG one", "BUG other"]);
});

test("a reviewer that fails is no pass, and it alone is asked again", (t) => {
  const repo = onBranch(t).write({ "api/a.js": "fine\n", "web/b.js": "fine\n" });
  const { unfinished } = repo.at(".", { FAILS: "web" }).exits(1, "review", "--jobs", "1");
  assert.deepEqual(
    unfinished.map(({ role }) => role),
    ["web"],
  );
  repo.calls();
  repo.team("review");
  assert.deepEqual(repo.calls(), ["web web/b.js"]);
});

test("a killed review is closed by the next, which keeps its verdicts", async (t) => {
  const repo = onBranch(t).write({ "api/a.js": "BUG one\n", "web/b.js": "fine\n" });
  const first = repo.at(".", { SLOW: "web" }).spawn("review", "--jobs", "1");
  await until(() => repo.has("../calls") && repo.read("../calls").includes("web"));
  process.kill(first.pid, "SIGKILL");
  await first.ended;
  repo.calls();
  assert.deepEqual(ids(repo.exits(3, "review").issues), ["ISSUE-r1-api-1.1"]);
  assert.ok(!repo.calls().some((call) => call.startsWith("api")));
  assert.equal(repo.git("branch", "--list", "team/run/*"), "");
});

test("named roles review everything, and an open run stays the one that commands mean", (t) => {
  const repo = onBranch(t).write({ "api/a.js": "fine\n" });
  repo.start([work("a")]);
  const { ref } = repo.team("review", "--role", "@we", "--note", "Mind the tokens");
  assert.deepEqual(repo.calls(), ["web api/a.js"]);
  assert.match(repo.git("grep", "-h", "Mind the tokens", ref, "--", "*.md"), /^> Mind/);
  assert.equal(repo.team("status").run, repo.id);
  repo.claim("TASK-a").refused("PERSON_ONLY", "review");
});

test("without a project or a host, review says what is missing and leaves nothing behind", (t) => {
  const repo = repository(t).write({ "a.js": "new\n" });
  const { unfinished } = repo.exits(1, "review");
  assert.equal(unfinished[0].role, "reviewer");
  assert.match(unfinished[0].reason, /host/);
  assert.equal(repo.git("status", "--porcelain"), "?? a.js");
  assert.equal(repo.git("for-each-ref", "--format=%(refname)"), "refs/heads/main");
});
