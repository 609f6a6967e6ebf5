import assert from "node:assert/strict";
import { test } from "node:test";
import { PaperRun, refusalOf } from "../support/rules.js";
import { work } from "../support/sandbox.js";

function refusalOfChange(files, header) {
  const run = new PaperRun([work("a")], header).deliver("a", { "a/f": "1" });
  return refusalOf(() => run.record({ type: "change", quote: "Mine", ref: "test", changes: run.changes(files) }));
}

test("a person's change joins a run, but not its records, and not a run of the first rules", () => {
  assert.deepEqual(refusalOfChange({ "b/f": "1" }), []);
  assert.deepEqual(refusalOfChange({ ".team-orchestrator/runs/x/state.json": "{}" }), [
    "CHANGE_REFUSED",
    "PROTOCOL_PATH",
  ]);
  assert.deepEqual(refusalOfChange({ "b/f": "1" }, { rules: 1 }), ["RUN_TOO_OLD"]);
});
