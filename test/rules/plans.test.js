import assert from "node:assert/strict";
import { test } from "node:test";
import { matches, planProblems } from "../../lib/protocol/index.ts";
import { readTrailers } from "../../lib/protocol/trailers.ts";
import { header } from "../support/rules.js";
import { gate, review, work } from "../support/sandbox.js";

const after = (...names) => ({ needs: names.map((name) => `TASK-${name}`) });
const last = (...names) => work("z", after(...names));

/** The one thing that is wrong with each plan. */
const PLANS = [
  ["DUPLICATE_TASK", [work("a"), work("A", after("a"))]],
  ["NO_SUCH_TASK", [work("a", after("x"))]],
  ["ROLE_MISSING", [work("a", { role: undefined })]],
  ["ROLE_NOT_FROZEN", [work("a", { role: "nobody" })]],
  ["KEY_NOT_FOR_KIND", [work("a"), gate("g", ["a"], { checks: ["true"] })]],
  ["NOTHING_TO_REVIEW", [review("r", [])]],
  ["NOT_WORK", [work("a"), review("r", ["a"]), review("s", ["r"])]],
  ["NOT_UPSTREAM", [work("a"), work("b"), review("r", ["a"], { reworkTo: "TASK-b" }), last("r", "b")]],
  ["CONDITION_FORM", [work("a"), work("b", { when: { task: "TASK-a" } }), last("b")]],
  ["CONDITION_WITHOUT_NEEDS", [work("a", { when: { changed: ["x"] } }), last("a")]],
  ["GATE_HAS_NO_FACTS", [gate("g", []), work("b", { when: { task: "TASK-g", fact: "go" } }), last("b")]],
  ["OWN_FACT", [work("a"), review("r", ["a"], { when: { task: "TASK-a", fact: "go" } }), last("r")]],
  ["CYCLE", [work("a", after("b")), work("b", after("a"))]],
  ["FINAL_MISSING", [work("a"), work("b")]],
  ["NOT_LEADING_TO_FINAL", [work("a"), work("b")], { final: "TASK-a" }],
  ["FINAL_SKIPPABLE", [work("a"), work("b", { when: { task: "TASK-a", fact: "go" } })]],
  ["PATH_CONTROL", [work("a", { write: ["a\u001b"] })]],
  ["OUTSIDE_PROJECT", [work("a", { write: ["../a"] })]],
  ["GLOB_TOO_COMPLEX", [work("a", { write: ["*a*b*c*d*e*"] })]],
  ["PROTOCOL_PATH", [work("a", { write: [".git/hooks"] })]],
  ["CLASS_WRITES", [work("a", { role: "planner" })]],
  ["NAME_NEEDED", [work("a", { outputs: ["docs/*.md"] })]],
  ["STRICT_GLOB", [work("a")], { mode: "strict" }],
  ["DOCUMENT_SHARED", [work("a", { outputs: ["docs/r.md"] }), review("r", ["a"], { outputs: ["docs/R.md"] })]],
];

for (const [code, tasks, more] of PLANS) {
  test(`a plan is refused with ${code}`, () => {
    const problems = planProblems({ goal: "Test", ...more, tasks }, header().roles);
    assert.deepEqual(
      problems.map((each) => each.code),
      [code],
    );
  });
}

for (const [pattern, path, expected] of [
  ["src", "src/a/b.js", true],
  ["src", "srcs/a.js", false],
  ["src/*.js", "src/a/b.js", false],
  ["**/*.js", ".hidden/a.js", true],
  ["{a,b}/**", "b/c", true],
  ["app/[id]/(auth)", "app/[id]/(auth)/page.js", true],
  ["app/[id]/*", "app/i/page.js", false],
]) {
  test(`${pattern} ${expected ? "takes in" : "leaves out"} ${path}`, () =>
    assert.equal(matches(pattern, path), expected));
}

for (const [what, message, expected] of [
  ["the last paragraph", "s\n\nbody\n\nTeam-Run: a\nSigned-off-by: b\n", [["Team-Run", "a"]]],
  ["a folded line", "s\n\nTeam-Role: a\n b\n", [["Team-Role", "a b"]]],
  ["any spelling", "s\n\nteam-event : claim\n", [["team-event", "claim"]]],
  ["no subject", "Team-Run: a\n", []],
  ["no earlier paragraph", "s\n\nTeam-Run: a\n\nmore\n", []],
  ["no quotation", "s\n\n> Team-Run: a\n", []],
]) {
  test(`trailers are read from ${what}`, () => assert.deepEqual(readTrailers(message), expected));
}
