import assert from "node:assert/strict";
import { test } from "node:test";
import { PaperRun, refusalOf } from "../support/rules.js";
import { gate, review, work } from "../support/sandbox.js";

const TASKS = [work("a"), work("b"), review("r", ["a"]), gate("g", ["r", "b"], { reworkTo: "TASK-a" })];
const pass = { verdict: "pass" };
const rework = { verdict: "rework", issues: [{ message: "Wrong" }] };
const words = { quote: "Yes", ref: "test" };

const fresh = (frozen) => new PaperRun(TASKS, frozen);
const claimed = (frozen) => fresh(frozen).claim("a");
const reviewing = () => claimed().finish("a", { "a/f": "1" }).claim("r");
const atGate = () => reviewing().finish("r", {}, pass).deliver("b", { "b/f": "1" }).settle();
const complete = () => atGate().answer("approve", "g").settle();
const paused = () => claimed().record({ type: "pause", question: { reason: "person" } });
const cancelled = () => claimed().record({ type: "cancel" });
const drafted = (tasks = TASKS, plan = {}) => new PaperRun(tasks, { plan: { drafted: true, ...plan } }).claim("a");
const asking =
  (...paths) =>
  (run) =>
    run.allow("a", paths, { requested: "The fix lies there" });
const barred = (more) => (run) =>
  run.finish("a", {}, {}, { changes: [{ ...run.changes({ "a/f": "1" })[0], ...more }] });
const swapped = (id, task) => TASKS.map((each) => (each.id === `TASK-${id}` ? { ...each, ...task } : each));

/** What is tried, where the run stands, the act, and the codes of its refusal. */
const TABLE = [
  ["a second start", fresh, (run) => run.record({ type: "start" }), "ALREADY_STARTED"],
  ["a claim of a claimed task", claimed, (run) => run.claim("a"), "ALREADY_CLAIMED"],
  ["a claim before its needs", fresh, (run) => run.claim("r"), "NOT_READY"],
  ["a claim of a gate", atGate, (run) => run.claim("g"), "GATE_NOT_CLAIMABLE"],
  ["a claim of no task", fresh, (run) => run.claim("x"), "UNKNOWN_TASK"],
  ["a claim in a paused run", paused, (run) => run.claim("b"), "RUN_PAUSED"],
  ["a claim in a cancelled run", cancelled, (run) => run.claim("b"), "RUN_CANCELLED"],
  ["a claim in a complete run", complete, (run) => run.claim("a"), "RUN_COMPLETE"],
  ["a handoff without a claim", fresh, (run) => run.finish("a"), "NOT_CLAIMED"],
  ["a handoff with another's token", claimed, (run) => run.finish("a", {}, {}, { tokenHash: "0" }), "TOKEN_REFUSED"],
  ["a handoff in scope", claimed, (run) => run.finish("a", { "a/f": "1" }), ""],
  ...[
    ["outside its scope", "b/f", "OUT_OF_SCOPE"],
    ["outside the project", "../f", "OUTSIDE_PROJECT"],
    ["of a record", "a/.team-orchestrator/f", "PROTOCOL_PATH"],
    ["of git's folder by its short name", "a/GIT~1/config", "PROTOCOL_PATH"],
    ["of an unnamed host file", "a/CLAUDE.md", "CONFIGURATION_PATH"],
    ["of a name that is not UTF-8", "a/\ufffd", "PATH_ENCODING"],
  ].map(([what, path, code]) => [
    `a handoff ${what}`,
    claimed,
    (run) => run.finish("a", { [path]: "1" }),
    `HANDOFF_REFUSED ${code}`,
  ]),
  ["a handoff of a submodule", claimed, barred({ barred: "submodule" }), "HANDOFF_REFUSED SUBMODULE"],
  ["a handoff of a case twin", claimed, barred({ barred: "case-twin" }), "HANDOFF_REFUSED CASE_TWIN"],
  ["a link to the hooks", claimed, barred({ leadsTo: ".husky/pre-commit" }), "HANDOFF_REFUSED LINK_PROTECTED"],
  [
    "a blocked result with changes",
    claimed,
    (run) => run.finish("a", { "a/f": "1" }, { verdict: "blocked" }),
    "HANDOFF_REFUSED BLOCKED_WITH_CHANGES",
  ],
  [
    "a worker's rework verdict",
    claimed,
    (run) => run.finish("a", { "a/f": "1" }, rework),
    "HANDOFF_REFUSED VERDICT_NOT_ALLOWED",
  ],
  ["a review without a verdict", reviewing, (run) => run.finish("r"), "HANDOFF_REFUSED VERDICT_MISSING"],
  [
    "rework without an issue",
    reviewing,
    (run) => run.finish("r", {}, { verdict: "rework" }),
    "HANDOFF_REFUSED ISSUES_MISSING",
  ],
  [
    "an issue for unrelated work",
    reviewing,
    (run) => run.finish("r", {}, { ...rework, issues: [{ message: "m", task: "TASK-b" }] }),
    "HANDOFF_REFUSED ISSUE_TARGET",
  ],
  [
    "a handoff without its check",
    () => new PaperRun([work("a", { checks: ["t"] })]),
    (run) => run.deliver("a", { "a/f": "1" }),
    "HANDOFF_REFUSED CHECK_NOT_RUN",
  ],
  [
    "a handoff without its output",
    () => new PaperRun([work("a", { outputs: ["o"] })]),
    (run) => run.deliver("a", { "a/f": "1" }),
    "HANDOFF_REFUSED OUTPUT_MISSING",
  ],
  [
    "a release of an earlier attempt",
    claimed,
    (run) => run.record({ type: "release", task: "TASK-a", handoff: "HANDOFF-9", reason: "r" }),
    "NOT_CLAIMED",
  ],
  ["an approval of work", claimed, (run) => run.answer("approve", "a"), "NOT_A_GATE"],
  ["an approval before the gate asks", fresh, (run) => run.answer("approve", "g"), "GATE_NOT_WAITING"],
  ["an approval of other bytes", atGate, (run) => run.answer("approve", "g", { pins: "0" }), "PINS_CHANGED"],
  ["a rejection to a review", atGate, (run) => run.answer("reject", "g", { to: "TASK-r" }), "BAD_TARGET"],
  [
    "completion before the gate's answer",
    atGate,
    (run) => run.record({ type: "complete", checks: [] }),
    "RUN_UNFINISHED",
  ],
  [
    "a question that the state does not raise",
    fresh,
    (run) => run.record({ type: "pause", question: { reason: "rework-limit" } }),
    "NO_SUCH_QUESTION",
  ],
  ["a resume of an active run", fresh, (run) => run.record({ type: "resume" }), "NOT_PAUSED"],
  ["a sync under a claim", claimed, (run) => run.sync({}), "SYNC_BUSY"],
  ["a person's grant to a task that is not claimed", fresh, (run) => run.allow("a", ["x"]), ""],
  ["the same under rules 1", () => fresh({ rules: 1 }), (run) => run.allow("a", ["x"]), "NOT_CLAIMED"],
  ["a grant to a review", reviewing, (run) => run.allow("r", ["docs/x"]), "ALLOW_REFUSED REVIEW_WRITES"],
  [
    "a grant of what another attempt may write",
    () => claimed().claim("b"),
    (run) => run.allow("a", ["b/f"]),
    "ALLOW_REFUSED SCOPE_IN_USE",
  ],
  ["a request for a free path in a drafted plan", drafted, asking("lib/x.js"), ""],
  ["a request in a person's plan", claimed, asking("lib/x.js"), "ALLOW_REFUSED SCOPE_IS_FIXED"],
  [
    "a request in strict mode",
    () => drafted([work("a", { write: ["a/f"] })], { mode: "strict" }),
    asking("x"),
    "ALLOW_REFUSED SCOPE_IS_FIXED",
  ],
  ["a request for an unfinished task's path", drafted, asking("b/f"), "ALLOW_REFUSED SCOPE_PLANNED"],
  ["a request for a finished task's path", () => drafted().deliver("b", { "b/f": "1" }), asking("b/f"), ""],
  ["a request for a hook", drafted, asking(".husky/pre-commit"), "ALLOW_REFUSED PATH_NEEDS_PERSON"],
  [
    "a request for what the plan excludes",
    () => drafted([work("a", { write: ["a/**", "!a/vendor/**"] })]),
    asking("a/vendor/x"),
    "ALLOW_REFUSED PATH_NEEDS_PERSON",
  ],
  ["a request for a glob", drafted, asking("lib/*"), "ALLOW_REFUSED NAME_NEEDED"],
  [
    "a replan that adds an acceptance line",
    fresh,
    (run) => run.replan(swapped("a", { acceptance: ["x"] })),
    "WORDS_NEEDED ACCEPTANCE_CHANGED",
  ],
  [
    "a replan that widens a scope",
    fresh,
    (run) => run.replan(swapped("a", { write: ["**"] })),
    "WORDS_NEEDED SCOPE_WIDENED",
  ],
  ["the same with a person's words", fresh, (run) => run.replan(swapped("a", { write: ["**"] }), words), ""],
  [
    "a replan without the gate",
    () => new PaperRun([work("a"), gate("g", ["a"])]),
    (run) => run.replan([work("a")]),
    "WORDS_NEEDED JUDGE_REMOVED",
  ],
  [
    "a replan with more rework",
    fresh,
    (run) => run.replan(TASKS, { plan: { maxRework: 9 } }),
    "WORDS_NEEDED LIMIT_RAISED",
  ],
  [
    "a replan that calls itself drafted",
    fresh,
    (run) => run.replan(TASKS, { plan: { drafted: true } }),
    "WORDS_NEEDED SCOPES_LOOSENED",
  ],
  [
    "a replan with another instruction",
    fresh,
    (run) => run.replan(TASKS, { plan: { instruction: "x" } }),
    "WORDS_NEEDED INSTRUCTION_CHANGED",
  ],
  [
    "a replan out of strict mode",
    () => new PaperRun([work("a", { write: ["f"] })], { plan: { mode: "strict" } }),
    (run) => run.replan(run.run.plan.tasks, { plan: { mode: undefined } }),
    "WORDS_NEEDED STRICT_DROPPED",
  ],
  [
    "a replan with another header",
    fresh,
    (run) => run.record({ type: "replan" }, { ...run.run, header: { ...run.run.header, rules: 1 } }),
    "REPLAN_REFUSED HEADER_CHANGED",
  ],
];

for (const [what, standing, act, codes] of TABLE) {
  test(`${what} is ${codes ? `refused: ${codes}` : "accepted"}`, () => {
    const run = standing();
    assert.equal(refusalOf(() => act(run)).join(" "), codes);
  });
}

test("a grant lasts for the task, and under rules 1 for the attempt", () => {
  const again = (frozen) => {
    const run = claimed(frozen).allow("a", ["x"]).finish("a", { "a/f": "1" }).deliver("r", {}, rework);
    return refusalOf(() => run.deliver("a", { x: "1" }));
  };
  assert.deepEqual(again({}), []);
  assert.deepEqual(again({ rules: 1 }), ["HANDOFF_REFUSED", "OUT_OF_SCOPE"]);
});

test("a task with a grant takes its turn, and a replan of the task ends the grant", () => {
  const run = fresh().allow("a", ["b/f"]).claim("b");
  assert.equal(run.states().a, "pending");
  assert.equal(run.replan(swapped("a", { goal: "Another" })).states().a, "ready");
});

test("rework withdraws what was built on it, and asks a person at its limit", () => {
  const tasks = [work("a"), work("b", { needs: ["TASK-a"] }), review("r", ["a"], { needs: ["TASK-b"] })];
  const run = new PaperRun(tasks, { plan: { maxRework: 1 } });
  run.deliver("a", { "a/f": "1" }).deliver("b", { "b/f": "1" }).deliver("r", {}, rework);
  assert.deepEqual([...run.decision.restores.keys()], ["b/f"]);
  assert.deepEqual(run.states(), { a: "ready", b: "pending", r: "pending" });
  run.deliver("a", { "a/f": "2" }).deliver("b", { "b/f": "2" }).deliver("r", {}, rework).settle();
  assert.equal(run.state.question.reason, "rework-limit");
});

test("a sync that changes a pinned file asks its review and its gate again, and no others", () => {
  assert.deepEqual(complete().sync({ "a/f": "2" }).states(), { a: "done", b: "done", r: "ready", g: "pending" });
  assert.deepEqual(complete().sync({ "b/f": "2" }).states(), { a: "done", b: "done", r: "done", g: "ready" });
  assert.equal(complete().sync({}).settle().state.status, "complete");
});

test("a replan that would withdraw a change from beneath another needs a person's words", () => {
  const tasks = [work("a"), work("b", { write: ["a/**"] }), gate("g", ["a", "b"])];
  const run = new PaperRun(tasks).deliver("a", { "a/f": "1" }).deliver("b", { "a/f": "2" });
  assert.deepEqual(
    refusalOf(() => run.replan(tasks.with(0, work("a", { goal: "Another" })))),
    ["WORDS_NEEDED", "CONTESTED_FILE"],
  );
});
