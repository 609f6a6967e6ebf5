import assert from "node:assert/strict";
import { test } from "node:test";
import { crashTest } from "../stress/crashes.js";

test("a command that is killed at any instant completes when it is run again", async (t) => {
  const tally = await crashTest(t, { kills: 60, seed: 1 });
  assert.ok(Object.keys(tally).length >= 8, JSON.stringify(tally));
});
