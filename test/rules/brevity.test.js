// An error stays small, however large its cause.
import assert from "node:assert/strict";
import { test } from "node:test";
import { problem, TeamError } from "../../lib/messages/errors.ts";

const names = (count, name) => Array.from({ length: count }, (_, index) => name(index));

test("problems in many folders, long lists and long output are all cut short, and no kind of problem is lost", () => {
  const strays = names(3000, (index) => problem("OUT_OF_SCOPE", { path: `d${index % 300}/f${index}`, task: "T" }));
  const problems = [...strays, problem("CHECK_REWRITES", { paths: names(3000, String) })];
  const detail = `first\n${"noise\n".repeat(100_000)}last`;
  const error = new TeamError("HANDOFF_REFUSED", { task: "T", run: "R" }, { problems, detail });
  assert.ok(JSON.stringify(error).length < 40_000);
  assert.equal(error.allProblems.length, 3001);
  const counted = error.problems.flatMap(({ code, summary }) => (code.startsWith("MORE") ? /\d+/.exec(summary) : []));
  assert.equal(
    counted.reduce((sum, count) => sum + Number(count), 5),
    3000,
  );
  assert.match(error.detail, /19, … and 2980 more.*\nfirst\n.*characters left out.*\nlast$/s);
});
