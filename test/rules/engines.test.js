import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE } from "../support/sandbox.js";

test("the package admits only those versions of Node that can require an ES module", () => {
  const { engines } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  // The first of each line that needs no flag for it. Node 21 never got it.
  const first = { 20: 19, 22: 12 };
  for (const range of engines.node.split("||")) {
    const [, sign, major, minor = 0] = /(\^|>=)(\d+)(?:\.(\d+))?/.exec(range);
    assert.ok(major > 22 || (Number(minor) >= first[major] && (sign === "^" || major === "22")), range);
  }
});
