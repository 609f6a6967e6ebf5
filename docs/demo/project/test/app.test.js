import assert from "node:assert/strict";
import { test } from "node:test";
import { createApp } from "../lib/app.js";

test("greets the user", () => {
  assert.deepEqual(createApp()({ user: "a" }), { status: 200, body: "Hello, a" });
});
