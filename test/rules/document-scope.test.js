import assert from "node:assert/strict";
import { test } from "node:test";
import { writeProblem } from "../../lib/protocol/plan-paths.ts";

test("a planner may be given docs, however that is written, and nothing beside it", () => {
  const codeOf = (pattern) => writeProblem(pattern, { name: "planner", class: "planner" })?.code;
  assert.deepEqual(["docs", "docs/**", "docs/plan.md"].map(codeOf), [undefined, undefined, undefined]);
  assert.deepEqual(["docs*", "docs-old", "**"].map(codeOf), Array(3).fill("CLASS_WRITES"));
});
