import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, review, started, work } from "../support/sandbox.js";

const rework = (...issues) => ["--verdict", "rework", ...issues.flatMap((issue) => ["--issue", issue])];
const sheetOf = (agent) => agent.sh(`cat '${agent.claim.sheet}'`);
const reasonOf = (repo) => repo.team("status").question?.reason;

test("rework withdraws what is downstream, keeps it in history and offers it to the next attempt", (t) => {
  const needs = ["TASK-a"];
  const repo = started(
    t,
    [
      work("a"),
      work("docs", { needs }),
      work("busy", { needs }),
      review("check", ["a"]),
      gate("ship", ["check", "docs", "busy"]),
    ],
    { files: { "docs/old": "base" } },
  );
  repo.deliver("TASK-a", { "a/file": "1" });
  repo.deliver("TASK-docs", { "docs/old": "about 1", "docs/new": "also about 1" });
  const busy = repo.claim("TASK-busy").write({ "busy/file": "half" });
  assert.deepEqual(repo.claim("TASK-check").refused("HANDOFF_REFUSED", "finish", ...rework()).codes, [
    "ISSUES_MISSING",
  ]);
  repo.team("release", "TASK-check");
  repo.deliver("TASK-check", {}, ...rework("Off by one"));

  assert.deepEqual(repo.states(), { a: "ready", docs: "pending", busy: "pending", check: "pending", ship: "pending" });
  assert.equal(repo.git("diff", "--name-only", "main", repo.branch, "--", ":!.team-orchestrator"), "a/file");
  assert.equal(repo.git("show", `team/work/${repo.id}/TASK-busy.1:busy/file`), "half");
  busy.refused("ATTEMPT_ENDED", "finish");

  const again = repo.claim("TASK-a");
  assert.match(sheetOf(again), /ISSUE-check-2\.1: Off by one/);
  assert.deepEqual([again.claim.attempt, again.read("a/file")], [2, "1"]);
  again.write({ "a/file": "2" }).team("finish");
  const writer = repo.claim("TASK-docs");
  assert.match(writer.sh(/`(git log [^`]+)`/.exec(sheetOf(writer))[1]), /^\+also about 1/m);
});

test("sibling reviews report first, so that one round carries all issues", (t) => {
  const repo = started(t, [
    work("a"),
    review("one", ["a"]),
    review("two", ["a"]),
    work("after", { needs: ["TASK-a"] }),
    gate("ship", ["one", "two", "after"]),
  ]);
  repo.deliver("TASK-a", { "a/file": "1" });
  assert.deepEqual(repo.deliver("TASK-one", {}, ...rework("Slow")).reworked, []);
  assert.deepEqual(
    repo.team("next").tasks.map(({ id }) => id),
    ["TASK-two"],
  );
  assert.deepEqual(repo.deliver("TASK-two", {}, ...rework("Unsafe")).reworked, ["TASK-a"]);
  assert.match(sheetOf(repo.claim("TASK-a")), /Slow\n- ISSUE-two-1\.1: Unsafe/);
});

test("at the limit the run pauses, and only resume grants another round", (t) => {
  const repo = started(t, [work("a"), review("check", ["a"])], { plan: { maxRework: 1 } });
  for (const expected of ["active", "paused", "paused"]) {
    repo.deliver("TASK-a", {}, "--summary", "Nothing to change");
    assert.equal(repo.deliver("TASK-check", {}, ...rework("Still wrong")).state, expected);
    if (expected === "active") continue;
    assert.equal(reasonOf(repo), "rework-limit");
    repo.refused("RUN_PAUSED", "claim", "TASK-a");
    repo.sh(repo.team("status").next);
  }
  assert.equal(repo.events().filter((event) => event.startsWith("pause")).length, 2);
});

test("with no clear target the run asks; a rejection goes to reworkTo", (t) => {
  const repo = started(t, [
    work("a"),
    work("b"),
    review("check", ["a", "b"]),
    gate("ship", ["check"], { reworkTo: "TASK-a" }),
  ]);
  for (const task of ["TASK-a", "TASK-b"]) repo.deliver(task, {}, "--summary", "Nothing to change");
  repo.deliver("TASK-check", {}, ...rework("Something"));
  assert.equal(reasonOf(repo), "no-target");
  repo.refused("BAD_TARGET", "resume", "--to", "TASK-ship");
  repo.team("resume", "--to", "TASK-b");
  assert.deepEqual(repo.states(), { a: "done", b: "ready", check: "pending", ship: "pending" });

  repo.deliver("TASK-b", {}, "--summary", "Nothing to change");
  repo.deliver("TASK-check", {}, "--verdict", "PASS");
  repo.team("reject", "TASK-ship", "--quote", "Per user, please", "--ref", "chat");
  assert.match(sheetOf(repo.claim("TASK-a")), /Per user, please/);
});

test("a withdrawal that would undo other work pauses instead", (t) => {
  const write = ["notes"];
  const repo = started(t, [
    work("a"),
    work("after", { write, needs: ["TASK-a"] }),
    work("other", { write }),
    review("check", ["a"]),
    gate("ship", ["check", "after", "other"]),
  ]);
  repo.deliver("TASK-a", {}, "--summary", "Nothing to change");
  repo.deliver("TASK-after", { notes: "1" });
  repo.deliver("TASK-other", { notes: "1 2" });
  repo.deliver("TASK-check", {}, ...rework("No"));
  assert.deepEqual(repo.team("status").question.paths, ["notes"]);
  repo.team("resume");
  assert.deepEqual([repo.states().a, repo.git("show", `${repo.branch}:notes`)], ["ready", "1 2"]);
});

test("a blocked task pauses with its questions, and goes on from its files with the answer", (t) => {
  const repo = started(t, [work("a", { outputs: ["a/done"] })]);
  repo.deliver("TASK-a", { "a/draft": "half" }, "--verdict", "blocked", "--question", "Per user or per address?");
  assert.match(repo.team("status").question.summary, /Per user or per address\?/);
  assert.equal(repo.git("ls-tree", repo.branch, "a"), "");
  repo.team("resume", "--answer", "Per user");
  const agent = repo.claim("TASK-a");
  assert.match(sheetOf(agent), /Answer: Per user/);
  assert.equal(agent.read("a/draft"), "half");
});

test("conditions skip tasks and their reviews; a missing fact is asked for", (t) => {
  const when = { task: "TASK-a", fact: "table", equals: true };
  const tasks = [
    work("a"),
    work("db", { when }),
    review("db-check", ["db"]),
    work("ui", { needs: ["TASK-a"], when: { changed: ["**/*.css"] } }),
    work("api", { needs: ["TASK-a"], when: { changed: ["a"] } }),
  ];
  const repo = started(t, [...tasks, gate("ship", ["db-check", "ui", "api"])]);
  const agent = repo.claim("TASK-a");
  assert.match(sheetOf(agent), /"facts":\{"table":true\}/);
  assert.equal(agent.write({ "a/x.js": "1" }).team("finish").state, "paused");
  repo.refused("FACT_NEEDED", "resume");
  repo.team("resume", "--fact", "table=false");
  assert.deepEqual(repo.states(), {
    a: "done",
    db: "skipped",
    "db-check": "skipped",
    ui: "skipped",
    api: "ready",
    ship: "pending",
  });
});

test("two green tasks that are red together never reach the final gate", (t) => {
  const checks = ["! (test -f a/x && test -f b/x && echo clash)"];
  const repo = started(t, [work("a", { checks }), work("b", { checks }), gate("ship", ["a", "b"])]);
  const agents = ["a", "b"].map((name) => repo.claim(`TASK-${name}`).write({ [`${name}/x`]: "1" }));
  for (const agent of agents) agent.team("finish");
  assert.deepEqual([reasonOf(repo), repo.states().ship], ["checks-failed", "pending"]);
  repo.team("resume", "--to", "TASK-b");
  const fixer = repo.claim("TASK-b");
  assert.match(fixer.sh(`cat ${fixer.claim.output}`), /^clash$/m);
  assert.equal(fixer.write({ "b/x": null }).team("finish").state, "waiting");
});

test("a pause holds handoffs and keeps the attempt", (t) => {
  const repo = started(t, [work("a")]);
  const agent = repo.claim("TASK-a").write({ "a/x": "1" });
  for (let times = 0; times < 2; times++) repo.team("pause", "Hold on");
  assert.match(agent.refused("RUN_PAUSED", "finish").detail, /Hold on/);
  agent.refused("PERSON_ONLY", "resume");
  for (let times = 0; times < 2; times++) repo.team("resume");
  agent.team("finish");
  agent.refused("ALREADY_FINISHED", "finish");
  assert.deepEqual(repo.events(), ["start", "claim TASK-a", "pause", "resume", "handoff TASK-a", "complete"]);
});
