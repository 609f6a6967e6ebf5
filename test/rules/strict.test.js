// What strict mode asks beyond one task at a time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { criteriaOf } from "../../lib/protocol/criteria.ts";
import { isIsolated } from "../../lib/protocol/isolation.ts";
import { PaperRun, refusalOf } from "../support/rules.js";
import { review, work } from "../support/sandbox.js";

const named = (name, more) => work(name, { write: [name], ...more });
const met = (...ids) => ids.map((id) => ({ id: `TASK-${id}`, met: true, evidence: "Read it" }));

function atReview({ mode = "strict", ...frozen } = {}) {
  const tasks = [
    named("a", { acceptance: ["It adds", "It rounds"] }),
    named("b"),
    named("skipped", { needs: ["TASK-a"], when: { changed: ["other"] }, acceptance: ["Never asked"] }),
    review("r", ["a", "b", "skipped"], { acceptance: ["The parts fit"] }),
  ];
  return new PaperRun(tasks, { plan: { mode }, ...frozen })
    .deliver("a", { a: "1" })
    .deliver("b", { b: "1" })
    .claim("r");
}

test("a strict review answers the criteria of the work that ran, or its goal, and its own", () => {
  const { run, state } = atReview();
  assert.deepEqual(
    criteriaOf(run, state, run.tasks.get("TASK-r")).map(({ id, text }) => `${id} ${text}`),
    ["TASK-a#1 It adds", "TASK-a#2 It rounds", "TASK-b#1 Build b", "TASK-r#1 The parts fit"],
  );
});

const ALL = met("a#1", "a#2", "b#1", "r#1");
const ONE_UNMET = [{ ...ALL[0], met: false }, ...ALL.slice(1)];
const issues = [{ message: "It subtracts", task: "TASK-a" }];
for (const [name, setting, result, codes] of [
  ["a bare pass", {}, { verdict: "pass" }, Array(4).fill("CRITERION_UNANSWERED")],
  ["a pass that answers each", {}, { verdict: "pass", criteria: ALL }, []],
  ["ids in another letter case", {}, { verdict: "pass", criteria: met("A#1", "A#2", "B#1", "R#1 ") }, []],
  ["an id made up", {}, { verdict: "pass", criteria: [...ALL, ...met("a#3")] }, ["CRITERION_UNKNOWN"]],
  ["a pass with one unmet", {}, { verdict: "pass", criteria: ONE_UNMET }, ["CRITERION_UNMET"]],
  ["rework with one unmet", {}, { verdict: "rework", issues, criteria: ONE_UNMET }, []],
  ["rework with one left out", {}, { verdict: "rework", issues, criteria: ALL.slice(1) }, ["CRITERION_UNANSWERED"]],
  ["a blocked review", {}, { verdict: "blocked" }, []],
  ["a bare pass in smart mode", { mode: "smart" }, { verdict: "pass" }, []],
  ["a bare pass under rules 1", { rules: 1 }, { verdict: "pass" }, []],
  ["answers under rules 1", { rules: 1 }, { verdict: "pass", criteria: ALL }, ["UNKNOWN_KEY"]],
]) {
  test(`${name}: ${codes[0] ?? "accepted"}`, () => {
    assert.deepEqual(refusalOf(() => atReview(setting).finish("r", {}, result)).slice(1), codes);
  });
}

test("a strict task sees only its own files, unless it has to run the project or says otherwise", () => {
  const isolates = (more, { mode = "strict", ...frozen } = {}) => {
    const { run } = new PaperRun([named("a", more)], { plan: { mode }, ...frozen });
    return isIsolated(run, run.tasks.get("TASK-a"));
  };
  assert.equal(isolates(), true);
  assert.equal(isolates({ isolate: true, checks: ["make"] }, { mode: "smart" }), true);
  for (const more of [{ checks: ["make"] }, { suggestedChecks: ["make"] }, { run: "make" }, { isolate: false }])
    assert.equal(isolates(more), false, JSON.stringify(more));
  const roles = [{ ref: "tester", name: "tester", class: "verifier" }];
  assert.equal(isolates({ role: "tester", write: [] }, { roles }), false);
  assert.deepEqual([isolates({}, { mode: "smart" }), isolates({}, { rules: 1 })], [false, false]);
});
