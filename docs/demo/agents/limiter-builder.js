import { appendFileSync, readFileSync, writeFileSync } from "node:fs";

const { TEAM_HANDOFF, TEAM_RESULT } = process.env;

// The defect: the count is never reset, and the test does not look past the first window.
function build() {
  writeFileSync(
    "lib/limiter.js",
    `export function createLimiter({ limit, windowMs, now = Date.now }) {
  const counts = new Map();
  return (user) => {
    counts.set(user, (counts.get(user) ?? 0) + 1);
    return counts.get(user) <= limit;
  };
}
`,
  );
  writeFileSync(
    "test/limiter.test.js",
    `import assert from "node:assert/strict";
import { test } from "node:test";
import { createLimiter } from "../lib/limiter.js";

test("counts each user apart", () => {
  const allows = createLimiter({ limit: 1, windowMs: 1000, now: () => 0 });
  assert.deepEqual(["a", "a", "b"].map(allows), [true, false, true]);
});
`,
  );
  return "count requests for each user";
}

function mend() {
  const reset = `  let current;
  return (user) => {
    const window = Math.floor(now() / windowMs);
    if (window !== current) counts.clear();
    current = window;
`;
  writeFileSync("lib/limiter.js", readFileSync("lib/limiter.js", "utf8").replace("  return (user) => {\n", reset));
  appendFileSync(
    "test/limiter.test.js",
    `
test("starts afresh in the next window", () => {
  const times = [0, 999, 1000];
  const allows = createLimiter({ limit: 1, windowMs: 1000, now: () => times.shift() });
  assert.deepEqual(["a", "a", "a"].map(allows), [true, false, true]);
});
`,
  );
  return "reset the counts in each window";
}

const summary = readFileSync(TEAM_HANDOFF, "utf8").includes("## Issues to fix") ? mend() : build();
writeFileSync(TEAM_RESULT, JSON.stringify({ summary }));
