// A workflow's resolvers, the order of its steps, and what its advisers may do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { stepsDue } from "../../lib/project/workflows/step-order.ts";
import { advisersOf, contractProblems } from "../../lib/protocol/contract.ts";
import { planProblems } from "../../lib/protocol/index.ts";
import { header, PaperRun, refusalOf } from "../support/rules.js";
import { work } from "../support/sandbox.js";

const workflow = { rules: { resolvers: ["reviewer", "planner"] }, steps: {}, receivers: {} };
const STUCK = { verdict: "blocked", checksFail: true };
const building = (frozen, checks = ["make"]) => new PaperRun([work("a", { checks })], { workflow, ...frozen });

test("checks that keep failing call each resolver once, and then the person", () => {
  const paper = building();
  for (const role of workflow.rules.resolvers) {
    const { id, ...added } = paper.deliver("a", {}, STUCK).settle().run.added.at(-1);
    assert.deepEqual([added.role, added.advises, paper.state.status], [role, ["TASK-a"], "active"]);
    assert.deepEqual([paper.states().a, paper.task("a").carryOver], ["pending", true]);
    assert.equal(paper.deliver(id.slice(5), {}, { findings: ["Import it"] }).states().a, "ready");
  }
  assert.equal(advisersOf(paper.run, paper.run.tasks.get("TASK-a")).length, 2);
  assert.doesNotMatch(paper.stored(), /Find why/);
  assert.equal(paper.deliver("a", {}, STUCK).settle().state.question.reason, "blocked");
});

test("no resolver is called for another kind of block, for a task without checks, or under rules 1", () => {
  assert.deepEqual(building().deliver("a", {}, { verdict: "blocked" }).run.added, []);
  assert.deepEqual(building({}, []).deliver("a", {}, STUCK).run.added, []);
  const codesOf = (paper, result) => refusalOf(() => paper.deliver("a", {}, result)).slice(1);
  assert.deepEqual(codesOf(building({ rules: 1 }), STUCK), ["UNKNOWN_KEY"]);
  assert.deepEqual(codesOf(building({}, []), { checksFail: true, summary: "Nothing to change" }), [
    "CHECKS_FAIL_NEEDS_BLOCKED",
  ]);
});

const STEPS = {
  ask: {},
  pass: { after: ["ask", "design", "build"] },
  design: { after: ["ask"] },
  build: { after: ["design"], through: "pass", before: ["test"] },
  test: { after: ["build"] },
  mend: { calls: ["implementer", "planner"], repairers: ["implementer"] },
};
const codesOf = (tasks) =>
  planProblems({ goal: "Test", tasks }, header().roles, { rules: {}, steps: STEPS }).map(({ code }) => code);
const chain = (line) =>
  line.split(" ").map((step, index) => work(`t${index}`, { step, needs: index ? [`TASK-t${index - 1}`] : [] }));

test("a step that must be passed through counts only after the step before it", () => {
  assert.deepEqual(codesOf(chain("ask pass design pass build")), []);
  assert.deepEqual(codesOf(chain("ask pass design build")), ["STEP_TOO_EARLY"]);
  assert.deepEqual(codesOf(chain("ask design pass build test build")), ["STEP_TOO_LATE"]);
  assert.deepEqual(codesOf(chain("ask desing")), ["NOT_IN_WORKFLOW"]);
});

test("a step that repeats hides none of those that can follow", () => {
  const due = (line, rules = STEPS) => stepsDue(rules, (step) => step === "pass", line.split(" ")).join(" ");
  assert.equal(due("ask"), "pass design");
  assert.equal(due("ask pass"), "design");
  assert.equal(due("ask pass design"), "pass");
  assert.equal(due("ask pass design pass"), "build");
  assert.equal(due("ask design pass build pass"), "test");
  // Here the step that repeats is itself a link of the chain.
  const linked = { ...STEPS, pass: { after: ["design"] }, build: { after: ["pass"] }, other: { after: ["pass"] } };
  assert.equal(due("ask design pass", linked), "build other");
  assert.equal(due("ask design pass build pass", linked), "test");
});

test("only a step's repairers advise with a scope, and a challenge needs a hearer and a subject", () => {
  const advised = (more) => [
    work("tip", { step: "mend", advises: ["TASK-a"], write: ["docs/**"], ...more }),
    work("a", { step: "mend", needs: ["TASK-tip"] }),
  ];
  assert.deepEqual(codesOf(advised()), []);
  assert.deepEqual(codesOf(advised({ role: "planner" })), ["ADVISER_ACTS"]);
  assert.deepEqual(codesOf([work("a", { challenges: true })]), ["CHALLENGE_UNHEARD"]);
  assert.ok(codesOf(advised({ challenges: true })).includes("NOTHING_TO_CHALLENGE"));
});

test("a result names its receiver, and a point that is escalated blocks it", () => {
  const contract = { points: [{ id: "P", text: "" }], subjects: [], fields: {}, receivers: ["reviewer"] };
  const result = { verdict: "rework", resolutions: [{ id: "P", resolution: "Not mine", verdict: "escalate" }] };
  assert.deepEqual(
    contractProblems(work("a"), contract, result).map(({ code }) => code),
    ["ESCALATE_NEEDS_BLOCKED", "RECEIVER_MISSING"],
  );
});
